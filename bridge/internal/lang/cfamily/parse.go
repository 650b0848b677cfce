package cfamily

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// The grammars are nil in a build without cgo.
var cGrammar, cppGrammar *treesitter.Grammar

type node = treesitter.Node

// reader turns tokens and a tree into facts.
type reader struct {
	*lexer
	file *source.File
	// isC means that functions have no overloads, and that the keywords of C++ are names.
	isC bool
	// roles are what the tree adds to what the tokens show.
	roles map[int]source.Role
	// namespaces is filled on first use.
	namespaces map[string]bool
}

// Parse implements [lang.Language].
func (l Language) Parse(path string, src []byte) *source.File {
	if !treesitter.Available || len(src) > treesitter.MaxSize {
		return l.Language.Parse(path, src)
	}
	r := &reader{lexer: lex(src), isC: isPlainC(path), roles: map[int]source.Role{}}
	branches, stray := conditionals(r.directives)
	tree := r.bestTree(path, dropBranches(r.code, branches))
	if tree == nil {
		return l.Language.Parse(path, src)
	}
	r.file = &source.File{Parsed: true, Texts: r.texts, Errors: append(tree.Errors, stray...)}
	r.read(tree.Root, scope{})
	r.addNames(r.code)
	for _, d := range r.directives {
		r.readDirective(d)
	}
	r.markBranches(branches)
	r.file.Sort()
	return r.file
}

// bestTree tries each way to read the code, until one has no error. It returns nil if all fail.
func (r *reader) bestTree(file string, code tokens) *treesitter.Tree {
	grammars := []*treesitter.Grammar{cppGrammar}
	if r.isC {
		grammars[0] = cGrammar
	} else if path.Ext(file) == ".h" {
		grammars = append(grammars, cGrammar)
	}
	readings := []tokens{withoutDecorations(code, false), withoutDecorations(code, true), code}
	var best *treesitter.Tree
	for i, reading := range readings {
		if i > 0 && len(reading) == len(readings[0]) {
			continue
		}
		for _, grammar := range grammars {
			tree, err := grammar.Parse(r.only(reading))
			if err != nil || len(tree.Errors) == 0 {
				return cmp.Or(tree, best)
			}
			if best == nil || damage(tree) < damage(best) {
				best = tree
			}
		}
	}
	return best
}

// only returns the file with all but some tokens turned to spaces.
func (r *reader) only(code tokens) []byte {
	text := bytes.Repeat([]byte(" "), len(r.src))
	for _, t := range code {
		copy(text[t.Start:], r.src[t.Start:t.End])
	}
	return text
}

func damage(tree *treesitter.Tree) int {
	const eachError = 100
	total := 0
	for _, e := range tree.Errors {
		total += eachError + e.End - e.Start
	}
	return total
}

// addNames goes by the tokens on each side of a name, and by what the tree has said of it.
func (r *reader) addNames(list tokens) {
	for i, t := range list {
		role, isInTree := r.roles[t.Start]
		if !t.isName || !isInTree && isKeyword(t) {
			continue
		}
		if list.at(i-1).is(".", "->", "::") && !role.Has(source.Imported|source.Declares) && !list.at(i-2).is(".") {
			role |= roleAfter(list.at(i - 2))
		}
		if list.at(i+1).is("(") && !role.Has(source.Declares) {
			role |= source.Call
		}
		if list.at(i-1).is("struct", "class", "union", "enum") {
			role |= source.OnlyType
		}
		r.file.AddName(t.Start, role)
	}
}

func roleAfter(receiver token) source.Role {
	switch {
	case receiver.is("this"):
		return source.Member | source.OnSelf
	case receiver.isName:
		return source.Member | source.OnName
	}
	return source.Member
}

func (r *reader) readDirective(d directive) {
	first := d.tokens.at(0)
	switch {
	case strings.HasPrefix(d.name, "include") && first.is(`"`):
		r.file.Imports = append(r.file.Imports, source.Import{Span: d.Span, Module: includedName(r.src, d), Static: true})
	case d.name == "define" && first.isName:
		r.readMacro(d)
	}
	r.addNames(slices.DeleteFunc(slices.Clone(d.tokens), func(t token) bool { return t.is("defined") }))
}

func includedName(src []byte, d directive) string { return strings.Trim(d.tokens[0].In(src), `"<>`) }

func (r *reader) readMacro(d directive) {
	name, body := d.tokens[0], d.tokens[1:]
	macro := &source.Decl{Name: name.text, Kind: source.Macro, Span: d.Span, Head: d.Start, At: name.Start, Global: true, Overload: "#"}
	r.roles[name.Start] = source.Declares
	if body.at(0).is("(") && body[0].Start == name.End {
		parameters := body[:afterArguments(body, 0)]
		macro.Callable, macro.HeaderEnd = true, max(name.End, parameters.at(len(parameters)-1).End)
		for _, t := range body {
			// No server resolves a parameter of a macro, so each use counts as declaring it.
			if t.isName && slices.ContainsFunc(parameters, func(p token) bool { return p.text == t.text }) {
				r.roles[t.Start] = source.Declares | source.Parameter
			}
		}
	}
	r.file.Outline = append(r.file.Outline, macro)
	r.file.AddRegion(source.Span{Start: name.End, End: d.End}, source.MacroBody)
}

func (r *reader) markBranches(all []conditional) {
	for _, c := range all {
		if c.isGuard(r.lexer) {
			continue
		}
		r.file.AddRegion(source.Span{Start: c[0].Start, End: c[len(c)-1].End}, source.Conditional)
		for _, d := range r.file.Outline {
			d.Shared = d.Shared || c.crosses(d.Span)
		}
	}
}
