package typescript

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// importRole returns the role of a name in an import or an export list, and
// records its alias. It returns 0 for any other name.
func (r *reader) importRole(n *node) source.Role {
	switch {
	case n.IsField("name", "import_specifier", "export_specifier"):
		alias := n.Parent.Child("alias")
		if !isName(alias) {
			return source.Imported
		}
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: n.Start, Name: alias.Start, Imported: true})
		if r.text(alias) == "default" {
			return source.Imported | source.DefaultExport
		}
		return source.Imported
	case n.Parent.Is("import_clause", "namespace_import", "namespace_export", "import_require_clause"):
		r.file.Aliases = append(r.file.Aliases, source.Alias{Original: -1, Name: n.Start, Imported: true})
		return source.Imported
	case n.Parent.Is("import_specifier", "export_specifier"):
		return source.Imported
	case r.isRequired(n):
		role := r.role(n) & (source.Shorthand | source.Key | source.KeyedValue)
		if !role.Has(source.Shorthand | source.Key) {
			r.file.Aliases = append(r.file.Aliases, source.Alias{Original: -1, Name: n.Start, Imported: true})
		}
		return source.Imported | role
	}
	return 0
}

// isRequired recognises the names of "const {a, b: c} = require(…)" and "const m = require(…)".
func (r *reader) isRequired(n *node) bool {
	if n.IsField("key", "pair_pattern") {
		n = n.Parent
	}
	target := outermostPattern(n)
	return target.IsField("name", "variable_declarator") && r.isRequire(target.Parent.Child("value"))
}

// isRequire recognises require("m") and require("m").name.
func (r *reader) isRequire(value *node) bool {
	if value.Is("member_expression") {
		value = value.Child("object")
	}
	return r.requiredModule(value) != nil
}

// requiredModule returns the string of require("…"), or nil.
func (r *reader) requiredModule(call *node) *node {
	if !call.Is("call_expression") || !call.First.Is("identifier") || r.text(call.First) != "require" {
		return nil
	}
	return call.Child("arguments").Find("string")
}

func (r *reader) moduleName(quoted *node) string { return r.text(quoted.Find("string_fragment")) }

// mockFunctions replace a module in a test: jest.mock("./api", () => ({ … })).
var mockFunctions = []string{"mock", "doMock", "unstable_mockModule", "module"}

// require records a call of require() or import(), or one that mocks a module.
func (r *reader) require(call *node) {
	module := r.requiredModule(call)
	isMock := call.First.Is("member_expression") && slices.Contains(mockFunctions, r.text(call.First.Child("property")))
	if call.First.Is("import") || isMock {
		module = call.Child("arguments").Find("string")
	}
	if module == nil {
		return
	}
	imported := source.Import{Span: call.Span, Module: r.moduleName(module), Mock: isMock}
	if call.IsField("value", "variable_declarator") {
		imported.Span = call.Parent.Span
	}
	r.file.Imports = append(r.file.Imports, imported)
}

// moduleStatement records an import, or an export that only lists names.
func (r *reader) moduleStatement(n *node, in scope) {
	clause, list := n.Find("import_clause"), n.Find("export_clause")
	module := n.Child("source")
	if required := n.Find("import_require_clause"); required != nil {
		module = required.Child("source")
	}
	if module == nil && list == nil {
		return
	}
	imported := source.Import{
		Span: n.Span, Module: r.moduleName(module), Static: true, Everything: n.Find("*") != nil,
		Default: r.text(clause.Find("identifier")), Namespace: r.text(clause.Find("namespace_import").Item()),
	}
	for _, specifier := range append(list.Items(), clause.Find("named_imports").Items()...) {
		if r.text(specifier.Child("name")) == "default" {
			imported.Default = r.text(specifier.Child("alias"))
		}
	}
	r.file.Imports = append(r.file.Imports, imported)
	if n.Is("export_statement") {
		r.addReExports(n, module != nil, in)
	}
}

// addReExports lists what an export passes on from another module, or gives a new name.
func (r *reader) addReExports(statement *node, fromModule bool, in scope) {
	var names []*node
	if star := statement.Find("*"); star != nil {
		names = append(names, star)
	}
	if namespace := statement.Find("namespace_export").Item(); namespace != nil {
		names = append(names, namespace)
	}
	for _, specifier := range statement.Find("export_clause").Items() {
		name, alias := specifier.Child("name"), specifier.Child("alias")
		if alias != nil {
			names = append(names, alias)
		} else if name != nil && (fromModule || r.imported[r.text(name)]) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		r.add(name, source.ReExport, name, in).Leaf = true
	}
}
