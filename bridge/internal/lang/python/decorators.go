package python

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file reads decorators, and holds the rules about what they mean.

func (r *reader) readDecorators(d *source.Decl, statement *node) {
	for child := range statement.Children() {
		if !child.Is("decorator") {
			continue
		}
		function := child.Item()
		if function.Is("call") {
			function = function.Child("function")
		}
		d.Decorators = append(d.Decorators, r.text(function))
	}
	d.Abstract = hasDecorator(d, func(name string) bool { return strings.HasPrefix(name, "abstract") })
}

// hasDecorator tests the last name of each decorator.
func hasDecorator(d *source.Decl, test func(name string) bool) bool {
	return slices.ContainsFunc(d.Decorators, func(dotted string) bool {
		return test(dotted[strings.LastIndexByte(dotted, '.')+1:])
	})
}

// Injects knows that pytest passes a fixture to each parameter of its name.
func (Language) Injects(sym lang.Symbol, binding lang.Use) string {
	isFixture := hasDecorator(sym.Decl, func(name string) bool { return strings.HasSuffix(name, "fixture") })
	if isFixture && binding.Role.Has(source.Parameter) {
		return "a parameter that pytest may fill with this fixture"
	}
	return ""
}
