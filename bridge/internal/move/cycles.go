package move

import (
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
)

// This file finds the cycles of imports that a move would make.

func (p *part) checkCycles() {
	if p.obstacle != nil {
		return
	}
	contents := map[string][]byte{}
	var files []string
	for _, name := range slices.Sorted(maps.Keys(p.drafts)) {
		if content, isChanged := p.contents[name]; isChanged {
			contents[p.moved(name)] = append([]byte{}, content...)
		}
		if p.contents[name] != nil || p.isMoved(name) {
			files = append(files, name)
		}
	}
	result := p.after.With(contents)
	for _, file := range files {
		loadedBefore := p.before.Loads(file)
		for _, module := range result.Loads(p.moved(file)) {
			if slices.ContainsFunc(loadedBefore, func(old string) bool { return p.moved(old) == module }) && !p.leavesPackage(file) {
				continue
			}
			if chain := result.Chain(module, result.Of(p.moved(file))); chain != nil {
				p.foundCycle(file, append([]string{attempt.Last(chain)}, chain...))
			}
		}
	}
	p.checkTestCycles(result)
}

// checkTestCycles is for the tests inside the two packages, whose imports count though they have not changed.
func (p *part) checkTestCycles(result *modules.Project) {
	if !p.traits.FolderModules || p.cargo == nil || p.cargo.home == p.cargo.target {
		return
	}
	for _, module := range []string{p.cargo.home, p.cargo.target} {
		files := result.Files(module)
		if len(files) == 0 {
			continue
		}
		for _, member := range result.Members(files[0]) {
			for _, loaded := range result.Loads(member.Path) {
				if chain := result.Chain(loaded, module); chain != nil {
					p.foundCycle(member.Path, append([]string{member.Path}, chain...))
				}
			}
		}
	}
}

// foundCycle takes a cycle that begins with a new import in a file, and ends at that file's module.
func (p *part) foundCycle(file string, cycle []string) {
	if p.obstacle != nil {
		return
	}
	where, text := place{file, 0}, strings.Join(cycle, " → ")
	if c := p.cargo; c != nil {
		where = at(c.source(), c.decls[0].At)
	}
	advice := ""
	if p.cargo != nil && slices.Contains(cycle, p.cargo.home) && slices.Contains(cycle, p.cargo.target) {
		advice = p.adviseTogether()
	}
	switch {
	case p.traits.FolderModules:
		p.decline(where, "it would make a cycle of imports: %s%s", text, advice)
	case p.wasCycle(cycle[0], cycle[1]):
		p.addReview(where, "a cycle of imports that was there before now takes another way, which may change the order of loading: %s", text)
	default:
		p.declineUnlessForced(where, "it would make a cycle of imports: %s%s", text, advice)
	}
	if p.obstacle != nil {
		p.obstacle.isCycle = true
	}
}

// wasCycle reports whether two modules led to each other before. The target stands for the home too.
func (p *part) wasCycle(x, y string) bool {
	isMutual := func(x, y string) bool { return x != y && p.before.Chain(x, y) != nil && p.before.Chain(y, x) != nil }
	if isMutual(p.oldModule(x), p.oldModule(y)) {
		return true
	}
	c := p.cargo
	if c == nil {
		return false
	}
	if x == c.home && y == c.target {
		// Unless the two import each other, the target has only taken a place in the home's cycle.
		return p.contents[c.destination.Path] != nil && !slices.Contains(p.loadsOfResult(c.destination.Path), c.home) && p.isInCycle(c.home)
	}
	return x == c.target && isMutual(c.home, y) || y == c.target && isMutual(x, c.home)
}

func (p *part) loadsOfResult(file string) []string {
	return p.after.With(map[string][]byte{file: p.contents[file]}).Loads(file)
}

func (p *part) isInCycle(module string) bool {
	return slices.ContainsFunc(p.before.LoadedBy(module), func(loaded string) bool { return p.before.Chain(loaded, module) != nil })
}

func (p *part) oldModule(module string) string {
	for old, now := range p.paths {
		if now == module {
			return old
		}
	}
	return module
}
