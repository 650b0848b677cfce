package rust

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang/treesitter"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// grammar is nil in a build without cgo.
var grammar *treesitter.Grammar

type node = treesitter.Node

// reader turns a tree into facts.
type reader struct {
	src  []byte
	file *source.File
}

// withoutSafe blanks a keyword of Rust 1.82 that tree-sitter-rust 0.24 does not know.
var withoutSafe = strings.NewReplacer(" safe fn ", "      fn ", " safe static ", "      static ")

// Parse implements [lang.Language].
func (l Language) Parse(path string, src []byte) *source.File {
	tree, err := grammar.Parse(src)
	if err == nil && len(tree.Errors) > 0 && bytes.Contains(src, []byte("safe ")) {
		tree, err = grammar.Parse([]byte(withoutSafe.Replace(string(src))))
	}
	if err != nil {
		return l.Language.Parse(path, src)
	}
	r := &reader{src, &source.File{Parsed: true, Errors: tree.Errors}}
	r.read(tree.Root, nil, 0)
	r.file.Sort()
	r.findExamples()
	return r.file
}

// read takes the declaration around a node, and the roles that all names in it have.
func (r *reader) read(n *node, parent *source.Decl, around source.Role) {
	switch n.Kind {
	case "line_comment", "block_comment", "shebang":
		r.readComment(n)
		return
	case "string_literal", "raw_string_literal", "char_literal":
		r.file.Texts = append(r.file.Texts, source.Text{Span: n.Span, Kind: source.String})
		r.readHoles(n)
		return
	case "identifier", "type_identifier", "field_identifier", "shorthand_field_identifier":
		r.file.AddName(r.nameStart(n), around|r.roleOf(n))
		return
	case "default", "union", "gen": // Among tokens the grammar takes these names for keywords.
		if isAmongTokens(n) {
			r.file.AddName(n.Start, around|r.roleOfToken(n))
		}
		return
	case "lifetime", "label": // They are in a namespace of their own.
		r.file.AddName(n.Start+len("'"), source.Declares)
		return
	case "token_tree":
		if r.readItemsIn(n, parent, around) {
			return
		}
	case "macro_rule":
		r.file.AddRegion(n.Span, source.MacroBody)
	case "attribute_item", "inner_attribute_item":
		r.readCondition(n)
	case "use_declaration":
		around |= source.Imported
		r.readImport(n)
	case "use_as_clause":
		r.addAlias(n.Child("path"), n.Child("alias"), true)
	case "block", "closure_expression":
		around |= source.InFunction
	}
	if d := r.declare(n, parent, around); d != nil {
		parent = d
	}
	for child := range n.Children() {
		r.read(child, parent, around)
	}
}

// nameStart passes over the "r#" that lets a keyword be a name.
func (r *reader) nameStart(name *node) int {
	if bytes.HasPrefix(r.src[name.Start:name.End], []byte("r#")) {
		return name.Start + len("r#")
	}
	return name.Start
}

func (r *reader) readComment(n *node) {
	text := source.Text{Span: n.Span, Kind: source.Comment}
	text.End = n.Start + len(bytes.TrimRight(r.src[n.Start:n.End], "\r\n"))
	if n.Is("shebang") || n.Child("inner") != nil {
		text.Kind = source.Pragma
	}
	r.file.Texts = append(r.file.Texts, text)
}

// readCondition marks the code that a cfg attribute applies to.
func (r *reader) readCondition(attribute *node) {
	if attribute.Item().Item().Text(r.src) != "cfg" {
		return
	}
	target := attribute.Parent
	if attribute.Is("attribute_item") && !target.Is("match_arm", "field_initializer", "shorthand_field_initializer") {
		for target = attribute; target.Next != nil && isPreamble(target); {
			target = target.Next
		}
	}
	r.file.AddRegion(target.Span, source.Conditional)
}

func isPreamble(n *node) bool { return n.Is("attribute_item", "line_comment", "block_comment") }

func (r *reader) readImport(n *node) {
	argument := n.Child("argument")
	r.file.Imports = append(r.file.Imports, source.Import{
		Span: n.Span, Module: cmp.Or(argument.Child("path"), argument).Text(r.src), Static: true,
		Everything: bytes.IndexByte(r.src[n.Start:n.End], '*') >= 0,
	})
}

func (r *reader) addAlias(original, alias *node, isImported bool) {
	if original = lastName(original); original != nil && alias != nil && alias.Text(r.src) != "_" {
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: r.nameStart(original), Name: r.nameStart(alias), Imported: isImported})
	}
}

// lastName returns the C of "&a::b::C<T>", or nil for a type with no name, such as a tuple.
func lastName(n *node) *node {
	switch {
	case n.Is("generic_type", "reference_type", "higher_ranked_trait_bound"):
		return lastName(n.Child("type"))
	case n.Is("dynamic_type"):
		return lastName(n.Child("trait"))
	case n.Is("scoped_identifier", "scoped_type_identifier"):
		return n.Child("name")
	case n.Is("identifier", "type_identifier"):
		return n
	}
	return nil
}
