//go:build cgo

package treesitter

import (
	"bytes"
	"sync"
	"time"
	"unicode/utf8"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// Available reports whether this build can parse.
const Available = true

const (
	// chunkSize is how much the parser gets at a time. go-tree-sitter 0.25 copies
	// each chunk and keeps the copy, so the rest of the file would be too much.
	chunkSize = 4 << 10
	// timeLimit ends the recovery from errors, which can take quadratic time.
	timeLimit = 10 * time.Second
)

// Grammar is one tree-sitter grammar. It is safe for concurrent use.
type Grammar struct {
	language *sitter.Language
	names    func() *names
}

// names are a grammar's names by their numbers, which are quicker to get from C.
type names struct {
	kinds, fields []string
	named         []bool
}

// NewGrammar takes what a grammar's Go binding returns.
func NewGrammar(binding unsafe.Pointer) *Grammar {
	language := sitter.NewLanguage(binding)
	return &Grammar{language, sync.OnceValue(func() *names {
		all := &names{fields: []string{""}}
		for id := range uint16(language.NodeKindCount()) {
			all.kinds = append(all.kinds, language.NodeKindForId(id))
			all.named = append(all.named, language.NodeKindIsNamed(id))
		}
		for id := range uint16(language.FieldCount()) {
			all.fields = append(all.fields, language.FieldNameForId(id+1))
		}
		return all
	})}
}

// Parse returns the tree of a file. A syntax error is no failure: see [Tree.Errors].
func (g *Grammar) Parse(src []byte) (*Tree, error) {
	if len(src) > MaxSize {
		return nil, ErrTooLarge
	}
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(g.language); err != nil {
		return nil, err
	}
	src = readable(src)
	//nolint:staticcheck // In go-tree-sitter 0.25 its successor, a callback, is never freed.
	parser.SetTimeoutMicros(uint64(timeLimit.Microseconds()))
	tree := parser.ParseWithOptions(func(offset int, _ sitter.Point) []byte {
		if offset >= len(src) {
			return nil
		}
		return src[offset:min(offset+chunkSize, len(src))]
	}, nil, nil)
	if tree == nil {
		return nil, ErrTooSlow
	}
	defer tree.Close()
	return copyTree(tree.RootNode(), g.names()), nil
}

// readable turns NUL and bytes that are not UTF-8 into letters, since grammars
// reject them even in a comment. Offsets stay as they are.
func readable(src []byte) []byte {
	if utf8.Valid(src) && bytes.IndexByte(src, 0) < 0 {
		return src
	}
	src = bytes.Clone(src)
	for at := 0; at < len(src); {
		r, size := utf8.DecodeRune(src[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			src[at] = 'x'
		}
		at += size
	}
	return src
}
