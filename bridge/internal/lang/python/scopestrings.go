package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file finds the uses that stand in strings: types, and the entries of __all__.

// typingForms take types between their brackets, in an alias as well as in an annotation.
var typingForms = strings.Fields(`Optional Union Callable Type List Dict Set Tuple FrozenSet Sequence Mapping MutableMapping Iterable
	Iterator Awaitable Coroutine Generator ClassVar Final Mapped list dict set tuple frozenset type`)

func (r *scopeReader) quoted(n *node, at place) {
	content := n.Find("string_content")
	switch {
	case content == nil:
	case at.body.End == 0 && source.WordAt(r.src, statementOf(n).Start) == "__all__":
		r.listed(n, content)
	case r.holdsType(n, at):
		r.quotedType(content)
	}
}

// listed takes a package's entry for a use like any other, so that the package goes on offering the name.
func (r *scopeReader) listed(entry, content *node) {
	use := &source.Use{Names: []source.Span{content.Span}, Deferred: true}
	list := entry.Parent
	// A tuple of one needs its comma.
	if list.Is("list") || list.Is("tuple") && len(list.Items()) > 2 {
		r.scope.Listed = nil
		for _, item := range list.Items() {
			r.scope.Listed = append(r.scope.Listed, item.Span)
		}
		if !isPackageFile(r.path) {
			use.Entry, use.Entries = entry.Span, r.scope.Listed
		}
	}
	r.uses = append(r.uses, use)
}

func (r *scopeReader) holdsType(n *node, at place) bool {
	item := n
	for item.Parent.Is("type", "type_parameter", "list", "tuple") {
		item = item.Parent
	}
	if item.Parent.Is("subscript", "generic_type") {
		form := r.text(lastName(item.Parent.First))
		isMetadata := form == "Annotated" && followsComma(n)
		return form != "Literal" && !isMetadata && (at.inAnnotation || slices.Contains(typingForms, form))
	}
	if item.Parent.Is("argument_list", "keyword_argument") {
		lookup, _ := r.lookupOf(n)
		return lookup == source.AsType
	}
	isAlias := n.IsField("right", "assignment") && strings.HasSuffix(r.text(n.Parent.Child("type")), "TypeAlias")
	return at.inAnnotation || isAlias
}

func followsComma(n *node) bool {
	return n.Previous.Is(",") || n.Parent.Is("type") && n.Parent.Previous.Is(",")
}

func (r *scopeReader) quotedType(content *node) {
	// The brackets let a type span several lines.
	tree, err := grammar.Parse([]byte("(" + r.text(content) + ")"))
	if err != nil || len(tree.Errors) > 0 {
		return
	}
	var collect func(n *node)
	collect = func(n *node) {
		if n.Is("identifier") && !n.Previous.Is(".") {
			use := &source.Use{InType: true}
			for _, name := range chain(n) {
				use.Names = append(use.Names, source.Span{Start: content.Start + name.Start - 1, End: content.Start + name.End - 1})
			}
			r.uses = append(r.uses, use)
		}
		for child := range n.Children() {
			collect(child)
		}
	}
	collect(tree.Root)
}
