package typescript

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// scope is where a node stands.
type scope struct {
	// parent is the innermost declaration around it, or nil.
	parent *source.Decl
	// class is the class that "this" stands for, or nil.
	class *source.Decl
	// local is true inside a function or a block.
	local bool
}

var (
	functionValues = []string{"arrow_function", "function_expression", "generator_function"}
	// statementKinds gives the kind that each declaring statement has.
	statementKinds = map[string]source.Kind{
		"function_declaration": source.Function, "generator_function_declaration": source.Function, "function_signature": source.Function,
		"class_declaration": source.Class, "abstract_class_declaration": source.Class,
		"interface_declaration": source.Interface, "type_alias_declaration": source.Type, "enum_declaration": source.Enum,
		"internal_module": source.Namespace, "module": source.Namespace,
	}
)

// declare adds what a node declares, if anything, and returns the scope inside it.
func (r *reader) declare(n *node, in scope) scope {
	var d *source.Decl
	switch n.Kind {
	case "variable_declarator":
		d = r.variable(n, in)
	case "function_expression", "generator_function", "arrow_function", "class":
		d = r.literal(n, in)
	case "method_definition", "method_signature", "abstract_method_signature",
		"public_field_definition", "property_signature":
		d = r.member(n, in)
	case "pair":
		d = r.pair(n, in)
	case "enum_body":
		r.enumMembers(n, in)
	case "required_parameter", "optional_parameter":
		r.parameterProperty(n, in)
	case "assignment_expression":
		d = r.assignment(n, in)
	case "call_expression":
		d = r.owners[n]
	default:
		if kind, ok := statementKinds[n.Kind]; ok {
			d = r.statement(n, kind, in)
		}
	}
	if d != nil {
		in.parent = d
	}
	if n.Is("class_body") {
		in.class = r.owners[n]
	}
	in.local = in.local || opensLocalScope(n)
	return in
}

func opensLocalScope(n *node) bool {
	if n.Kind == "statement_block" {
		return !n.Parent.Is("internal_module", "module", "ambient_declaration")
	}
	return n.Is("arrow_function", "formal_parameters", "for_statement", "for_in_statement", "switch_body", "catch_clause")
}

func (r *reader) add(name *node, kind source.Kind, whole *node, in scope) *source.Decl {
	d := &source.Decl{Name: string(r.src[nameStart(name):name.End]), Kind: kind, At: nameStart(name), Head: whole.Start}
	d.Span = source.Span{Start: whole.Start, End: whole.CodeEnd()}
	if in.local {
		d.Rank = source.Local
	}
	d.Private = name.Is("private_property_identifier")
	// Without it, the next statement would be the body.
	d.Shared = whole.Parent.Is("if_statement", "else_clause", "for_statement", "for_in_statement", "while_statement", "do_statement", "labeled_statement")
	d.SetParent(in.parent)
	r.file.Outline = append(r.file.Outline, d)
	return d
}

// wholeStatement includes the "export" and "declare" before a declaration.
func wholeStatement(n *node) *node {
	for n.Parent.Is("export_statement", "ambient_declaration", "expression_statement") {
		n = n.Parent
	}
	return n
}

func (r *reader) statement(n *node, kind source.Kind, in scope) *source.Decl {
	name := lastName(n.Child("name"))
	if name == nil { // as in `declare module "x"`, whose declarations count as top-level ones
		return nil
	}
	whole := wholeStatement(n)
	d := r.add(name, kind, whole, in)
	d.Callable = kind == source.Function
	d.Structural = kind == source.Interface || kind == source.Type
	d.Keyed = true
	d.Abstract = n.Is("abstract_class_declaration")
	if path := n.Child("name"); path.Is("nested_identifier") {
		d.Owner = strings.TrimPrefix(d.Owner+"."+r.text(path.First), ".")
	}
	r.readDecorators(d, whole.First)
	r.readBody(d, n)
	if kind == source.Type {
		r.readValue(d, n.Child("value"))
	}
	return d
}

// readBody notes the body and the bases of a function, a class or the like.
func (r *reader) readBody(d *source.Decl, n *node) {
	d.Acts = d.Acts || acts(n)
	if body := n.Child("body"); body.Is("statement_block", "class_body", "interface_body", "enum_body") {
		d.HeaderEnd = body.Start
		r.owners[body] = d
	}
	r.readBases(d, n.Find("class_heritage", "extends_type_clause"))
}

// readBases takes the arguments of a mixin such as Timed(Base) as well.
func (r *reader) readBases(d *source.Decl, list *node) {
	for _, item := range list.Items() {
		item = unwrap(item)
		if item.Is("extends_clause", "implements_clause") {
			r.readBases(d, item)
		} else if item.Is("call_expression") {
			r.readBases(d, item.Child("arguments"))
		} else if name := lastName(item); name != nil {
			d.Bases = append(d.Bases, name.Start)
		}
	}
}

