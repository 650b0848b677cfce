package registry

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
)

func TestTestCommands(t *testing.T) {
	const testCase = "class A(TestCase): pass"
	for _, test := range []struct {
		name  string
		files map[string]string
		// tests are "path names…", with a "+" before each that is chosen.
		tests, want string
	}{
		{"a whole module", nil, "+a_test.go TestA, +b/b_test.go TestB", ".: go test ./..."},
		{
			"packages and modules", map[string]string{"go.mod": "", "m/go.mod": ""},
			"+a_test.go TestA, +b/b_test.go TestB, b/b_test.go TestC, +m/x/x_test.go TestX, m/y/y_test.go TestY",
			".: go test ./b -run ^(TestB)$; .: go test .; m: go test ./x",
		},
		{
			"pytest", map[string]string{"conftest.py": ""},
			"+-t/test_a.py test_a, +test_b.py TestB test_1, +test_b.py TestB test_2, test_b.py test_c, +test_b.py test_d",
			".: python -m pytest ./-t/test_a.py test_b.py::TestB test_b.py::test_d",
		},
		{"a file that pytest would pass over", map[string]string{"conftest.py": ""}, "+a/tests.py test_a", ".: python -m pytest a/tests.py"},
		{"unittest", map[string]string{"t/test_a.py": testCase}, "+t/test_a.py A test_1, t/test_a.py A test_2", ".: python -m unittest t.test_a.A.test_1"},
		{
			"a Django site", map[string]string{"site/manage.py": "", "site/a/tests.py": testCase, "site/b/tests.py": testCase},
			"+site/a/tests.py A test_1, site/b/tests.py A test_1", "site: python manage.py test a.tests",
		},
		{
			"a script of the project's", map[string]string{"tests/runtests.py": "get_runner(settings)"},
			"+tests/a/tests.py A test_1, tests/b/tests.py A test_1", ".: python tests/runtests.py a.tests",
		},
		{
			"the runner of a monorepo", map[string]string{"package.json": `{"devDependencies": {"jest": "1"}}`, "p/package.json": "{}"},
			"+p/a.test.ts a, p/a.test.ts b, p/b.test.ts c", ".: npx jest --runTestsByPath p/a.test.ts",
		},
		{
			"a script's settings", map[string]string{"package.json": "\uFEFF" + `{"scripts": {"test": "tsc -c x && vitest --coverage -c v.ts"}}`},
			"+a.test.ts a", ".: npx vitest run -c v.ts",
		},
		{
			"Node's runner", map[string]string{"package.json": `{"scripts": {"test": "node --import tsx --test test/"}}`},
			"+test/a.ts a", ".: node --import tsx --test test/a.ts",
		},
		{"a runner that a test imports", map[string]string{"a.test.js": "require('node:test')"}, "+a.test.js a", ".: node --test a.test.js"},
		{"no known runner", map[string]string{"package.json": "{"}, "+a.test.js a", ".: node --test a.test.js; guessed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var tests []lang.Test
			for item := range strings.SplitSeq(test.tests, ", ") {
				item, isChosen := strings.CutPrefix(item, "+")
				words := strings.Fields(item)
				tests = append(tests, lang.Test{Path: words[0], Names: words[1:], Chosen: isChosen})
			}
			tree := &lang.Tree{Paths: slices.Sorted(maps.Keys(test.files)), Read: func(path string) []byte { return []byte(test.files[path]) }}
			commands, doubt := For(tests[0].Path).(lang.Tester).TestCommands(tree, tests)
			var got []string
			for _, command := range commands {
				got = append(got, command.Folder+": "+strings.Join(command.Args, " "))
			}
			if doubt != "" {
				got = append(got, "guessed")
			}
			if strings.Join(got, "; ") != test.want {
				t.Errorf("got %q, want %q", strings.Join(got, "; "), test.want)
			}
		})
	}
}
