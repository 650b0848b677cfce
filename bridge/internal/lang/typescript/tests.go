package typescript

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// IsTestFile implements [lang.Tester]. Beyond these, a file in a folder of tests counts if it has a test.
func (Language) IsTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	isMarked := func(mark string) bool { return strings.HasSuffix(stem, mark) }
	return stem == "test" || slices.ContainsFunc([]string{".test", ".spec", "_test", "-test", "-spec"}, isMarked)
}

// TestRole implements [lang.Tester].
func (Language) TestRole(sym lang.Symbol) lang.TestRole {
	if sym.Is(source.Test) {
		return lang.IsTest
	}
	return lang.NoTest
}

// testRunners are in the order in which they are preferred. Each takes files after its arguments.
var testRunners = []struct {
	name string
	args []string
}{
	{"vitest", []string{"npx", "vitest", "run"}},
	{"jest", []string{"npx", "jest", "--runTestsByPath"}},
	{"mocha", []string{"npx", "mocha"}},
	{"ava", []string{"npx", "ava"}},
	{"tap", []string{"npx", "tap"}},
	{"borp", []string{"npx", "borp"}},
	{"jasmine", []string{"npx", "jasmine"}},
}

// TestCommands runs whole files, since a title may be computed and each runner matches titles in its own way.
func (Language) TestCommands(tree *lang.Tree, tests []lang.Test) (commands []lang.Command, doubt string) {
	packages, inPackage := lang.ByProject(tree, tests, "package.json")
	var sorted []lang.Test
	homes := map[string]string{}
	for _, pkg := range packages {
		home := runnerHome(tree, pkg)
		for _, test := range inPackage[pkg] {
			sorted, homes[test.Path] = append(sorted, test), home
		}
	}
	folders, inFolder := lang.GroupTests(sorted, func(test lang.Test) string { return homes[test.Path] })
	for _, folder := range folders {
		chosen := slices.DeleteFunc(slices.Clone(inFolder[folder]), func(test lang.Test) bool { return !test.Chosen })
		files, _ := lang.GroupTests(chosen, func(test lang.Test) string { return lang.PathArgument(folder, test.Path) })
		if len(files) == 0 {
			continue
		}
		args := runnerIn(tree, folder)
		if args == nil {
			args = runnerImportedBy(tree.Read(chosen[0].Path))
		}
		if args == nil {
			args, doubt = []string{"node", "--test"}, "no package.json names a known test runner, so the command is a guess"
		}
		// Node's runner has defaults of its own for finding tests, which a script may override.
		if all, _ := lang.GroupTests(inFolder[folder], func(test lang.Test) string { return test.Path }); len(all) == len(files) && findsAllTests(args) {
			args, files = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--runTestsByPath" }), nil
		}
		args = slices.Concat(args, files)
		if args[1] == "vitest" && slices.ContainsFunc(chosen, isTypeTest) {
			args = append(args, "--typecheck")
		}
		commands = append(commands, lang.Command{Folder: folder, Args: args})
	}
	return commands, doubt
}

// isTypeTest is true of the tests that vitest passes over unless it is asked to check types.
func isTypeTest(test lang.Test) bool {
	stem := strings.TrimSuffix(test.Path, path.Ext(test.Path))
	return strings.HasSuffix(stem, ".test-d") || strings.HasSuffix(stem, ".spec-d")
}

// findsAllTests is true of the runners that are told where tests are by a file of settings, and not by a script.
func findsAllTests(args []string) bool { return args[1] == "vitest" || args[1] == "jest" }

// runnerHome returns the nearest package that names a runner. In a monorepo that may be the root.
func runnerHome(tree *lang.Tree, pkg string) string {
	for _, folder := range lang.Folders(path.Join(pkg, "package.json")) {
		if runnerIn(tree, folder) != nil {
			return folder
		}
	}
	return pkg
}

// runnerIn goes by a package's scripts for tests, and then by its dependencies. It may return nil.
func runnerIn(tree *lang.Tree, folder string) []string {
	var manifest struct{ Scripts, Dependencies, DevDependencies map[string]string }
	// A manifest that cannot be read names no runner.
	_ = json.Unmarshal(bytes.TrimPrefix(tree.Read(path.Join(folder, "package.json")), []byte("\uFEFF")), &manifest)
	for _, script := range []string{"test", "test:unit", "unit"} {
		if args := runnerOfScript(strings.Fields(manifest.Scripts[script])); args != nil {
			return args
		}
	}
	for _, runner := range testRunners {
		if manifest.DevDependencies[runner.name] != "" || manifest.Dependencies[runner.name] != "" {
			return runner.args
		}
	}
	return nil
}

// settingOptions take a value, and change how tests are loaded. A command keeps them.
var settingOptions = []string{"--config", "-c", "--import", "--require", "-r", "--loader"}

func runnerOfScript(words []string) []string {
	for i, word := range words {
		rest := words[i+1:]
		if end := slices.IndexFunc(rest, func(word string) bool { return word == "&&" || word == "||" || word == ";" }); end >= 0 {
			rest = rest[:end]
		}
		switch {
		case word == "node" && slices.Contains(rest, "--test"):
			return slices.Concat([]string{"node"}, settingsAmong(rest), []string{"--test"})
		case word == "tsx" && slices.Contains(rest, "--test"):
			return []string{"npx", "tsx", "--test"}
		case word == "bun" && slices.Index(rest, "test") == 0:
			return []string{"bun", "test"}
		}
		for _, runner := range testRunners {
			if word == runner.name {
				return slices.Concat(runner.args, settingsAmong(rest))
			}
		}
	}
	return nil
}

func settingsAmong(words []string) (kept []string) {
	for i, word := range words {
		option, _, hasValue := strings.Cut(word, "=")
		switch {
		case strings.HasPrefix(word, "--experimental-") && !strings.Contains(word, "coverage"), hasValue && slices.Contains(settingOptions, option):
			kept = append(kept, word)
		case slices.Contains(settingOptions, word) && i+1 < len(words):
			kept = append(kept, word, strings.Trim(words[i+1], `"'`))
		}
	}
	return kept
}

func runnerImportedBy(src []byte) []string {
	imports := func(module string) bool {
		return bytes.Contains(src, []byte(`"`+module+`"`)) || bytes.Contains(src, []byte("'"+module+"'"))
	}
	if imports("node:test") {
		return []string{"node", "--test"}
	}
	for _, runner := range testRunners {
		if imports(runner.name) {
			return runner.args
		}
	}
	return nil
}
