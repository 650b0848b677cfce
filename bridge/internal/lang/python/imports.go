package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

func (r *reader) importStatement(n *node) {
	if from := n.Child("module_name"); from != nil {
		r.file.Imports = append(r.file.Imports, source.Import{
			Span: n.Span, Module: r.text(from), Everything: n.Find("wildcard_import") != nil, Static: true,
		})
	}
	for item := range n.Children() {
		if item.Field != "name" {
			continue
		}
		original, alias := importedNames(item)
		if alias != nil {
			r.file.Aliases = append(r.file.Aliases, source.Alias{Original: lastChild(original).Start, Name: alias.Start, Imported: true})
		}
		if n.Is("import_statement") {
			r.file.Imports = append(r.file.Imports, source.Import{Span: item.Span, Module: r.text(original), Namespace: r.text(alias), Static: true})
		}
	}
}

// importedNames splits "a.b as c". The alias may be nil.
func importedNames(item *node) (original, alias *node) {
	if item.Is("aliased_import") {
		return item.First, item.Child("alias")
	}
	return item, nil
}

func lastChild(n *node) *node {
	last := n
	for child := range n.Children() {
		last = child
	}
	return last
}

// addReExports lists the imports that are part of what a module offers: those in
// __all__, those written "x as x", and a package's imports from its own modules.
func (r *reader) addReExports(module *node, isPackage bool) {
	var listed []string
	for _, quoted := range r.file.QuotedNames {
		if quoted.Lookup == source.AsExport {
			listed = append(listed, string(r.src[quoted.Start:quoted.End]))
		}
	}
	for statement := range module.Children() {
		if !statement.Is("import_from_statement") {
			continue
		}
		fromOwnModule := isPackage && strings.HasPrefix(r.text(statement.Child("module_name")), ".")
		for item := range statement.Children() {
			if item.Field != "name" && !item.Is("wildcard_import") {
				continue
			}
			original, name := importedNames(item)
			spelledTwice := r.text(name) == r.text(original)
			if name == nil {
				name = original
			}
			if fromOwnModule || spelledTwice || slices.Contains(listed, r.text(name)) {
				r.add(name, source.ReExport, item, nil).Leaf = true
			}
		}
	}
	r.file.Outline.Sort()
}
