package query

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/format"
)

// This file gets the sites that servers list as references, under any name.

var importsFolder = regexp.MustCompile(`["'][./]+(index(\.\w+)?)?["']`)

// origin is where to ask for references: servers search the workspace only from inside it.
func (s *symbol) origin() site {
	if (s.site.Outside || s.kind == "module") && s.use.Source != nil {
		return s.use
	}
	return s.site
}

// references returns the server's references, and whether they can be relied
// on for the symbol's own view.
func (j *judgement) references(sym *symbol) ([]site, bool) {
	origin := sym.origin()
	home := j.view(origin.Source)
	lease, err := j.server(origin.Source)
	if err != nil || lease.Profile().PartialReferences || home.Loose || sym.kind == "module" || sym.kind == "package" {
		return nil, false
	}
	opened := map[string]bool{sym.name: true}
	for {
		found, err := j.ask(j.ctx, "", referencesRequest, origin)
		if err != nil {
			return nil, false // the definition requests that follow will report it
		}
		if sym.language() == typescript {
			// A type and a value of one name are searched apart, and a search
			// from an import is partial.
			for _, at := range sym.sites {
				if at != origin && (!slices.Contains(found, at) || at == sym.site || j.declAt(at).kind != sym.kind) {
					more, err := j.ask(j.ctx, "", referencesRequest, at)
					if found = append(found, more...); err != nil {
						return nil, false
					}
				}
			}
			if j.openImporters(append(found, sym.site), opened) {
				continue
			}
		}
		// A server that knows the symbol returns at least the place asked about.
		return slices.DeleteFunc(found, func(s site) bool { return !s.Outside && j.view(s.Source) != home }), len(found) > 0
	}
}

// openImporters opens the files that may use the symbol under another name, and
// reports whether there were any.
func (j *judgement) openImporters(references []site, opened map[string]bool) bool {
	more := false
	for _, at := range references {
		names := []string{at.word()}
		if at.isKeyword() || at.word() == "constructor" {
			names = nil
		}
		if !at.Outside && (at.word() == "default" || at.isDefaultExport()) {
			names = append(names, lastOf(modulePath(at.Path)))
			for _, sibling := range j.snapshot.Under(path.Dir(at.Path)) { // from "." or ".."
				if strings.HasPrefix(path.Base(at.Path), "index.") && !opened[sibling.Path] && !sibling.Ignored && sibling.Syntax != nil && sibling.Syntax.Language == typescript {
					if s := j.load(sibling); s != nil && importsFolder.Match(s.Bytes()) {
						_, _ = j.server(s) // a failure shows in the request that follows
						opened[sibling.Path], more = true, true
					}
				}
			}
		}
		for _, name := range names {
			if name != "" && !opened[name] {
				opened[name], more = true, true
				j.openAll(typescript, name)
			}
		}
	}
	return more
}

// ruleOnReferences separates the symbol's own uses from its relatives', which
// gopls and TypeScript return mixed.
func (j *judgement) ruleOnReferences(references []site) {
	mixed := len(j.kin) > 0 && j.sym.language() != python
	if j.sym.language() == typescript && j.sym.isMember() {
		for _, at := range references {
			if at.word() != j.sym.name || slices.Contains(j.sym.sites, at) || !at.mayDeclare() {
				continue
			}
			if at.Outside {
				j.kin[at], mixed = true, true
			} else if d := j.outline(at.Source).at(at.at); d != nil && (d.parent.isType() || d.kind == "method") {
				j.kin[at], mixed = true, true
			}
		}
	}
	var inline []site
	if j.sym.language() == golang && j.sym.kind == "method" {
		inline = slices.DeleteFunc(j.codeSites(golang, j.sym.name), func(at site) bool { return !j.isInlineInterfaceMethod(at) })
		mixed = mixed || len(inline) > 0
	}
	references = slices.DeleteFunc(references, func(s site) bool {
		// "super(…)" and "new this(…)" do call a constructor.
		return s.Ignored || s.word() == "" || s.word() != j.sym.name && (s.isKeyword() && s.after() != "(" || s.word() == "constructor")
	})
	targets := make([][]site, len(references))
	if mixed {
		each(references, func(i int, at site) { targets[i] = j.definition(at) })
	}
	for i, at := range references {
		j.rulings[at], j.listed[at] = ruling{verdict: format.Reference}, true
		for _, target := range targets[i] {
			if slices.Contains(inline, target) {
				j.kin[target] = true
			}
		}
		if k := slices.IndexFunc(targets[i], func(t site) bool { return j.kin[t] }); k >= 0 && !j.sym.isAmong(targets[i]) {
			j.rulings[at] = ruling{verdict: format.Related, target: targets[i][k]}
		}
	}
}

// searchKin finds the uses of each relative, and reports whether that worked.
func (j *judgement) searchKin() bool {
	for _, member := range j.symbols(j.family.all()) {
		uses, searched := j.references(member)
		if !searched {
			return false
		}
		for _, at := range uses {
			if _, done := j.rulings[at]; !done && !at.Ignored {
				j.rulings[at] = ruling{verdict: format.Related, target: member.site}
			}
		}
	}
	return true
}

// followAliases adds the uses of "g" after "import f as g", which only the
// TypeScript servers return by themselves.
func (j *judgement) followAliases() {
	if j.sym.language() == typescript || j.sym.language() == golang {
		return
	}
	followed := map[string]bool{j.sym.name: true}
	for queue := j.sites(format.Reference); len(queue) > 0; queue = queue[1:] {
		alias, ok := queue[0].alias()
		if !ok || followed[alias.word()] {
			continue
		}
		followed[alias.word()] = true
		uses := j.codeSites(j.sym.language(), alias.word())
		// A common alias is worth resolving only in files that import it.
		imports := map[string]bool{}
		for _, use := range uses {
			imports[use.Path] = imports[use.Path] || use.isImport() || bytes.Contains(use.Lex().Mask, []byte("import *"))
		}
		uses = slices.DeleteFunc(uses, func(use site) bool { return !imports[use.Path] && !use.dotted() })
		targets := make([][]site, len(uses))
		each(uses, func(i int, use site) { targets[i] = j.definition(use) })
		for i, use := range uses {
			if use == alias || j.sym.isAmong(targets[i]) {
				j.rulings[use] = ruling{verdict: format.Reference}
				queue = append(queue, use)
			}
		}
	}
}
