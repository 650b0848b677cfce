package typescript

import (
	"bytes"
	"path"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/typescript/component"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

type node = treesitter.Node

// The grammars are nil in a build without cgo.
var plainGrammar, tsxGrammar *treesitter.Grammar

// A bundle of some size is only split into tokens, which is many times quicker.
// Nobody asks for its declarations.
const (
	largeBundle     = 128 << 10
	bundleLineBytes = 2000
)

// reader turns one file's syntax tree into facts.
type reader struct {
	src        []byte
	file       *source.File
	javaScript bool
	// imported are the names in the imports so far.
	imported map[string]bool
	// lists has one list for each object literal or enum.
	lists map[*node]*source.List
	// owners are the declarations whose values or bodies these nodes are.
	owners map[*node]*source.Decl
}

// Parse implements [lang.Language].
func (l Language) Parse(file string, src []byte) *source.File {
	if isLargeBundle(file, src) {
		return l.Language.Parse(file, src)
	}
	if component.Is(file) {
		return readComponent(file, src)
	}
	tree, err := parse(file, src)
	if err != nil {
		return l.Language.Parse(file, src)
	}
	return readTree(tree, src, &source.File{}, isJavaScript(file))
}

// readTree adds what a tree shows to some facts.
func readTree(tree *treesitter.Tree, src []byte, facts *source.File, javaScript bool) *source.File {
	facts.Parsed, facts.Errors = true, tree.Errors
	r := &reader{
		src: src, file: facts, javaScript: javaScript,
		imported: map[string]bool{}, lists: map[*node]*source.List{}, owners: map[*node]*source.Decl{},
	}
	r.file.Reflects = bytes.Contains(src, []byte("Object.assign(this"))
	r.read(tree.Root, scope{})
	r.file.Sort()
	r.settleAssignments()
	return r.file
}

func isLargeBundle(file string, src []byte) bool {
	return isJavaScript(file) && !component.Is(file) && len(src) > largeBundle && len(src)/(bytes.Count(src, []byte("\n"))+1) > bundleLineBytes
}

// parse reads JavaScript as TSX, which also covers JSX and most of Flow's annotations.
func parse(file string, src []byte) (*treesitter.Tree, error) {
	if component.Is(file) {
		parsed, err := parseComponent(file, src)
		if err != nil {
			return nil, err
		}
		return parsed.Tree, nil
	}
	if path.Ext(file) == ".tsx" || isJavaScript(file) {
		return parseRespelling(tsxGrammar, src)
	}
	return parseRespelling(plainGrammar, src)
}

func (r *reader) text(n *node) string { return n.Text(r.src) }

// read visits every node once.
func (r *reader) read(n *node, in scope) {
	switch {
	case !n.Named:
		return
	case isName(n):
		r.name(n, in)
	case n.Is("comment", "html_comment", "hash_bang_line"):
		r.comment(n)
	case n.Is("string", "template_string", "template_literal_type", "regex", "jsx_text", "html_character_reference"):
		r.stringLiteral(n)
	case n.Is("import_statement", "export_statement"):
		r.moduleStatement(n, in)
	case n.Is("expression_statement") && bytes.IndexByte([]byte("([`+-/<"), r.src[min(n.Start, len(r.src)-1)]) >= 0:
		r.file.LooseStatements = append(r.file.LooseStatements, n.Start)
	case n.Is("call_expression"):
		r.require(n)
		r.test(n, in)
		r.noteMerge(n, in)
	}
	r.noteComputedLookup(n, in)
	in = r.declare(n, in)
	for child := n.First; child != nil; child = child.Next {
		r.read(child, in)
	}
}

func (r *reader) addText(start, end int, kind source.TextKind) {
	r.file.Texts = append(r.file.Texts, source.Text{Span: source.Span{Start: start, End: end}, Kind: kind})
}

func (r *reader) comment(n *node) {
	kind := source.Comment
	if n.Is("hash_bang_line") || isPragma(r.src[n.Start:n.End]) {
		kind = source.Pragma
	}
	r.addText(n.Start, n.End, kind)
}

func isPragma(comment []byte) bool {
	isReference := bytes.HasPrefix(comment, []byte("///")) && bytes.Contains(comment, []byte("<reference"))
	return isReference || bytes.Contains(comment, []byte("@ts-nocheck")) || bytes.Contains(comment, []byte("@ts-check"))
}
