package typescript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// The grammars (TypeScript 0.23.2) reject some valid code. This file respells such
// code into what they accept, keeping every offset. An error that is left may
// still be the grammar's, and then the server decides.

// parseRespelling parses a file again if respelling leaves it with fewer errors.
func parseRespelling(grammar *treesitter.Grammar, src []byte) (*treesitter.Tree, error) {
	tree, err := grammar.Parse(src)
	if err != nil || len(tree.Errors) == 0 {
		return tree, err
	}
	s := speller{src: src, out: bytes.Clone(src)}
	s.collect(tree.Root)
	for i := range s.tokens {
		s.respell(i)
	}
	if bytes.Equal(s.out, src) {
		return tree, nil
	}
	second, err := grammar.Parse(s.out)
	if err != nil || len(second.Errors) >= len(tree.Errors) {
		return tree, nil
	}
	return second, nil
}

type speller struct {
	src, out []byte
	tokens   []*node
}

func (s *speller) collect(n *node) {
	if n.First != nil && !n.Is("string") {
		for child := range n.Children() {
			s.collect(child)
		}
	} else if !n.Is("comment") && n.End > n.Start {
		s.tokens = append(s.tokens, n)
	}
}

// is reports whether token i is one of some texts.
func (s *speller) is(i int, texts ...string) bool {
	return i >= 0 && i < len(s.tokens) && slices.Contains(texts, s.tokens[i].Text(s.src))
}

func (s *speller) isWord(i int) bool {
	return i < len(s.tokens) && source.WordAt(s.src, s.tokens[i].Start) != ""
}

func (s *speller) blank(i int) {
	copy(s.out[s.tokens[i].Start:], strings.Repeat(" ", s.tokens[i].End-s.tokens[i].Start))
}

func (s *speller) respell(i int) {
	token := s.tokens[i]
	switch {
	// interface Box<in T, out U>
	case s.is(i, "in", "out") && s.is(i-1, "<", ",", "in") && s.isWord(i+1) && !s.is(i+1, "extends") && isWithin(token, "type_parameters"):
		s.blank(i)
	// interface.on("line"), in JavaScript where that is a variable
	case s.is(i, "interface") && s.is(i+1, ".", "=", "(", "["):
		s.out[token.Start] = '_'
	// export type * from "m"
	case s.is(i, "type") && s.is(i-1, "export") && s.is(i+1, "*"):
		s.blank(i)
	// import("m").T[]
	case s.is(i, "import") && s.is(i+1, "(") && s.is(i+3, ")"):
		end := i + 4
		for s.is(end, ".") {
			end += 2
		}
		if s.is(end, "[") && s.is(end+1, "]") {
			s.blank(end)
			s.blank(end + 1)
		}
	// <a href="?a=1&b=2">
	case token.Is("string") && token.Parent.Is("jsx_attribute"):
		copy(s.out[token.Start:], bytes.ReplaceAll(s.src[token.Start:token.End], []byte("&"), []byte(" ")))
	case s.lacksSeparator(i):
		s.out[token.Start-1] = ';'
	}
}

// lacksSeparator recognises a member on a new line that the grammar takes for the
// rest of the one above: "<T>(a: T): T" or "in?: string".
func (s *speller) lacksSeparator(i int) bool {
	token := s.tokens[i]
	if i == 0 || !s.is(i, "<") && !bytes.HasPrefix(s.src[token.Start:], []byte("in")) {
		return false
	}
	isIndented := source.StartsLine(s.src, token.Start) && s.src[token.Start-1] != '\n'
	followsType := s.isWord(i-1) || s.is(i-1, ">", "]", ")", "}") || s.tokens[i-1].Is("string")
	beginsMember := s.is(i, "<") || s.is(i+1, "?", ":")
	return isIndented && followsType && beginsMember && isWithin(token, "interface_body", "object_type")
}

// isWithin looks at the nearest few ancestors.
func isWithin(n *node, kinds ...string) bool {
	for range 8 {
		if n == nil || n.Is(kinds...) {
			break
		}
		n = n.Parent
	}
	return n.Is(kinds...)
}
