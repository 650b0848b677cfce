package python

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// pytest finds tests by their names, and passes a fixture to each parameter that
// has the fixture's name.

// markInjection notes whether a function is a fixture, and whether it receives them.
func (r *reader) markInjection(d *source.Decl, statement *node) {
	d.Receives = strings.HasPrefix(d.Name, "test")
	for decorator := range statement.Children() {
		function, arguments := decorator.Item(), decorator.Item().Child("arguments")
		if function.Is("call") {
			function = function.First
		}
		if !decorator.Is("decorator") || r.text(lastName(function)) != "fixture" {
			continue
		}
		d.Receives = true
		d.Provides = !r.hasLabel(arguments, "name")
		d.Automatic = !d.Provides || r.hasLabel(arguments, "autouse")
	}
}

func (r *reader) hasLabel(arguments *node, label string) bool {
	return slices.ContainsFunc(arguments.Items(), func(argument *node) bool {
		return argument.Is("keyword_argument") && r.text(argument.First) == label
	})
}

// pytestLookup says how pytest uses a string that is an argument of a call, or in
// a list that is, or 0.
func (r *reader) pytestLookup(argument *node) source.Lookup {
	if argument.Parent.Is("list", "tuple") {
		argument = argument.Parent
	}
	arguments := argument.Parent
	if !arguments.Is("argument_list") {
		return 0
	}
	switch function := r.text(lastName(arguments.Parent.First)); {
	case function == "usefixtures" || function == "getfixturevalue":
		return source.AsInjected
	case function != "parametrize" || arguments.Item() != argument:
		return 0
	case r.hasLabel(arguments, "indirect"):
		return source.AsInjected
	}
	return source.AsParameter
}

// Nearness implements [lang.Injector]. A conftest.py serves the folders below it.
func (Language) Nearness(provider, receiver string) int {
	folder, name := path.Split(provider)
	switch {
	case provider == receiver:
		return len(provider) + 1
	case name == "conftest.py" && strings.HasPrefix(receiver, folder):
		return len(folder) + 1
	}
	return 0
}

var setUpNames = []string{
	"setUpModule", "tearDownModule", "load_tests", "pytestmark", "collect_ignore", "setup_module", "teardown_module",
	"setup_function", "teardown_function", "setup_class", "teardown_class", "setup_method", "teardown_method",
}

func testRunnerUse(sym lang.Symbol) lang.ImplicitUse {
	base := path.Base(sym.Path)
	inTests := strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py")
	isTest := sym.Callable && strings.HasPrefix(sym.Name, "test") || sym.Is(source.Class) && strings.HasPrefix(sym.Name, "Test")
	switch {
	case sym.Rank != source.Named:
	case sym.Automatic:
		return lang.ImplicitUse{Reason: "pytest uses this fixture without its name"}
	case inTests && isTest && !sym.Provides:
		return lang.ImplicitUse{Reason: "a test runner finds tests by their prefix", ByName: true, Entry: true}
	case strings.HasPrefix(sym.Name, "pytest_") || slices.Contains(setUpNames, sym.Name):
		return lang.ImplicitUse{Reason: "a test runner looks for the name " + sym.Name, ByName: true}
	}
	return lang.ImplicitUse{}
}
