package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// IsTestFile implements [lang.Tester]. It leaves out what "./..." does.
func (Language) IsTestFile(file string) bool {
	isSkipped := func(part string) bool {
		return part == "testdata" || part == "vendor" || strings.HasPrefix(part, "_") || strings.HasPrefix(part, ".")
	}
	return strings.HasSuffix(file, "_test.go") && !slices.ContainsFunc(strings.Split(file, "/"), isSkipped)
}

// suitePrefixes begin the methods that a library of test suites finds by reflection.
var suitePrefixes = []string{"Test", "Setup", "SetUp", "TearDown", "Before", "After"}

// TestRole implements [lang.Tester]. A benchmark is no test, since go test does not run it unasked.
func (Language) TestRole(sym lang.Symbol) lang.TestRole {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(sym.Name, prefix) }
	switch prefix := testPrefix(sym.Name, sym.Path); {
	case !strings.HasSuffix(sym.Path, "_test.go"):
	case sym.Is(source.Method) && slices.ContainsFunc(suitePrefixes, hasPrefix), sym.Name == "TestMain":
		return lang.RunsAround
	case sym.Is(source.Function) && prefix != "" && prefix != "Benchmark":
		return lang.IsTest
	}
	return lang.NoTest
}

// TestCommands gives each module one command for its whole packages, and one for each other package.
func (Language) TestCommands(tree *lang.Tree, tests []lang.Test) (commands []lang.Command, doubt string) {
	modules, inModule := lang.ByProject(tree, tests, "go.mod")
	for _, module := range modules {
		add := func(args ...string) {
			commands = append(commands, lang.Command{Folder: module, Args: append([]string{"go", "test"}, args...)})
		}
		if lang.AllChosen(inModule[module]) {
			add("./...")
			continue
		}
		var whole []string
		folders, inFolder := lang.GroupTests(inModule[module], func(test lang.Test) string { return path.Dir(test.Path) })
		for _, folder := range folders {
			pkg := strings.TrimSuffix("./"+lang.Relative(module, folder), "/.")
			if lang.AllChosen(inFolder[folder]) {
				whole = append(whole, pkg)
			} else if lang.AnyChosen(inFolder[folder]) {
				add(pkg, "-run", runPattern(inFolder[folder]))
			}
		}
		if len(whole) > 0 {
			add(whole...)
		}
	}
	return commands, ""
}

// runPattern needs no escapes, since the names are identifiers.
func runPattern(tests []lang.Test) string {
	var names []string
	for _, test := range tests {
		if test.Chosen {
			names = append(names, test.Names...)
		}
	}
	return "^(" + strings.Join(names, "|") + ")$"
}

// Dynamics implements [lang.Tester].
func (Language) Dynamics(file *source.File, src []byte) lang.Dynamics {
	var found lang.Dynamics
	for _, offset := range lang.NamesAmong(file, src, "MethodByName", "NumMethod") {
		found.Lookups = append(found.Lookups, lang.Lookup{Offset: offset})
	}
	if slices.ContainsFunc(file.Imports, func(imported source.Import) bool { return imported.Module == "os/exec" }) {
		found.Spawns = lang.NamesAmong(file, src, "Command", "CommandContext")
	}
	for _, d := range file.Outline {
		if file.Program && d.Name == "main" && d.Is(source.Function) {
			found.Main = d.Span
		}
	}
	return found
}
