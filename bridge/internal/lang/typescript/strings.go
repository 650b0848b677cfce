package typescript

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// stringLiteral records the parts of a string that lie between its substitutions.
func (r *reader) stringLiteral(n *node) {
	if n.Parent.Is("string") {
		return
	}
	start := n.Start
	for child := range n.Children() {
		if child.Is("template_substitution", "template_type") {
			r.addText(start, child.Start+len("${"), source.String)
			start = max(child.Start+len("${"), child.End-len("}"))
		}
	}
	r.addText(start, n.End, source.String)
	r.quotedName(n)
}

// quotedName records a string that the program will look up as a name, or as a part of one.
func (r *reader) quotedName(n *node) {
	content := n.Find("string_fragment")
	if content == nil {
		return
	}
	lookup, owner := r.lookupOf(n, content)
	if lookup == 0 {
		return
	}
	quoted := source.QuotedName{Span: content.Span, Lookup: lookup, OwnerAt: -1, Sets: r.setsQuoted(n)}
	owner, _ = r.withoutPrototype(unwrap(owner))
	if name := lastName(owner); name != nil {
		quoted.Owner, quoted.OwnerAt = r.text(name), nameStart(name)
	}
	r.file.QuotedNames = append(r.file.QuotedNames, quoted)
}

// byName are the functions whose second argument names a member of their first.
var byName = []string{"spyOn", "stub", "spy", "defineProperty", "hasOwn", "getOwnPropertyDescriptor"}

func (r *reader) lookupOf(n, content *node) (source.Lookup, *node) {
	switch {
	// x["on" + kind] and x[`on${kind}`]
	case n.Parent.Is("binary_expression") && n.Parent.IsField("index", "subscript_expression"):
		return partLookup(n.Previous == nil), nil
	case n.IsField("index", "subscript_expression") && n.Find("template_substitution") != nil:
		return partLookup(content.Previous.Is("`")), nil
	case n.IsField("index", "subscript_expression"):
		return source.AsKey, n.Parent.First
	case n.IsField("left", "binary_expression") && n.Next.Is("in"):
		return source.AsKey, n.Parent.Child("right")
	case n.Parent.Is("literal_type"):
		return r.pickedFrom(n.Parent)
	case n.Parent.Is("arguments") && r.callsOneOf(n.Parent, setters) && slices.Index(n.Parent.Items(), n) == 1,
		n.Parent.Is("arguments") && slices.Index(n.Parent.Items(), n) == 1 && slices.Contains(byName, r.text(lastName(n.Parent.Parent.First))):
		return source.AsMember, n.Parent.Item()
	}
	return 0, nil
}

func partLookup(isFirst bool) source.Lookup {
	if isFirst {
		return source.AsPrefix
	}
	return source.AsSuffix
}

// pickedFrom recognises the keys in Pick<T, "a" | "b"> and Omit<T, "a">, and returns T.
func (r *reader) pickedFrom(key *node) (source.Lookup, *node) {
	for key.Parent.Is("union_type") {
		key = key.Parent
	}
	arguments := key.Parent
	if !arguments.Is("type_arguments") || arguments.Item() == key {
		return 0, nil
	}
	if utility := r.text(arguments.Parent.First); utility != "Pick" && utility != "Omit" {
		return 0, nil
	}
	return source.AsKey, arguments.Item()
}
