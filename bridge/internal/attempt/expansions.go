package attempt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// A server resolves no name in the body of a macro, so this file takes two probes. In the
// first, each such name is a marker, which shows where it lands when the macro is expanded.
// In the second, the expansions stand in for the macro's uses, with the name put back.

// expansion is the code that takes the place of a use of a macro.
type expansion struct {
	use  source.Span
	code string
}

func marker(i int) string { return fmt.Sprintf("%s_%d_", lang.ProbeName, i) }

// TargetsWhenExpanded returns, for each of some sites in the bodies of one file's macros, what
// it means in each place where it lands. The sites have one name, and both lists are in order.
// It returns nothing if a use cannot be expanded.
//
// No other request of this question may be under way.
func (a *Attempt) TargetsWhenExpanded(sites, uses []Site) map[Site][][]Site {
	expansions, ok := a.expandMarked(sites, uses)
	if !ok {
		return nil
	}
	found := map[Site][][]Site{}
	for file, inFile := range expansions {
		a.resolveMarked(file, inFile, sites, found)
	}
	return found
}

// expandMarked leaves out an expansion with no marker, and a use inside one that it has expanded.
func (a *Attempt) expandMarked(sites, uses []Site) (expansions map[*workspace.Source][]expansion, ok bool) {
	home, name := sites[0].Source, sites[0].Word()
	expander := home.Language.(lang.Expander)
	var marked spliced
	for i, at := range sites {
		marked.replace(home.Bytes(), source.Span{Start: at.Offset, End: at.Offset + len(name)}, marker(i))
	}
	expansions = map[*workspace.Source][]expansion{}
	a.Show(home, lang.Probe{Src: marked.finish(home.Bytes()), Names: []int{0}}, func(shown *Shown) {
		for _, use := range uses {
			span, _ := expander.Invocation(use.Syntax(), use.Bytes(), use.Offset)
			earlier := expansions[use.Source]
			if len(earlier) > 0 && span.Start < earlier[len(earlier)-1].use.End {
				continue
			}
			doc, offset := lspclient.Document{Path: use.Abs(), Content: use.Content}, use.Offset
			if use.Source == home {
				doc, offset = shown.doc, marked.toProbe(offset)
			}
			code, err := shown.lease.ExpandMacro(a.ctx, doc, offset)
			shown.check(err)
			if code == "" {
				return
			}
			if strings.Contains(code, lang.ProbeName) {
				expansions[use.Source] = append(earlier, expansion{span, expander.Inline(code, use.Role())})
			}
		}
		ok = true
	})
	return expansions, ok
}

// resolveMarked adds to found what each marker in the expansions of one file means.
func (a *Attempt) resolveMarked(file *workspace.Source, expansions []expansion, sites []Site, found map[Site][][]Site) {
	var expanded spliced
	for _, e := range expansions {
		expanded.replace(file.Bytes(), e.use, e.code)
	}
	withMarkers := expanded.finish(file.Bytes())
	landings := map[int]int{}
	for i := range sites {
		for _, at := range source.Words(withMarkers, marker(i)) {
			landings[at] = i
		}
	}
	var named spliced
	var origins []Site
	for _, at := range slices.Sorted(maps.Keys(landings)) {
		i := landings[at]
		named.replace(withMarkers, source.Span{Start: at, End: at + len(marker(i))}, sites[i].Word())
		origins = append(origins, sites[i])
	}
	probe := lang.Probe{Src: named.finish(withMarkers)}
	standsFor := map[int]Site{}
	for i, s := range named.splices {
		probe.Names = append(probe.Names, s.now.Start)
		standsFor[s.now.Start] = origins[i]
	}
	syntax := file.Language.Parse(file.Path, probe.Src)
	meanings := make([][]Site, len(origins))
	a.Show(file, probe, func(shown *Shown) {
		shown.standsFor = standsFor
		shown.toFile = func(offset int) (int, bool) {
			if offset, ok := named.toFile(offset); ok {
				return expanded.toFile(offset)
			}
			return 0, false
		}
		meanings = Map(probe.Names, func(offset int) []Site {
			if syntax.RoleAt(offset).Has(source.Declares) { // This leads from a method to the one that it implements.
				return shown.Declaration(offset)
			}
			return shown.Targets(offset)
		})
	})
	for i, at := range origins {
		found[at] = append(found[at], meanings[i])
	}
}
