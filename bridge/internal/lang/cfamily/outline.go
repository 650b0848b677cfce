package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// scope is what surrounds a node.
type scope struct {
	parent *source.Decl
	// inFunction is also true among parameters, where every declaration is a local too.
	inFunction bool
	// isInternal is true in a namespace with no name, which other files cannot see.
	isInternal bool
	// isSpecial is true in a special case of a template.
	isSpecial bool
}

func (r *reader) read(n *node, s scope) {
	switch n.Kind {
	case "identifier", "field_identifier", "type_identifier", "namespace_identifier":
		r.roles[n.Start] |= roleOfValue(n)
		if s.inFunction {
			r.roles[n.Start] |= source.InFunction
		}
	case "using_declaration":
		r.mark(lastName(n.Last()), source.Imported)
	case "namespace_definition":
		s = r.readNamespace(n, s)
	case "class_specifier", "struct_specifier", "union_specifier", "enum_specifier":
		s = r.readType(n, s)
	case "function_definition":
		s.parent = cmp.Or(r.readDefinition(n, s), s.parent)
	case "declaration", "field_declaration", "type_definition", "for_range_loop":
		r.readDeclarators(n, s)
	case "enumerator", "alias_declaration", "concept_definition", "namespace_alias_definition":
		r.readNamed(n, s)
	case "parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration":
		name, _ := declaredName(n.Child("declarator"))
		r.mark(name, source.Declares|source.Parameter)
	case "type_parameter_declaration", "optional_type_parameter_declaration", "variadic_type_parameter_declaration", "labeled_statement":
		r.mark(n.Item(), source.Declares)
	case "structured_binding_declarator":
		for _, name := range n.Items() {
			r.mark(name, source.Declares)
		}
	case "compound_statement", "parameter_list":
		s.inFunction = true
	}
	for child := range n.Children() {
		r.read(child, s)
	}
}

// mark accepts nil.
func (r *reader) mark(name *node, role source.Role) {
	if name != nil {
		r.roles[name.Start] |= role
	}
}

// add puts a declaration in the outline. The name may have qualifiers or type arguments.
func (r *reader) add(written, whole *node, kind source.Kind, s scope) *source.Decl {
	name := lastName(written)
	if name == nil || name.Start == name.End {
		return nil
	}
	d := &source.Decl{Name: name.Text(r.src), Kind: kind, At: name.Start, Secondary: s.isSpecial || hasTypeArguments(name)}
	r.setExtent(d, whole)
	d.SetParent(s.parent)
	d.Owner = strings.Trim(d.Owner+"."+r.qualifiersOf(written), ".")
	if s.inFunction {
		d.Rank = source.Local
	}
	d.Global = d.Rank == source.Named && !s.isInternal
	r.roles[name.Start] |= source.Declares
	r.file.Outline = append(r.file.Outline, d)
	return d
}

// setExtent takes in what stands around a declaration and belongs to it: "template <…>",
// the semicolon, and the macros on its first line that the grammar did not see.
func (r *reader) setExtent(d *source.Decl, n *node) {
	if body := n.Child("body"); body != nil {
		d.HeaderEnd = cmp.Or(n.Find("field_initializer_list"), body).Start
	}
	if n.Field == "type" && n.Parent.Is("declaration", "field_declaration", "type_definition") {
		n = n.Parent
	}
	head := n.Start
	for n.Parent.Is("template_declaration", "friend_declaration") || n.Parent.Is("linkage_specification") && n.Field == "body" {
		if n = n.Parent; !n.Is("template_declaration") {
			head = n.Start
		}
	}
	d.Span = n.Span
	if n.Next.Is(";") && n.Next.End > n.Next.Start {
		d.End = n.Next.End
	}
	d.Start, d.Head = r.beforeDecorations(d.Start, n), r.beforeDecorations(head, n)
	if d.Head > d.Start {
		d.Decorators = []string{"template"}
	}
}

