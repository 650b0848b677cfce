package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// IsTestFile implements [lang.Tester], with the defaults of both pytest and unittest.
func (Language) IsTestFile(file string) bool {
	name, isSource := strings.CutSuffix(path.Base(file), ".py")
	return isSource && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || name == "tests" || name == "test")
}

// caseHooks are the methods that unittest runs around the tests of a class.
var caseHooks = []string{"setUp", "tearDown", "setUpClass", "tearDownClass", "asyncSetUp", "asyncTearDown", "setUpTestData"}

// TestRole implements [lang.Tester]. A test may be a method of a mixin in any file.
func (l Language) TestRole(sym lang.Symbol) lang.TestRole {
	isHook := slices.Contains(setUpNames, sym.Name) || slices.Contains(caseHooks, sym.Name) || strings.HasPrefix(sym.Name, "pytest_")
	switch {
	case sym.Automatic, isHook:
		return lang.RunsAround
	case sym.Is(source.Class) && strings.HasPrefix(sym.Name, "Test"):
		return lang.HoldsTests
	case sym.Callable && !sym.Provides && strings.HasPrefix(sym.Name, "test"):
		return lang.IsTest
	}
	return lang.NoTest
}

// settingsFiles begin a project, and may say that it uses pytest.
var settingsFiles = []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "manage.py"}

// A testRunner is a command, and its way to name a file and what is in it.
type testRunner struct {
	args []string
	// all are the further arguments that run every test.
	all []string
	// top is the folder from which it imports tests by dotted names. It is "" if it takes paths.
	top string
}

// TestCommands implements [lang.Tester].
func (Language) TestCommands(tree *lang.Tree, tests []lang.Test) (commands []lang.Command, doubt string) {
	projects, inProject := lang.ByProject(tree, tests, settingsFiles...)
	for _, project := range projects {
		if !lang.AnyChosen(inProject[project]) {
			continue
		}
		runner := runnerOf(tree, project, inProject[project])
		labels := runner.all
		if !lang.AllChosen(inProject[project]) || labels == nil {
			labels = runner.labels(project, inProject[project])
		}
		commands = append(commands, lang.Command{Folder: project, Args: slices.Concat(runner.args, labels)})
	}
	return commands, ""
}

func runnerOf(tree *lang.Tree, project string, tests []lang.Test) testRunner {
	pytest := testRunner{args: []string{"python", "-m", "pytest"}}
	// Unasked, pytest passes over a file named tests.py.
	if !slices.ContainsFunc(tests, func(test lang.Test) bool { return !strings.Contains(path.Base(test.Path), "_") }) {
		pytest.all = []string{}
	}
	for _, script := range []string{"runtests.py", "tests/runtests.py"} {
		// Such a script hands its arguments to Django's runner.
		if script = path.Join(project, script); bytes.Contains(tree.Read(script), []byte("get_runner")) {
			return testRunner{args: []string{"python", lang.Relative(project, script)}, all: []string{}, top: path.Dir(script)}
		}
	}
	switch {
	case usesPytest(tree, project, tests):
		return pytest
	case tree.Has(path.Join(project, "manage.py")):
		return testRunner{args: []string{"python", "manage.py", "test"}, all: []string{}, top: project}
	}
	return testRunner{args: []string{"python", "-m", "unittest"}, top: project}
}

// usesPytest is true at any sign of pytest, which can run the tests of unittest too.
func usesPytest(tree *lang.Tree, project string, tests []lang.Test) bool {
	isSign := func(file string) bool {
		name := path.Base(file)
		isSettings := slices.Contains(settingsFiles, name) || strings.HasPrefix(name, "requirements")
		return name == "conftest.py" || isSettings && bytes.Contains(tree.Read(file), []byte("pytest"))
	}
	if slices.ContainsFunc(tree.Under(project), isSign) {
		return true
	}
	files, inFile := lang.GroupTests(tests, func(test lang.Test) string { return test.Path })
	return slices.ContainsFunc(files, func(file string) bool {
		hasFunction := slices.ContainsFunc(inFile[file], func(test lang.Test) bool { return len(test.Names) == 1 })
		src := tree.Read(file)
		return hasFunction || bytes.Contains(src, []byte("import pytest")) || !bytes.Contains(src, []byte("TestCase"))
	})
}

