package typescript

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var _ lang.Typed = Language{}

// TypeInHover reads "const x: T", "(property) Box<T>.x?: T" and "(method) Box.get(): T".
func (Language) TypeInHover(hover, name string) string {
	var overloads []string
	for _, entry := range generic.HoverEntries(hover) {
		if found := typeInEntry(entry, name); found != "" {
			overloads = append(overloads, found)
		}
	}
	if len(overloads) > 1 {
		return "(" + strings.Join(overloads, ") & (") + ")"
	}
	return strings.Join(overloads, "")
}

// notValues begin the entries of a hover that are about no value.
var notValues = strings.Fields("class interface type enum namespace module import export")

func typeInEntry(entry, name string) string {
	label, code := generic.CutHoverLabel(entry)
	if overloads := generic.IndexOutside(code, " (+"); overloads >= 0 {
		code = code[:overloads]
	}
	keyword, _, hasMore := strings.Cut(code, " ")
	switch {
	case label == "enum member":
		return keyword
	case code == "any":
		return code
	case hasMore && slices.Contains(notValues, keyword):
		return ""
	}
	rest := strings.TrimPrefix(afterName(code, name), "?")
	if valueType, isValue := strings.CutPrefix(rest, ": "); isValue {
		return valueType
	}
	if result := generic.IndexOutside(rest, ": "); result >= 0 {
		return rest[:result] + " => " + rest[result+len(": "):]
	}
	return ""
}

// afterName returns what follows the declared name, which may come after that of its owner.
func afterName(code, name string) string {
	var marks []string
	for _, after := range []string{":", "?", "(", "<"} {
		marks = append(marks, " "+name+after, "."+name+after)
	}
	if i := generic.IndexOutside(" "+code, marks...); i >= 0 {
		return code[i+len(name):]
	}
	if i := generic.IndexOutside(code, ": "); i >= 0 { // The name is quoted, or is an alias.
		return code[i:]
	}
	return ""
}

// IsValue implements [lang.Typed].
func (Language) IsValue(d *source.Decl) bool {
	return d.Is(source.Variable, source.Constant, source.Field, source.Property, source.EnumMember)
}

// StatesType looks for an annotation.
func (Language) StatesType(file *source.File, src []byte, d *source.Decl) bool {
	after := bytes.TrimLeft(src[file.NextCode(src, d.At+len(d.Name)):], "?!")
	if bytes.HasPrefix(after, []byte("(")) { // an accessor
		return strings.Contains(file.Signature(src, d), ":")
	}
	return d.Is(source.EnumMember) || bytes.HasPrefix(after, []byte(":")) && !file.RoleAt(d.At).Has(source.Key)
}

var (
	expressions = strings.Fields(`call_expression new_expression subscript_expression await_expression binary_expression
		unary_expression ternary_expression parenthesized_expression as_expression satisfies_expression non_null_expression
		array object string template_string regex number true false null this`)
	// expressionParts hold the brackets and quotes of an expression around them.
	expressionParts = strings.Fields("arguments string_fragment escape_sequence regex_pattern")
)

// ExpressionAt implements [lang.Typed].
func (Language) ExpressionAt(file string, src []byte, offset int) (source.Span, bool) {
	tree, err := parse(file, src)
	if err != nil {
		return source.Span{}, false
	}
	n := tree.Root.Innermost(offset)
	for n != nil && (!n.Named || n.Is(expressionParts...)) {
		n = n.Parent
	}
	if n.IsField("arguments", "call_expression") { // a tagged template
		n = n.Parent
	}
	if n.Is("parenthesized_expression") { // The brackets may be those of an "if", which must stay.
		n = n.Item()
	} else if !n.Is(expressions...) {
		n = nil
	}
	if n == nil || n.Parent.Is("literal_type") || n.Field == "key" || n.Field == "name" || n.Field == "source" {
		return source.Span{}, false
	}
	return n.Span, true
}

// declarationOf parses one declaration by itself. Its offsets count from the declaration's head.
func declarationOf(file string, src []byte, d *source.Decl) *node {
	tree, err := parse(scriptPath(file), src[d.Head:d.End])
	if err != nil {
		return nil
	}
	n := tree.Root.Innermost(d.At - d.Head).Parent
	switch {
	case n.Is("variable_declarator"), n.Is("export_statement"):
		return unwrap(n.Child("value"))
	case n.Is("member_expression"): // exports.A = class {}
		return unwrap(n.Parent.Child("right"))
	}
	return n
}

// Shape leaves out what a class implements, which gives it nothing.
func (Language) Shape(file string, src []byte, d *source.Decl) lang.Shape {
	if !d.Is(source.Class, source.Interface, source.Type) {
		return lang.Shape{}
	}
	n := declarationOf(file, src, d)
	if !n.Is("class", "class_declaration", "abstract_class_declaration", "interface_declaration", "type_alias_declaration") {
		return lang.Shape{Computed: []source.Span{{Start: d.At, End: d.At + len(d.Name)}}}
	}
	s := shaper{start: d.Head}
	if n.Is("type_alias_declaration") {
		s.add(n.Child("value"), lang.Equals)
	}
	for _, base := range slices.Concat(n.Find("class_heritage").Find("extends_clause").Items(), n.Find("extends_type_clause").Items()) {
		if !base.Is("type_arguments") {
			s.add(base, lang.Inherits)
		}
	}
	s.addUnnamed(n.Child("body"))
	return s.Shape
}

type shaper struct {
	lang.Shape
	start int
}

func (s *shaper) span(n *node) source.Span {
	return source.Span{Start: s.start + n.Start, End: s.start + n.End}
}

func (s *shaper) add(n *node, relation lang.Relation) {
	for n.Is("parenthesized_type", "parenthesized_expression") {
		n = n.Item()
	}
	switch {
	case n == nil, n.Is("function_type", "constructor_type"):
	case n.Is("object_type") && n.Find("index_signature").Find("mapped_type_clause") == nil:
		s.addUnnamed(n) // The outline has the others.
	case n.Is("intersection_type"):
		for _, part := range n.Items() {
			s.add(part, lang.Inherits)
		}
	case n.Is("union_type"):
		s.addAlternatives(n)
	case lastName(n) != nil:
		base := lang.Base{At: s.start + lastName(n).Start, Relation: relation}
		if arguments := n.Child("type_arguments"); arguments != nil {
			base.Arguments = s.span(arguments)
		}
		s.Bases = append(s.Bases, base)
	default:
		s.Computed = append(s.Computed, s.span(n))
	}
}

func (s *shaper) addUnnamed(body *node) {
	for member := range body.Children() {
		if member.Is("call_signature", "construct_signature", "index_signature") {
			s.Unnamed = append(s.Unnamed, s.span(member))
		}
	}
}

func (s *shaper) addAlternatives(union *node) {
	for _, part := range union.Items() {
		if part.Is("union_type") {
			s.addAlternatives(part)
		} else {
			s.Alternatives = append(s.Alternatives, s.span(part))
		}
	}
}

// IsPrivate implements [lang.Typed].
func (Language) IsPrivate(src []byte, d *source.Decl) bool {
	return d.Private || d.Head < d.At && source.Words(src[d.Head:d.At], "private") != nil
}
