package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// stringLiteral records the parts of a string that lie between its interpolations.
func (r *reader) stringLiteral(n *node) {
	kind := source.String
	if isDocstring(n) {
		kind = source.Docstring
	}
	start := n.Start
	for _, code := range interpolated(n) {
		r.file.Texts = append(r.file.Texts, source.Text{Span: source.Span{Start: start, End: code.Start}, Kind: kind})
		start = code.End
	}
	r.file.Texts = append(r.file.Texts, source.Text{Span: source.Span{Start: start, End: n.End}, Kind: kind})
	r.quotedName(n)
}

// interpolated returns the code in an f-string, that of its format specifications included.
func interpolated(n *node) []*node {
	var code []*node
	for child := range n.Children() {
		if child.Field == "expression" || child.Is("comment") {
			code = append(code, child)
		} else if child.Is("interpolation", "format_specifier", "format_expression") {
			code = append(code, interpolated(child)...)
		}
	}
	return code
}

// isDocstring recognises a string that is a statement of its own.
func isDocstring(n *node) bool {
	if n.Is("string") && n.Parent.Is("concatenated_string") {
		n = n.Parent
	}
	return n.Is("string", "concatenated_string") && n.Parent.Is("expression_statement")
}

// byName are the functions whose second argument names a member of their first.
var byName = []string{"getattr", "setattr", "hasattr", "delattr", "patch.object"}

// selfNaming are the functions that make a type, and take its name first.
var selfNaming = strings.Fields("TypeVar TypeVarTuple ParamSpec NewType TypeAliasType NamedTuple namedtuple TypedDict Enum IntEnum StrEnum Flag")

// keyMethods are those of a mapping whose first argument is a key.
var keyMethods = []string{"get", "pop", "setdefault"}

// quotedName records a string that the program will look up as a name, or as a part of one.
func (r *reader) quotedName(n *node) {
	content := n.Find("string_content")
	if content == nil {
		return
	}
	quoted := source.QuotedName{Span: content.Span, OwnerAt: -1}
	var owner *node
	quoted.Lookup, owner = r.lookupOf(n)
	if name := lastName(owner); name != nil {
		quoted.Owner, quoted.OwnerAt = r.text(name), name.Start
	}
	if quoted.Lookup == 0 && r.file.Reflects {
		quoted.Lookup, quoted.Span = r.partOfName(n, content)
	}
	if quoted.Lookup != 0 {
		quoted.Sets = r.setsQuoted(n)
		r.file.QuotedNames = append(r.file.QuotedNames, quoted)
	}
}

// lookupOf returns how a whole string is used, and the object that it is looked up in.
func (r *reader) lookupOf(n *node) (source.Lookup, *node) {
	if lookup := r.pytestLookup(n); lookup != 0 {
		return lookup, nil
	}
	switch {
	case n.Find("interpolation") != nil:
	case n.Parent.Is("argument_list") && n.Parent.Parent.Is("call"):
		return r.argumentLookup(n, n.Parent.Parent.First)
	case n.IsField("value", "keyword_argument") && r.text(n.Parent.First) == "bound":
		return source.AsType, nil
	case n.IsField("subscript", "subscript") && r.namespaceOwner(n.Parent.First) != nil:
		return source.AsMember, r.namespaceOwner(n.Parent.First)
	case n.IsField("subscript", "subscript"):
		return source.AsKey, n.Parent.First
	case n.IsField("key", "pair"):
		return source.AsKey, nil
	case n.Parent.Is("comparison_operator") && n.Next.Is("in", "not in"):
		return source.AsKey, n.Next.Next
	case source.WordAt(r.src, statementOf(n).Start) == "__all__":
		return source.AsExport, nil
	}
	return 0, nil
}

func (r *reader) argumentLookup(n, function *node) (source.Lookup, *node) {
	first, name := n.Parent.Item(), r.text(lastName(function))
	switch {
	case r.hookedObject(n, function) != nil:
		return source.AsMember, r.hookedObject(n, function)
	case n == first && name == "cast":
		return source.AsType, nil
	case n == first && slices.Contains(selfNaming, name) && r.isAssignedTo(function.Parent, r.text(n.Find("string_content"))):
		return source.AsOwnName, nil
	case n == first && function.Is("attribute") && slices.Contains(keyMethods, name):
		return source.AsKey, function.First
	case n.Previous.Previous == first && slices.ContainsFunc(byName, func(end string) bool { return strings.HasSuffix("."+r.text(function), "."+end) }):
		return source.AsMember, first
	case source.WordAt(r.src, statementOf(n).Start) == "__all__":
		return source.AsExport, nil
	}
	return 0, nil
}

func (r *reader) isAssignedTo(value *node, name string) bool {
	return value.IsField("right", "assignment") && r.text(value.Parent.First) == name
}

// partOfName recognises the fixed part of a name that is put together: "visit_" + kind,
// f"visit_{kind}", "visit_%s" % kind or "visit_{}".format(kind), and likewise an ending.
func (r *reader) partOfName(n, content *node) (source.Lookup, source.Span) {
	text := r.text(content)
	span := content.Span
	for _, hole := range []string{"%s", "{}", "{0}"} {
		if prefix, ok := strings.CutSuffix(text, hole); ok && isIdentifier(prefix) {
			return source.AsPrefix, source.Span{Start: span.Start, End: span.End - len(hole)}
		}
		if suffix, ok := strings.CutPrefix(text, hole); ok && isIdentifier(suffix) {
			return source.AsSuffix, source.Span{Start: span.Start + len(hole), End: span.End}
		}
	}
	switch {
	case !isIdentifier(text):
	case n.Next.Is("+") || content.Next.Is("interpolation") && content.Previous.Is("string_start"):
		return source.AsPrefix, span
	case n.Previous.Is("+") || content.Previous.Is("interpolation"):
		return source.AsSuffix, span
	}
	return 0, span
}

func isIdentifier(text string) bool { return text != "" && source.WordAt([]byte(text), 0) == text }
