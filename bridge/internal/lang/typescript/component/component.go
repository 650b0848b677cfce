// Package component reads Vue and Svelte files into one TypeScript syntax tree.
//
// Markup is read here, since no HTML grammar can: both allow "<", ">" and quotes in an
// expression. Each script and each expression then goes to the TypeScript grammar, and its
// nodes get their offsets in the file. What a template adds takes the shape of JSX or of
// a function: a tag is an element, and a loop's variable is a parameter.
package component

import (
	"bytes"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

type node = treesitter.Node

// Endings are those of the files that [Parse] reads.
var Endings = []string{".vue", ".svelte"}

// Is reports whether a file is a component.
func Is(file string) bool { return slices.Contains(Endings, path.Ext(file)) }

// A Grammar parses TypeScript, with JSX or without.
type Grammar func(code []byte, allowsJSX bool) (*treesitter.Tree, error)

// File is a parsed component.
type File struct {
	// Tree has the statements of the scripts at its top level.
	*treesitter.Tree
	// Texts are the markup, the styles and their comments. The tree has no nodes for them.
	Texts     []source.Text
	Spellings []source.Spelling
	// InstanceMembers are those of [source.File.InstanceMembers].
	InstanceMembers []int
	// IsTyped means that a script is TypeScript.
	IsTyped bool
	// ScriptEnd is where the code of the last script ends, or 0.
	ScriptEnd int
}

// Parse fails only if the grammar does.
func Parse(file string, src []byte, grammar Grammar) (*File, error) {
	if len(src) > treesitter.MaxSize {
		return nil, treesitter.ErrTooLarge
	}
	root := &node{Kind: "program", Named: true, Span: source.Span{End: len(src)}}
	p := &parser{File: File{Tree: &treesitter.Tree{Root: root}}, src: src, grammar: grammar, parent: root, last: map[*node]*node{}}
	if path.Ext(file) == ".vue" {
		p.readVue()
	} else {
		p.readSvelte()
	}
	p.addMarkup()
	slices.SortFunc(p.Spellings, func(a, b source.Spelling) int { return a.Start - b.Start })
	return &p.File, p.failure
}

type parser struct {
	File
	src     []byte
	grammar Grammar
	failure error
	// at is the next byte to read.
	at int
	// open are the elements and blocks that have not ended, outermost first.
	open []frame
	// parent gets the next node, and last has the last child of each such node.
	parent *node
	last   map[*node]*node
	// code is what the tree covers.
	code []source.Span
	// looseNames are the tags and directives whose names depend on what the scripts declare.
	looseNames []looseName
	// hasSetup means that a Vue template sees the top-level names of the scripts.
	hasSetup bool
}

func (p *parser) text(span source.Span) string { return span.In(p.src) }

func (p *parser) addError(span source.Span) { p.Errors = append(p.Errors, span) }

// addMarkup makes a string of all that is neither code nor a text already.
func (p *parser) addMarkup() {
	taken := slices.Clone(p.code)
	for _, text := range p.Texts {
		taken = append(taken, text.Span)
	}
	slices.SortFunc(taken, func(a, b source.Span) int { return a.Start - b.Start })
	at := len(p.src) - len(bytes.TrimPrefix(p.src, []byte(source.BOM)))
	for _, next := range append(taken, source.Span{Start: len(p.src)}) {
		if gap := p.trim(source.Span{Start: at, End: max(at, next.Start)}); gap.End > gap.Start {
			p.Texts = append(p.Texts, source.Text{Span: gap, Kind: source.String})
		}
		at = max(at, next.End)
	}
}

func (p *parser) trim(span source.Span) source.Span {
	for span.Start < span.End && p.src[span.Start] <= ' ' {
		span.Start++
	}
	for span.Start < span.End && p.src[span.End-1] <= ' ' {
		span.End--
	}
	return span
}