// beforeDecorations goes back from an offset over the blanked tokens on its line.
func (r *reader) beforeDecorations(start int, n *node) int {
	from := source.LineStart(r.src, start)
	if start > n.Start {
		from = max(from, cmp.Or(n.Child("parameters"), n).End)
	} else if n.Previous != nil {
		from = max(from, n.Previous.End)
	}
	if before := r.code.in(source.Span{Start: from, End: start}); len(before) > 0 && looksLikeMacro(before[0].text) {
		return before[0].Start
	}
	return start
}

func (r *reader) readNamespace(n *node, s scope) scope {
	names := []*node{n.Child("name")}
	for last := 0; names[last].Is("nested_namespace_specifier"); last = len(names) - 1 {
		names = append(names[:last], names[last].Items()...)
		if len(names) == 0 {
			return s
		}
	}
	for _, name := range names {
		d := r.add(name, n, source.Namespace, s)
		if d == nil {
			s.isInternal = true
			return s
		}
		d.Secondary, d.Shared, d.Overload = true, len(names) > 1, "namespace"
		s.parent = d
	}
	return s
}

var typeKinds = map[string]source.Kind{
	"class_specifier": source.Class, "struct_specifier": source.Struct, "union_specifier": source.Struct, "enum_specifier": source.Enum,
}

// readType returns the scope of the members. Those of a type with no name belong to
// its typedef, or else to whatever is around it.
func (r *reader) readType(n *node, s scope) scope {
	name, isDefined := n.Child("name"), n.Child("body") != nil
	isAlone := n.Field != "type" || n.Parent.Is("declaration", "field_declaration") && n.Parent.Child("declarator") == nil
	if !isDefined && (!isAlone || n.Parent.Is("friend_declaration", "template_instantiation", "ERROR")) {
		return s
	}
	if name == nil && n.Parent.Is("type_definition") {
		name, _ = declaredName(n.Parent.Child("declarator"))
	}
	if r.isC {
		s.parent = outsideTypes(s.parent)
	}
	d := r.add(name, n, typeKinds[n.Kind], s)
	if d == nil {
		return r.scopeOfUnnamed(n, s)
	}
	d.Secondary, d.Overload = d.Secondary || !isDefined, typeOverload
	for _, base := range n.Find("base_class_clause").Items() {
		if name := lastName(base); name != nil {
			d.Bases = append(d.Bases, name.Start)
		}
	}
	return scope{parent: d, isInternal: s.isInternal, isSpecial: d.Secondary}
}

// scopeOfUnnamed gives the members of "struct { … } x" to x.
func (r *reader) scopeOfUnnamed(n *node, s scope) scope {
	variable, _ := declaredName(n.Parent.Child("declarator"))
	for _, d := range slices.Backward(r.file.Outline) {
		if variable != nil && d.At == variable.Start && !n.Is("enum_specifier") {
			d.Leaf, s.parent = false, d
		}
		if d.At < n.Start {
			break
		}
	}
	return s
}

// outsideTypes returns the nearest declaration that is no type: d, one around it, or nil.
func outsideTypes(d *source.Decl) *source.Decl {
	for d.IsType() {
		d = d.Parent
	}
	return d
}

func (r *reader) readNamed(n *node, s scope) {
	kind := source.Type
	if n.Is("enumerator") {
		kind = source.EnumMember
	}
	d := r.add(n.Child("name"), n, kind, s)
	switch {
	case d == nil:
	case kind == source.EnumMember:
		d.List = &source.List{Span: n.Parent.Span, Separator: ","}
		d.Positional, d.Leaf, d.Global = true, true, false
	default:
		r.describeAlias(d, n.Child("type").Child("type"))
	}
}

func (r *reader) describeAlias(d *source.Decl, original *node) {
	d.Overload, d.Leaf, d.NotVirtual = typeOverload, true, true
	name := lastName(cmp.Or(original.Child("name"), original))
	if original.Is("template_type", "qualified_identifier") {
		name = lastName(original)
	}
	switch {
	case name == nil:
	case name.Text(r.src) == d.Name && typeKinds[original.Kind] != "": // typedef struct T T;
		d.Secondary, d.Repeat = true, original.Child("body") != nil
	default:
		d.DefinedBy = name.Start
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: name.Start, Name: d.At})
	}
}
