package imports

import (
	"errors"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// reading is what was learnt from one version of a file.
type reading struct {
	lang.Links
	// failed means that the file could not be read, so it may import anything.
	failed bool
}

// readings spares each later question from reading a whole project again.
var readings workspace.Attached[workspace.File, reading]

func read(linker lang.Linker, f *workspace.File) reading {
	return readings.Get(f, func() reading {
		s, err := f.Load()
		if err != nil {
			return reading{failed: !errors.Is(err, workspace.ErrBinary)}
		}
		return reading{Links: linker.Links(f.Path, s.Bytes())}
	})
}

type node struct {
	// file is nil for a version of a changed file.
	file   *workspace.File
	offers []string
	global bool
	// isPassed means that the change matters to imports that only pass one of its keys.
	isPassed bool
}

// graph is the files of one language, indexed by the keys that they need and pass.
type graph struct {
	files, changed, unread []*node
	needing, passing       map[string][]*node
}

func newGraph(linker lang.Linker, files []*workspace.File, changes []Change) *graph {
	found := attempt.Map(files, func(f *workspace.File) reading { return read(linker, f) })
	var routes []lang.Route
	for _, r := range found {
		routes = append(routes, r.Routes...)
	}
	g := &graph{needing: map[string][]*node{}, passing: map[string][]*node{}}
	for i, f := range files {
		keys := linker.Keys(f.Path, found[i].Links, routes)
		n := &node{file: f, offers: keys.Offers, global: found[i].Global && f.Language != nil}
		g.files = append(g.files, n)
		if found[i].failed {
			g.unread = append(g.unread, n)
		}
		for _, key := range keys.Needs {
			g.needing[key] = append(g.needing[key], n)
		}
		for _, key := range keys.Passes {
			g.passing[key] = append(g.passing[key], n)
		}
	}
	for _, change := range changes {
		keys := linker.Keys(change.Path, lang.Links{}, routes)
		// A module that comes or goes may hide a package of its name, or reveal one.
		n := &node{offers: keys.Offers, isPassed: keys.IsPackage || change.Before == nil || change.After == nil}
		for _, content := range [][]byte{change.Before, change.After} {
			n.global = n.global || content != nil && linker.Links(change.Path, content).Global
		}
		g.changed = append(g.changed, n)
	}
	return g
}

// walk goes outwards from the changed files, one import at a time. It uses up the graph.
func (g *graph) walk() map[*workspace.File]int {
	distances := map[*workspace.File]int{}
	var next []*node
	visit := func(nodes []*node, distance int) {
		for _, n := range nodes {
			if distances[n.file] == 0 {
				distances[n.file] = distance
				next = append(next, n)
			}
		}
	}
	visit(g.unread, 1)
	for _, n := range g.changed {
		for _, key := range n.offers {
			if n.isPassed {
				visit(g.passing[key], 1)
			}
		}
	}
	reachesAll := false
	for current, distance := g.changed, 1; len(current) > 0; distance++ {
		for _, n := range current {
			reachesAll = reachesAll || n.global
			for _, key := range n.offers {
				visit(g.needing[key], distance)
				delete(g.needing, key)
			}
		}
		current, next = next, nil
	}
	if reachesAll { // The files that no import leads to come last.
		visit(g.files, len(g.files)+1)
	}
	return distances
}
