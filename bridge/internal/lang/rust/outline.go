package rust

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var kinds = map[string]source.Kind{
	"function_item":           source.Function,
	"function_signature_item": source.Function,
	"struct_item":             source.Struct,
	"union_item":              source.Struct,
	"enum_item":               source.Enum,
	"enum_variant":            source.EnumMember,
	"field_declaration":       source.Field,
	"trait_item":              source.Interface,
	"type_item":               source.Type,
	"associated_type":         source.Type,
	"const_item":              source.Constant,
	"static_item":             source.Variable,
	"mod_item":                source.Namespace,
	"macro_definition":        source.Macro,
}

// declare adds what a node declares to the outline, and returns that. It may return nil.
func (r *reader) declare(n *node, parent *source.Decl, around source.Role) *source.Decl {
	name, kind := n.Child("name"), kinds[n.Kind]
	if n.Is("impl_item") {
		name, kind = cmp.Or(lastName(n.Child("type")), n.Child("type")), source.Extension
	}
	if kind == "" || name.Text(r.src) == "" {
		return nil
	}
	d := &source.Decl{Kind: kind, At: r.nameStart(name), Head: n.Start, Span: n.Span}
	d.Name = string(r.src[d.At:name.End])
	if body := n.Child("body"); body != nil && !body.Is("ordered_field_declaration_list") {
		d.HeaderEnd = body.Start
	}
	d.SetParent(parent)
	if around.Has(source.InFunction) {
		d.Rank = source.Local
	}
	r.readAttributes(d, n)
	r.describe(d, n)
	d.Overload = r.overloadOf(d)
	r.file.Outline = append(r.file.Outline, d)
	return d
}

// readAttributes takes in those above a declaration, which the grammar leaves beside it.
func (r *reader) readAttributes(d *source.Decl, n *node) {
	for above := n.Previous; isPreamble(above); above = above.Previous {
		if !above.Is("attribute_item") {
			continue
		}
		d.Start = above.Start
		d.Decorators = slices.Insert(d.Decorators, 0, above.Item().Item().Text(r.src))
		text := r.src[above.Start:above.End]
		has := func(word string) bool { return source.Words(text, word) != nil }
		d.Foreign = d.Foreign || has("no_mangle")
		d.Tagged = d.Tagged || has("derive") && slices.ContainsFunc(encodingDerives, has)
	}
}

func (r *reader) describe(d *source.Decl, n *node) {
	inForeignBlock := n.Parent.Parent.Is("foreign_mod_item")
	d.Foreign = d.Foreign || inForeignBlock && !slices.Contains(d.Decorators, "link_name")
	switch d.Kind {
	case source.Function:
		d.Callable, d.Abstract = true, d.HeaderEnd == 0 && d.Parent.Is(source.Interface)
		if d.Parent.IsType() {
			d.Kind = source.Method
		}
	case source.Field, source.EnumMember:
		d.List = &source.List{Span: n.Parent.Span, Separator: ","}
		d.Leaf = d.HeaderEnd == 0
		d.Positional = d.Parent.Is(source.Enum) && slices.Contains(d.Parent.Decorators, "repr")
	case source.Constant, source.Variable:
		d.Abstract = n.Child("value") == nil && d.Parent.Is(source.Interface)
	case source.Type:
		d.Abstract = n.Is("associated_type")
		if original := lastName(n.Child("type")); original != nil {
			d.DefinedBy = original.Start
			r.addAlias(original, n.Child("name"), false)
		}
	case source.Interface:
		d.Bases = namesOf(n.Child("bounds").Items()...)
	case source.Extension:
		d.Bases = namesOf(n.Child("trait"))
	case source.Namespace:
		if d.HeaderEnd == 0 {
			d.Kind = source.Module
		}
	case source.Macro:
		d.Callable, d.HeaderEnd = true, n.Child("name").End
	}
}

func namesOf(types ...*node) []int {
	var offsets []int
	for _, typ := range types {
		if name := lastName(typ); name != nil {
			offsets = append(offsets, name.Start)
		}
	}
	return offsets
}

// overloadOf keeps apart what may share a name: a field, a value, a type and a macro, and
// the members of blocks with different headers. What is left equal are variants under cfg.
func (r *reader) overloadOf(d *source.Decl) string {
	namespace := "value"
	switch {
	case d.Is(source.Field, source.Macro):
		namespace = string(d.Kind)
	case d.IsType(), d.Is(source.Module, source.Namespace):
		namespace = "type"
	}
	if !d.Parent.Is(source.Extension) {
		return namespace
	}
	header := r.src[d.Parent.Head:max(d.Parent.Head, d.Parent.HeaderEnd)]
	return namespace + " " + strings.Join(strings.Fields(string(header)), " ")
}