// labels names a whole file or class where all of its tests are chosen.
func (r testRunner) labels(project string, tests []lang.Test) (labels []string) {
	files, inFile := lang.GroupTests(tests, func(test lang.Test) string { return test.Path })
	for _, file := range files {
		start, separator := lang.PathArgument(project, file), "::"
		if r.top != "" {
			module, isBelow := lang.Below(r.top, strings.TrimSuffix(file, ".py"))
			if !isBelow {
				continue
			}
			start, separator = strings.ReplaceAll(module, "/", "."), "."
		}
		for _, names := range fewestNames(inFile[file], 0) {
			labels = append(labels, strings.Join(append([]string{start}, names...), separator))
		}
	}
	return labels
}

// fewestNames covers the chosen ones of some tests, which share their first names.
func fewestNames(tests []lang.Test, shared int) (covering [][]string) {
	if !lang.AnyChosen(tests) {
		return nil
	}
	endsHere := slices.ContainsFunc(tests, func(test lang.Test) bool { return len(test.Names) == shared })
	if endsHere || lang.AllChosen(tests) {
		return [][]string{tests[0].Names[:shared]}
	}
	names, groups := lang.GroupTests(tests, func(test lang.Test) string { return test.Names[shared] })
	for _, name := range names {
		covering = append(covering, fewestNames(groups[name], shared+1)...)
	}
	return covering
}

// Dynamics implements [lang.Tester].
func (Language) Dynamics(file *source.File, src []byte) lang.Dynamics {
	found := lang.Dynamics{
		Spawns: lang.NamesAmong(file, src, spawners...), Main: mainBlock(file, src),
		Loaders: lang.NamesAmong(file, src, "import_module", "__import__"), Registries: registries(file, src),
		DocReaders: lang.NamesAmong(file, src, "__doc__", "getdoc"), ExampleMark: ">>>",
	}
	for _, offset := range lang.NamesAmong(file, src, "getattr", "globals") {
		next := file.NameAfter(offset)
		arguments := source.Span{Start: offset, End: source.LineEnd(src, max(next, offset))}
		hasFixedPart := slices.ContainsFunc(file.QuotedNames, func(quoted source.QuotedName) bool { return arguments.Contains(quoted.Start) })
		if file.RoleAt(offset).Has(source.Call) && !hasFixedPart {
			object := src[max(next, offset):]
			onSelf := bytes.HasPrefix(object, []byte("self,")) || bytes.HasPrefix(object, []byte("cls,"))
			inOwnFile := source.WordAt(src, offset) == "globals" || bytes.HasPrefix(object, []byte("sys.modules[__name__]"))
			found.Lookups = append(found.Lookups, lang.Lookup{Offset: offset, OnSelf: onSelf, InOwnFile: inOwnFile})
		}
	}
	return found
}

// spawners are the modules and functions that start a process.
var spawners = []string{
	"subprocess", "runpy", "pexpect", "Popen", "check_output", "check_call", "getoutput", "getstatusoutput",
	"popen", "system", "create_subprocess_exec", "create_subprocess_shell",
}

// registries returns the classes that have a hook for subclasses or a metaclass, or are asked for their subclasses.
func registries(file *source.File, src []byte) (classes []string) {
	for _, offset := range lang.NamesAmong(file, src, "__init_subclass__", "__subclasses__", "metaclass") {
		word, line := source.WordAt(src, offset), src[offset:source.LineEnd(src, offset)]
		if word == "metaclass" && bytes.Contains(line, []byte("ABCMeta")) {
			continue
		}
		if before := file.NameBefore(offset); word == "__subclasses__" && before >= 0 {
			classes = append(classes, source.WordAt(src, before))
		}
		if class := file.Outline.Around(offset, (*source.Decl).IsType); class != nil {
			classes = append(classes, class.Name)
		}
	}
	return classes
}

// mainBlock returns the extent of `if __name__ == "__main__":`, which ends at the next code that is not indented.
func mainBlock(file *source.File, src []byte) source.Span {
	for _, offset := range lang.NamesAmong(file, src, "__name__") {
		block := source.Span{Start: source.LineStart(src, offset), End: source.LineEnd(src, offset)}
		header := strings.Join(strings.Fields(strings.ReplaceAll(string(src[block.Start:block.End]), "'", `"`)), "")
		if src[block.Start] != 'i' || !strings.HasPrefix(header, `if__name__=="__main__":`) {
			continue
		}
		for block.End < len(src) && (src[block.End-1] != '\n' || src[block.End] <= ' ' || !file.IsCode(block.End)) {
			block.End++
		}
		return block
	}
	return source.Span{}
}
