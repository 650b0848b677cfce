// Package treesitter runs a tree-sitter grammar and returns the tree as plain Go
// values, so that the code that reads it needs no cgo and frees nothing.
package treesitter

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// MaxSize is the largest file that is parsed, in bytes.
const MaxSize = 4 << 20

// The errors of [Grammar.Parse].
var (
	ErrUnavailable = errors.New("this build has no tree-sitter parsers")
	ErrTooLarge    = fmt.Errorf("a file over %d MB is not parsed", MaxSize>>20)
	ErrTooSlow     = errors.New("the file took too long to parse")
)

// Tree is a parsed file.
type Tree struct {
	Root *Node
	// Errors are the outermost regions that did not fit the grammar. One where a
	// token is missing is empty.
	Errors []source.Span
}

// Node is a node of a tree. Its methods accept nil, so that they can be chained.
type Node struct {
	// Kind is the grammar's name for it. For a keyword or a bracket that is its text.
	Kind string
	// Field is the name that its parent gives it, or "".
	Field string
	source.Span
	// Named is false for a keyword or punctuation.
	Named bool

	Parent, First, Previous, Next *Node
}

// Is reports whether the node is of one of some kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// IsField reports whether the node fills a field of a parent of one of some kinds.
func (n *Node) IsField(field string, parents ...string) bool {
	return n != nil && n.Field == field && n.Parent.Is(parents...)
}

// Children yields every child, keywords, punctuation and comments included.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for child := n.First; child != nil && yield(child); {
			child = child.Next
		}
	}
}

// Items returns the children that are neither keywords, punctuation nor comments.
func (n *Node) Items() []*Node {
	var items []*Node
	for child := range n.Children() {
		if child.isItem() {
			items = append(items, child)
		}
	}
	return items
}

func (n *Node) isItem() bool {
	return n.Named && !n.Is("comment", "line_comment", "block_comment", "line_continuation")
}

// Item returns the first of [Node.Items], or nil.
func (n *Node) Item() *Node {
	for child := range n.Children() {
		if child.isItem() {
			return child
		}
	}
	return nil
}

// Child returns the first child that fills a field, or nil.
func (n *Node) Child(field string) *Node {
	for child := range n.Children() {
		if child.Field == field {
			return child
		}
	}
	return nil
}

// Find returns the first child of one of some kinds, or nil.
func (n *Node) Find(kinds ...string) *Node {
	for child := range n.Children() {
		if child.Is(kinds...) {
			return child
		}
	}
	return nil
}

// Text returns the node's part of the file that was parsed.
func (n *Node) Text(src []byte) string {
	if n == nil {
		return ""
	}
	return string(src[n.Start:n.End])
}

// CodeEnd returns where the node ends, not counting the comments that close it.
func (n *Node) CodeEnd() int {
	for {
		var last *Node
		for child := range n.Children() {
			if child.Kind != "comment" && child.End > child.Start {
				last = child
			}
		}
		// A string's content has children for its escapes alone.
		if last == nil || last.Next == nil && last.End < n.End {
			return n.End
		}
		n = last
	}
}
