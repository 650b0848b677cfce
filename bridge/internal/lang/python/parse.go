package python

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

type node = treesitter.Node

// grammar is nil in a build without cgo.
var grammar *treesitter.Grammar

// reader turns one file's syntax tree into facts.
type reader struct {
	src  []byte
	file *source.File
}

// reflection is how code reaches a member by a name that it computes.
var reflection = []string{"getattr", "hasattr", "setattr", "__dict__", "vars(", "globals()", "locals()"}

// Parse implements [lang.Language].
func (l Language) Parse(path string, src []byte) *source.File {
	tree, err := grammar.Parse(src)
	if err != nil {
		return l.Language.Parse(path, src)
	}
	r := &reader{src: src, file: &source.File{Parsed: true, Errors: tree.Errors}}
	r.file.Reflects = slices.ContainsFunc(reflection, func(word string) bool { return bytes.Contains(src, []byte(word)) })
	r.read(tree.Root, scope{})
	r.file.Sort()
	r.markRepeats()
	r.addReExports(tree.Root, isPackageFile(path))
	return r.file
}

func (r *reader) text(n *node) string { return n.Text(r.src) }

// read visits every node once.
func (r *reader) read(n *node, in scope) {
	switch n.Kind {
	case "identifier":
		r.name(n, in)
		r.noteComputedLookup(n, in)
	case "comment":
		r.comment(n)
	case "string":
		r.stringLiteral(n)
	case "import_statement", "import_from_statement", "future_import_statement":
		r.importStatement(n)
		in.importing = true
	case "function_definition", "class_definition":
		in = r.definition(n, in)
	case "lambda":
		in.local = true
	case "block", "module":
		r.checkIndentation(n)
	}
	for child := n.First; child != nil; child = child.Next {
		r.read(child, in)
	}
}

func (r *reader) comment(n *node) {
	kind := source.Comment
	text := r.src[n.Start:n.End]
	inFirstLines := n.Start < 200 && bytes.Count(r.src[:n.Start], []byte("\n")) < 2
	if inFirstLines && (bytes.HasPrefix(text, []byte("#!")) || bytes.Contains(text, []byte("coding"))) {
		kind = source.Pragma
	}
	r.file.Texts = append(r.file.Texts, source.Text{Span: n.Span, Kind: kind})
}

// checkIndentation finds the errors that the grammar lets pass: a block with no
// statement, and statements that are not aligned.
func (r *reader) checkIndentation(block *node) {
	statements := block.Items()
	if block.Is("block") && len(statements) == 0 {
		r.file.Errors = append(r.file.Errors, source.Span{Start: block.Start, End: block.Start})
	}
	// A statement after a semicolon or a colon has no indentation of its own.
	statements = slices.DeleteFunc(statements, func(n *node) bool { return n.Is("ERROR") || !r.startsLogicalLine(n) })
	var want []byte
	if block.Is("block") && len(statements) > 0 {
		want = r.indentation(statements[0])
	}
	for _, statement := range statements {
		if !bytes.Equal(r.indentation(statement), want) {
			r.file.Errors = append(r.file.Errors, source.Span{Start: statement.Start, End: statement.Start})
		}
	}
}

func (r *reader) startsLogicalLine(n *node) bool {
	return source.StartsLine(r.src, n.Start) && !n.Previous.Is("line_continuation")
}

func (r *reader) indentation(n *node) []byte {
	return bytes.TrimLeft(r.src[source.LineStart(r.src, n.Start):n.Start], "\f")
}