// readDecorators reads the decorators that a declaration starts with.
func (r *reader) readDecorators(d *source.Decl, first *node) {
	for n := first; n.Is("decorator", "comment") && n.Next != nil; n = n.Next {
		d.Head = n.Next.Start
		function := n.Item()
		if function.Is("call_expression") {
			function = function.First
		}
		if function != nil {
			d.Decorators = append(d.Decorators, r.text(function))
		}
	}
}

// readValue lets a declaration stand for the function, class or object that it is given.
func (r *reader) readValue(d *source.Decl, value *node) {
	value = unwrap(value)
	d.Acts = d.Acts || acts(value)
	switch {
	case value.Is(functionValues...):
		d.Callable = true
		r.owners[value] = d
		r.readBody(d, value)
	case value.Is("class"):
		d.Kind = source.Class
		r.owners[value] = d
		r.readBody(d, value)
	case value.Is("object", "object_type"):
		r.owners[value] = d
		if value.Is("object_type") && d.HeaderEnd == 0 {
			d.HeaderEnd = value.Start
		}
	case value.Is("intersection_type", "union_type"):
		for _, part := range value.Items() {
			if part = unwrap(part); part.Is("object_type", "intersection_type", "union_type") {
				r.readValue(d, part)
			}
		}
		d.HeaderEnd = 0
	case lastName(value) != nil:
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: lastName(value).Start, Name: d.At})
	}
}

func (r *reader) variable(n *node, in scope) *source.Decl {
	name, value := n.Child("name"), unwrap(n.Child("value"))
	if !name.Is("identifier") || r.isRequire(value) {
		return nil
	}
	if in.local && !value.Is("class") && !value.Is(functionValues...) && !holdsFunctions(value) {
		return nil
	}
	d := r.addDeclarator(name, n, in)
	r.readValue(d, value)
	return d
}

// holdsFunctions reports an object literal with a method.
func holdsFunctions(value *node) bool {
	return value.Is("object") && slices.ContainsFunc(value.Items(), func(member *node) bool {
		return member.Is("method_definition") || unwrap(member.Child("value")).Is(functionValues...)
	})
}

// addDeclarator gives a variable its whole statement, unless that declares others too.
func (r *reader) addDeclarator(name, declarator *node, in scope) *source.Decl {
	first := declarator.Parent.Find("variable_declarator")
	if first != declarator || declarator.Parent.Find(",") != nil {
		d := r.add(name, source.Variable, declarator, in)
		d.Shared = true
		return d
	}
	return r.add(name, source.Variable, wholeStatement(declarator.Parent), in)
}

// destructured declares a top-level name in a pattern.
func (r *reader) destructured(name *node, role source.Role, in scope) {
	pattern := outermostPattern(name)
	if pattern == name || !pattern.IsField("name", "variable_declarator") {
		return
	}
	d := r.addDeclarator(name, pattern.Parent, in)
	d.Shared, d.Leaf = true, true
	if role.Has(source.Shorthand) { // "const {f} = lib" only passes a name along.
		d.Rank = max(d.Rank, source.Incidental)
	}
}

// literal declares a function or a class that is an expression, if it has a name
// or is the default export, and no variable or member stands for it.
func (r *reader) literal(n *node, in scope) *source.Decl {
	if owner := r.owners[n]; owner != nil {
		return owner
	}
	name, whole := n.Child("name"), n
	switch {
	case isDefaultExport(n):
		whole = n.Parent
		if name == nil {
			name = whole.Find("default")
		}
	case r.isModuleValue(n):
		whole = wholeStatement(n.Parent)
	default:
		in.local = true
	}
	if name == nil {
		return nil
	}
	d := r.add(name, source.Function, whole, in)
	d.Shared = d.Shared || whole == n
	r.readDecorators(d, whole.First)
	r.readValue(d, n)
	return d
}

// testFunctions take a title and a function. So do their members, such as it.only.
var testFunctions = []string{"describe", "it", "test", "suite", "context", "bench", "xit", "xdescribe", "fit", "fdescribe"}

// test declares a call such as it("adds up", () => {}) under its title.
func (r *reader) test(call *node, in scope) {
	title := call.Child("arguments").Item()
	if !title.Is("string", "template_string") || title.End-title.Start < len(`""`) {
		return
	}
	function := call.First
	for function.Is("member_expression", "call_expression") {
		function = function.First
	}
	hasBody := call.Child("arguments").Find(functionValues...) != nil
	if !hasBody || !function.Is("identifier") || !slices.Contains(testFunctions, r.text(function)) {
		return
	}
	d := r.add(title, source.Test, wholeStatement(call), in)
	d.Name = strings.Join(strings.Fields(d.Name), " ")
	d.Rank, d.Owner, d.HeaderEnd = source.Local, "", title.End
	r.owners[call] = d
}
