package java

import (
	"cmp"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var kinds = map[string]source.Kind{
	"class_declaration":                   source.Class,
	"record_declaration":                  source.Class,
	"interface_declaration":               source.Interface,
	"annotation_type_declaration":         source.Interface,
	"enum_declaration":                    source.Enum,
	"enum_constant":                       source.EnumMember,
	"method_declaration":                  source.Method,
	"annotation_type_element_declaration": source.Method,
	"constructor_declaration":             source.Constructor,
	"compact_constructor_declaration":     source.Constructor,
}

// declare adds what a node declares to the outline, and returns that. It may return nil.
func (r *reader) declare(n *node, parent *source.Decl, around source.Role) *source.Decl {
	var d *source.Decl
	switch {
	case kinds[n.Kind] != "":
		d = r.named(n.Child("name"), n, kinds[n.Kind])
	case n.Is("variable_declarator") && n.Parent.Is("field_declaration", "constant_declaration"):
		d = r.named(n.Child("name"), n.Parent, source.Field)
	case n.Is("formal_parameter") && n.Parent.Parent.Is("record_declaration"):
		d = r.named(n.Child("name"), n, source.Field)
	case n.Is("class_body") && n.Parent.Is("object_creation_expression", "enum_constant"):
		d = r.anonymous(n)
	}
	if d == nil {
		return nil
	}
	d.SetParent(parent)
	d.PackageOnly = d.PackageOnly && parent.Is(source.Class)
	if around.Has(source.InFunction) {
		d.Rank = source.Local
	}
	switch d.Kind {
	case source.Method, source.Constructor:
		r.describeMethod(d, n)
	case source.Field:
		describeField(d, n)
	case source.EnumMember:
		d.Positional, d.NotVirtual, d.Leaf = true, true, n.Child("body") == nil
		d.List = &source.List{Span: n.Parent.Span, Separator: ",", Terminator: ";"}
	default:
		d.Bases = append(d.Bases, basesOf(n)...)
	}
	r.file.Outline = append(r.file.Outline, d)
	return d
}

// named returns nil if a syntax error has left the declaration with no name.
func (r *reader) named(name, whole *node, kind source.Kind) *source.Decl {
	if name.Text(r.src) == "" {
		return nil
	}
	d := &source.Decl{Name: name.Text(r.src), Kind: kind, At: name.Start, Head: whole.Start, Span: whole.Span}
	if body := whole.Child("body"); body != nil {
		d.HeaderEnd = body.Start
	}
	modifiers := whole.Find("modifiers")
	d.Static = modifiers.Find("static") != nil
	d.Abstract = modifiers.Find("abstract") != nil
	d.FileOnly = modifiers.Find("private") != nil
	d.PackageOnly = modifiers.Find("public", "protected") == nil
	d.Foreign = modifiers.Find("native") != nil
	for _, annotation := range modifiers.Items() {
		d.Decorators = append(d.Decorators, annotation.Child("name").Text(r.src))
		// Those after a keyword are part of the signature.
		if annotation.Start == d.Head {
			d.Head = nextCode(annotation).Start
		}
	}
	return d
}

// nextCode returns the node after a modifier, which is not a comment.
func nextCode(modifier *node) *node {
	next := modifier
	for next == modifier || next.Is("line_comment", "block_comment") {
		next = cmp.Or(next.Next, next.Parent.Next, next.Parent)
	}
	return next
}

// anonymous describes the class of "new Base() { … }", or of an enum's constant.
func (r *reader) anonymous(body *node) *source.Decl {
	base := lastName(body.Parent.Child("type"))
	if body.Parent.Is("enum_constant") {
		base = body.Parent.Parent.Parent.Child("name")
	}
	if base == nil {
		return nil
	}
	return &source.Decl{
		Name: "new " + base.Text(r.src), Kind: source.Class, Rank: source.Local, Bases: []int{base.Start},
		Span: body.Parent.Span, Head: body.Parent.Start, At: body.Start, HeaderEnd: body.Start, Shared: true,
	}
}

// lastName returns the C of "a.b.C<T>", or nil for a primitive type.
func lastName(typ *node) *node {
	switch {
	case typ.Is("generic_type"):
		return lastName(typ.Item())
	case typ.Is("scoped_type_identifier", "annotated_type"):
		return lastName(typ.Last())
	case typ.Is("type_identifier"):
		return typ
	}
	return nil
}

func basesOf(declaration *node) []int {
	types := declaration.Find("superclass").Items()
	types = append(types, declaration.Find("super_interfaces", "extends_interfaces").Find("type_list").Items()...)
	var bases []int
	for _, typ := range types {
		if name := lastName(typ); name != nil {
			bases = append(bases, name.Start)
		}
	}
	return bases
}

func describeField(d *source.Decl, n *node) {
	d.Leaf, d.NotVirtual = true, true
	if n.Is("formal_parameter") {
		// A record's component is also its accessor, which may implement a method.
		d.Overload, d.NotVirtual, d.Shared = noParameters, false, true
		d.HasAccessor, d.PackageOnly = true, false
		return
	}
	d.Shared = n.Parent.Child("declarator") != n.Parent.Last()
}

// separateLookalikes tells f(a.T) from f(b.T), whose overloads are written alike.
func separateLookalikes(outline source.Outline) {
	type signature struct {
		parent         *source.Decl
		name, overload string
	}
	seen := map[signature]bool{}
	for _, d := range outline {
		if key := (signature{d.Parent, d.Name, d.Overload}); d.Callable {
			d.Distinct, seen[key] = seen[key], true
		}
	}
}

// objectMethods are those that every class inherits, and that libraries call.
var objectMethods = []string{"toString()", "hashCode()", "equals(Object)", "clone()", "finalize()"}

func (r *reader) describeMethod(d *source.Decl, n *node) {
	d.Callable, d.Overload = true, r.overloadOf(n)
	d.Constructs, d.Namesake = d.Is(source.Constructor), d.Is(source.Constructor)
	d.Abstract = d.HeaderEnd == 0 && !d.Foreign
	d.NotVirtual = d.Static || d.FileOnly
	d.Automatic = n.Is("annotation_type_element_declaration")
	d.MarkedOverride = slices.Contains(d.Decorators, "Override")
	d.Implicit = !d.Static && slices.Contains(objectMethods, d.Name+d.Overload)
}
