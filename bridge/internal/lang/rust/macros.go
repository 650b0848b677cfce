package rust

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// To the grammar, what a macro is given is only tokens in brackets. This file makes what it can of them.

func isAmongTokens(n *node) bool {
	return n.Parent.Is("token_tree", "token_repetition", "token_tree_pattern", "token_repetition_pattern")
}

// readItemsIn reads the braces of a macro such as cfg_if! as declarations, if they are that.
func (r *reader) readItemsIn(tokens *node, parent *source.Decl, around source.Role) bool {
	if r.src[tokens.Start] != '{' || !r.holdsItems(tokens) {
		return false
	}
	inside := tokens.Start + 1
	tree, err := grammar.Parse(r.src[inside:max(inside, tokens.End-1)])
	if err != nil || len(tree.Errors) > 0 {
		return false
	}
	tree.Root.Shift(inside)
	r.read(tree.Root, parent, around)
	return true
}

// holdsItems spares most tokens a second parse. Those in a macro's own rules declare nothing yet.
func (r *reader) holdsItems(tokens *node) bool {
	outer := tokens
	for outer.Is("token_tree") {
		before := outer.Previous
		if before.Is("identifier", ">") && r.tokenText(before) != "else" && outer.Parent.Is("token_tree") {
			return false // It is the body of something that was not understood.
		}
		outer = outer.Parent
	}
	isItem := outer.Is("macro_invocation") && outer.Parent.Is("source_file", "declaration_list")
	return isItem && tokens.Find("fn", "struct", "enum", "trait", "impl", "mod", "use", "const", "static", "type") != nil
}

// roleOfToken goes by the tokens on each side of a name.
func (r *reader) roleOfToken(n *node) source.Role {
	before, after := r.tokenText(n.Previous), r.tokenText(r.pastTypeArguments(n.Next))
	var role source.Role
	if before == "." || before == "::" {
		role |= source.Member
		if n.Previous.Previous.Is("identifier") {
			role |= source.OnName
		}
	}
	switch {
	case before == "'":
		return source.Declares
	case (after == "(" || after == "!") && before != "fn":
		role |= source.Call
	case after == "=" && before == ".", after == "+=", after == "-=":
		role |= source.Sets
	case r.isInStructBraces(n) && isItemStart(before) && (after == "," || after == "}"):
		role |= source.Shorthand
	case r.isInStructBraces(n) && isItemStart(before) && after == ":":
		role |= source.Key
	}
	return role
}

// pastTypeArguments returns the token after "::<…>" if that begins at a token, or else that token.
func (r *reader) pastTypeArguments(token *node) *node {
	if r.tokenText(token) != "::" || r.tokenText(token.Next) != "<" {
		return token
	}
	depth := 0
	for n := token.Next; n != nil; n = n.Next {
		if text := r.tokenText(n); strings.Trim(text, "<>") == "" {
			depth += strings.Count(text, "<") - strings.Count(text, ">")
		}
		if depth <= 0 {
			return n.Next
		}
	}
	return token
}

func isItemStart(before string) bool {
	return slices.Contains([]string{"{", ",", "ref", "mut"}, before)
}

// tokenText gives only the opening bracket of a group. It returns "" for nil.
func (r *reader) tokenText(n *node) string {
	if n.Is("token_tree") {
		return n.First.Kind
	}
	return n.Text(r.src)
}

// isInStructBraces recognises "Name { … }". That may also be a condition and its block.
func (r *reader) isInStructBraces(n *node) bool {
	first, _ := utf8.DecodeRuneInString(n.Parent.Previous.Text(r.src))
	return n.Parent.First.Is("{") && unicode.IsUpper(first)
}

// readHoles finds the names in "{name}", "{name:?}" and "{:name$}", in a string that a macro gets.
func (r *reader) readHoles(literal *node) {
	if !isAmongTokens(literal) {
		return
	}
	add := func(at int, next string) {
		end := at
		for end < literal.End && source.IsNameByte(r.src[end]) && r.src[end] != '$' {
			end++
		}
		if end > at && end < literal.End && strings.IndexByte(next, r.src[end]) >= 0 {
			hole := source.QuotedName{Span: source.Span{Start: at, End: end}, Lookup: source.AsHole, OwnerAt: -1}
			r.file.QuotedNames = append(r.file.QuotedNames, hole)
		}
	}
	inHole := false
	for at := literal.Start; at < literal.End-1; at++ {
		switch c := r.src[at]; {
		case c == '{' && r.src[at+1] == '{':
			at++
		case c == '{':
			inHole = true
			add(at+1, ":}")
		case c == '}':
			inHole = false
		case inHole && !source.IsNameByte(c):
			add(at+1, "$")
		}
	}
}
