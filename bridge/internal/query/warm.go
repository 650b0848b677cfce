package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const (
	// warmProjects bounds the projects of one language that are loaded ahead.
	warmProjects = 4
	// probeFiles is how many files are tried for a symbol to probe with.
	probeFiles = 20
)

// Warm loads each language that has source files, by asking its server a real
// question in each of the largest projects. The notes of the answer hold the
// outcome for each language, as "language: text".
func (q *Query) Warm() (*format.Answer, error) {
	byLanguage := map[string][]*workspace.File{}
	for _, f := range q.snapshot.Files {
		if f.Syntax != nil && !f.Ignored && q.Servers.Profile(f.Syntax.Language) != nil {
			byLanguage[f.Syntax.Language] = append(byLanguage[f.Syntax.Language], f)
		}
	}
	each(slices.Sorted(maps.Keys(byLanguage)), func(_ int, lang string) {
		_, err := q.lease(lang, servers.Variant{})
		// A C extension beside Python is no reason to call the workspace broken.
		if _, missing := errors.AsType[*profile.MissingError](err); missing && lang == clang && len(byLanguage) > 1 {
			q.note("%s: %v", lang, err)
			return
		} else if err != nil {
			q.failed(lang+" files", err)
			return
		}
		outcome := "no symbol to probe with"
		for _, files := range slices.Backward(q.projects(lang, byLanguage[lang])) {
			outcome = cmp.Or(q.probeProject(files), outcome)
		}
		q.note("%s: %s", lang, outcome)
	})
	return &format.Answer{}, nil
}

// projects groups files by their nearest project file, largest group first and
// recently changed files first.
func (q *Query) projects(lang string, files []*workspace.File) [][]*workspace.File {
	roots := map[string]bool{".": true}
	for _, marker := range q.Servers.Project().Markers {
		if base := path.Base(marker); q.Servers.Profile(lang).IsMarker(marker) && (base == "go.mod" || strings.HasSuffix(base, "config.json")) {
			roots[path.Dir(marker)] = true
		}
	}
	groups := map[string][]*workspace.File{}
	for _, f := range files {
		dir := path.Dir(f.Path)
		for !roots[dir] {
			dir = path.Dir(dir)
		}
		if !strings.Contains("/"+f.Path, "/testdata/") {
			groups[dir] = append(groups[dir], f)
		}
	}
	sorted := slices.SortedFunc(maps.Values(groups), func(a, b []*workspace.File) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a[0].Path, b[0].Path))
	})
	for _, group := range sorted {
		slices.SortStableFunc(group, func(a, b *workspace.File) int { return b.Modified().Compare(a.Modified()) })
	}
	return sorted[:min(len(sorted), warmProjects)]
}

func (q *Query) probeProject(files []*workspace.File) string {
	for _, f := range files[:min(len(files), probeFiles)] {
		s, err := f.Load()
		if err != nil || isMinified(s) {
			continue
		}
		// Not adopted: a change to it is no reason to warm up again.
		if view := q.view(s); view.Loose || view.Unbuildable || view.Variant != (servers.Variant{}) {
			continue
		}
		for _, d := range q.outline(s) {
			if d.rank != rankNamed || !d.callable && !d.isType() {
				continue
			}
			began := time.Now()
			found, err := q.ask(q.ctx, "", referencesRequest, site{s, d.at})
			if err != nil {
				q.failed(s.Path, err)
				return ""
			}
			return fmt.Sprintf("references of %s in %s: %d found in %v", d.qualified(), s.Path, len(found), time.Since(began).Round(time.Millisecond))
		}
	}
	return ""
}

// Unoutlined returns the files whose outlines are worth fetching ahead of any
// question, recently changed ones first.
func (s Scope) Unoutlined(snapshot *workspace.Snapshot) []*workspace.File {
	const most, largest = 3000, 256 << 10
	ready := map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(snapshot.Files), func(f *workspace.File) bool {
		if f.Syntax == nil || f.Ignored || f.Size() > largest {
			return true
		}
		lang := f.Syntax.Language
		if _, asked := ready[lang]; !asked {
			// The other servers compile a file to outline it.
			ready[lang] = (lang == golang || lang == python || lang == typescript) && s.Servers.Ready(lang)
		}
		return !ready[lang]
	})
	slices.SortStableFunc(files, func(a, b *workspace.File) int { return b.Modified().Compare(a.Modified()) })
	return slices.DeleteFunc(files[:min(len(files), most)], func(f *workspace.File) bool { return f.Memo.Load() != nil })
}

// Prefetch fetches the outlines of files. One that fails is asked for again when needed.
func (q *Query) Prefetch(files []*workspace.File) *format.Answer {
	for _, f := range files {
		if s, err := f.Load(); err == nil && q.ctx.Err() == nil && !isMinified(s) {
			_, _ = q.tryOutline(s)
		}
	}
	return &format.Answer{}
}
