package typescript

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads the places that name a module, for a [source.Scope].

// clause reads an import, or an export from another module.
func (r *scopeReader) clause(n *node) {
	r.isModule = true
	if n.Find("import_require_clause") != nil {
		r.isCommonJS = true
		r.addDynamic(n.Find("import_require_clause").Child("source"), n, false)
		return
	}
	c := &source.Clause{Span: n.Span, Passes: n.Is("export_statement"), Wildcard: n.Find("*") != nil, TypesOnly: n.Find("type") != nil}
	r.readModule(c, n.Child("source"))
	// The grammar is shown "export * from" in place of "export type * from".
	c.TypesOnly = c.TypesOnly || c.Wildcard && source.Words(r.src[n.Start:n.Find("*").Start], "type") != nil
	c.Conditional, c.Lazy = n.Find("import_attribute") != nil, !n.Parent.Is("program")
	first := n
	for first.Previous.Is("comment") || first.Previous.Is(n.Kind) && first.Previous.Child("source") != nil {
		first = first.Previous
	}
	c.Run = first.Start
	c.Leading = !c.Passes && !c.Lazy && !slices.ContainsFunc(r.scope.Clauses, func(other *source.Clause) bool { return other.Leading && other.Run != c.Run })

	add := func(item *node, name, local string) *source.Binding {
		spec := source.ImportSpec{Module: c.Module, Name: name, Local: local, TypesOnly: c.TypesOnly || item.Find("type") != nil, Passes: c.Passes}
		c.Bindings = append(c.Bindings, &source.Binding{ImportSpec: spec, Span: item.Span, Clause: c, Kept: c.Passes})
		return c.Bindings[len(c.Bindings)-1]
	}
	imports := n.Find("import_clause")
	if name := imports.Find("identifier"); name != nil {
		add(name, "default", r.text(name))
	}
	if whole := cmp.Or(imports.Find("namespace_import"), n.Find("namespace_export")); whole != nil {
		add(whole, "", r.text(whole.Item())).Aliased = true
	}
	for _, item := range cmp.Or(imports.Find("named_imports"), n.Find("export_clause")).Items() {
		name, alias := r.text(item.Child("name")), item.Child("alias")
		add(item, name, cmp.Or(r.text(alias), name)).Aliased = alias != nil
	}
	r.scope.Clauses = append(r.scope.Clauses, c)
}

func (r *scopeReader) readModule(c *source.Clause, quoted *node) {
	if quoted != nil && quoted.End-quoted.Start >= len(`""`) {
		c.ModuleSpan = source.Span{Start: quoted.Start + 1, End: quoted.End - 1}
		c.Module = c.ModuleSpan.In(r.src)
	}
}

// loaders are the members of jest, vi and require whose first argument is a module.
var loaders = append(strings.Fields("unmock doUnmock requireActual requireMock importActual importMock createMockFromModule"), mockFunctions...)

// dynamicClause records a string that a call, or "declare module", takes for a module.
func (r *scopeReader) dynamicClause(quoted *node, at place) {
	if quoted.IsField("name", "module") {
		r.addDynamic(quoted, quoted, true)
		return
	}
	if !quoted.Parent.Is("arguments") || quoted.Parent.Item() != quoted {
		return
	}
	call := quoted.Parent.Parent
	called := r.text(cmp.Or(call.Child("function"), call.Child("constructor")))
	member := r.text(call.Child("function").Child("property"))
	switch {
	case called == "require":
		r.isCommonJS = r.isCommonJS || !at.deferred && !r.isModule
		r.addDynamic(quoted, call, at.deferred)
	case called == "import", called == "require.resolve", called == "import.meta.resolve":
		r.addDynamic(quoted, call, true)
	case called == "URL" && strings.HasSuffix(r.text(quoted.Parent), "import.meta.url)"):
		r.addDynamic(quoted, call, true)
	case slices.Contains(loaders, member):
		r.addDynamic(quoted, call, true).Mock = true
	}
}

// noteComputed takes any call.
func (r *scopeReader) noteComputed(call *node) {
	called, argument := r.text(call.Child("function")), call.Child("arguments").Item()
	isLoader := slices.Contains([]string{"import", "require", "require.context", "import.meta.glob"}, called)
	isPlain := argument.Is("string") && (called == "import" || called == "require")
	if text := r.text(argument); isLoader && !isPlain && (strings.Contains(text, "./") || strings.Contains(text, "__dirname")) {
		r.scope.Computed = append(r.scope.Computed, call.Start)
	}
}

func (r *scopeReader) addDynamic(quoted, whole *node, isLazy bool) *source.Clause {
	c := &source.Clause{Span: whole.Span, Dynamic: true, Lazy: isLazy}
	r.readModule(c, quoted)
	r.scope.Clauses = append(r.scope.Clauses, c)
	return c
}

// inComment finds the imports of JSDoc and of <reference path="…">. In JavaScript,
// each type that JSDoc names is a use.
func (r *scopeReader) inComment(n *node) {
	text := r.src[n.Start:n.End]
	isDoc := bytes.HasPrefix(text, []byte("/**"))
	if !isDoc && !isPragma(text) {
		return
	}
	for _, c := range quotedClauses(r.src, n.Span) {
		line := r.src[source.LineStart(r.src, c.Start):c.Start]
		isTag := bytes.Contains(line, []byte("@import")) || bytes.Contains(line, []byte("{")) && source.WordAt(r.src, c.Start) == "import"
		if isTag || !isDoc {
			r.scope.Clauses = append(r.scope.Clauses, c)
		}
	}
	for at, depth := 0, 0; at < len(text) && r.javaScript; at++ {
		word := source.WordAt(text, at)
		if depth > 0 && word != "" && !strings.ContainsRune(`./"'`, rune(text[at-1])) {
			name := source.Span{Start: n.Start + at, End: n.Start + at + len(word)}
			r.uses = append(r.uses, &source.Use{Names: []source.Span{name}, InType: true})
		}
		at += max(len(word)-1, 0)
		depth += bytes.Count(text[at:at+1], []byte("{")) - bytes.Count(text[at:at+1], []byte("}"))
	}
}

// quotedClauses finds imports in text for which there is no tree.
func quotedClauses(src []byte, within source.Span) []*source.Clause {
	var clauses []*source.Clause
	text := src[:within.End]
	for _, word := range []string{"from", "import", "require", "path", "src"} {
		for _, at := range source.Words(text[within.Start:], word) {
			rest := skipToArgument(text[within.Start+at+len(word):])
			if module := leadingString(rest); module != "" {
				quoted := source.Span{Start: len(text) - len(rest) + 1, End: len(text) - len(rest) + 1 + len(module)}
				whole := source.Span{Start: within.Start + at, End: quoted.End}
				clauses = append(clauses, &source.Clause{Span: whole, Module: module, ModuleSpan: quoted, Dynamic: true, Lazy: true})
			}
		}
	}
	slices.SortFunc(clauses, func(x, y *source.Clause) int { return x.Start - y.Start })
	return clauses
}
