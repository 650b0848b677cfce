//go:build corpus

package acceptance

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
)

// A project is a corpus whose own tests can be run.
type project struct {
	name string
	// isSource selects the code files whose declarations are sampled.
	isSource func(file string) bool
	// vitalFile is one without which the tests must fail.
	vitalFile string
	// install provides what the tests need, before lspbridge first sees the tree.
	install func(*tree) suite
}

var projects = []project{
	{name: "flask", isSource: isFlaskSource, vitalFile: "src/flask/app.py", install: installFlask},
	{name: "avvio", isSource: isAvvioSource, vitalFile: "lib/plugin.js", install: installAvvio},
	{name: "zod", isSource: isZodSource, vitalFile: "src/v4/core/core.ts", install: installZod},
	{name: "cobra", isSource: isCobraSource, vitalFile: "command.go", install: installCobra},
}

// goldmark has several packages, which cobra has not.
var goldmark = project{name: "goldmark", isSource: isGoldmarkSource, vitalFile: "parser/parser.go", install: installGoldmark}

// isGoldmarkSource leaves out the folders that go does not build.
func isGoldmarkSource(file string) bool {
	return !strings.HasSuffix(file, "_test.go") && !strings.HasPrefix(file, "_")
}

func isFlaskSource(file string) bool { return strings.HasPrefix(file, "src/") }
func isAvvioSource(file string) bool { return file == "boot.js" || strings.HasPrefix(file, "lib/") }
func isCobraSource(file string) bool { return !strings.HasSuffix(file, "_test.go") }

func isZodSource(file string) bool {
	return !strings.Contains(file, "/tests/") && !strings.Contains(file, "/benchmarks/")
}

// flaskPackages has the versions of Flask's own uv.lock. Flask is installed
// only for its metadata, which a test reads: PYTHONPATH puts the tree's source first.
var flaskPackages = strings.Fields(`flask==3.1.2 asgiref==3.9.1 blinker==1.9.0 click==8.2.1
	iniconfig==2.1.0 itsdangerous==2.2.0 jinja2==3.1.6 markupsafe==3.0.2 packaging==25.0
	pluggy==1.6.0 pygments==2.19.2 pytest==8.4.1 python-dotenv==1.1.1 werkzeug==3.1.3`)

var pytestArguments = []string{"--quiet", "--exitfirst", "--tb=line", "-p", "no:cacheprovider"}

// flaskPython returns the interpreter and the variables that run Flask from the tree.
// It also activates the virtual environment, so that lspbridge finds the dependencies.
func flaskPython(w *tree) (python string, env []string) {
	virtualEnv := must(toolcache.VirtualEnv(w.t.Context(), flaskPackages))
	w.t.Setenv("VIRTUAL_ENV", virtualEnv)
	return toolcache.PythonOf(virtualEnv), []string{"PYTHONPATH=" + w.Path("src"), "PYTHONDONTWRITEBYTECODE=1"}
}

func installFlask(w *tree) suite {
	python, env := flaskPython(w)
	return suite{
		commands: [][]string{append([]string{python, "-m", "pytest"}, pytestArguments...)},
		env:      env,
		passes:   regexp.MustCompile(`(\d+) passed`),
	}
}

// installAvvio runs each test file as a program, because Node's runner cannot stop at a failure.
func installAvvio(w *tree) suite {
	w.linkNodeModules("@fastify/error@4.2.0", "fastq@1.19.1", "reusify@1.1.0", "@types/node@20.19.25", "typescript@5.9.3")
	s := suite{
		passes: regexp.MustCompile(`(?m)^# pass (\d+)`),
		// Some tests allow a plugin 10 ms, which a busy machine can miss.
		retries: 4,
	}
	// This test races nested 10 ms timers. On a busy machine it often fails with no edit at all.
	const unreliable = "test/plugin-timeout-await.test.js"
	for _, file := range w.codeFiles() {
		if strings.HasSuffix(file, ".test.js") && file != unreliable {
			s.commands = append(s.commands, []string{"node", "--test-reporter=tap", file})
		}
	}
	typeTests := []string{"node", "node_modules/typescript/bin/tsc", "--project", "test/types", "--noEmit", "--skipLibCheck"}
	s.commands = append(s.commands, typeTests)
	return s
}

// vitestConfig takes the path of a setup file. zod's tests change global state, so
// that file reloads the modules for each test file, which is quicker than a new worker.
const vitestConfig = `export default {
  ssr: { resolve: { conditions: ["@zod/source"] } },
  test: {
    include: ["src/**/*.test.ts"],
    setupFiles: [%q],
    globals: true,
    isolate: false,
    pool: "threads",
    fileParallelism: false,
    testTimeout: 60000,
    cache: false,
  },
};
`

func installZod(w *tree) suite {
	w.linkNodeModules("vitest@3.2.4", "vite@6.3.6", "@types/node@20.19.25", "recheck@4.5.0",
		"@seriousme/openapi-schema-validator@2.5.0", "@web-std/file@3.0.3")
	dir := w.t.TempDir()
	setup := filepath.Join(dir, "setup.mjs")
	config := filepath.Join(dir, "vitest.config.mjs")
	must(0, os.WriteFile(setup, []byte("vi.resetModules();\n"), 0o600))
	must(0, os.WriteFile(config, fmt.Appendf(nil, vitestConfig, setup), 0o600))
	return suite{
		commands: [][]string{{
			"node", "node_modules/vitest/vitest.mjs", "run", "--root", ".", "--config", config, "--bail=1", "--reporter=dot", "--silent",
		}},
		env:    []string{"NO_COLOR=1", "CI=1"},
		passes: regexp.MustCompile(`Tests +(\d+) passed`),
		// vitest strips types, and many of zod's tests assert nothing else.
		alsoCompile: true,
	}
}

func installCobra(*tree) suite {
	// This test expects a write to be refused, so it fails for the root user with no edit at all.
	const needsPermissions = "TestFailGenFishCompletionFile"
	return suite{
		commands: [][]string{{"go", "test", "-v", "-failfast", "-count=1", "-timeout=1m", "-skip", needsPermissions, "./..."}},
		env:      []string{"GOWORK=off"},
		passes:   regexp.MustCompile(`--- PASS`),
		// The tests leave out the files for Windows.
		alsoCompile: true,
	}
}

func installGoldmark(*tree) suite {
	return suite{
		commands: [][]string{{"go", "test", "-v", "-failfast", "-count=1", "-timeout=2m", "./..."}},
		// Some tests have a time limit, which a busy machine can miss.
		env:         []string{"GOWORK=off", "GOLDMARK_TEST_TIMEOUT_MULTIPLIER=20"},
		passes:      regexp.MustCompile(`--- PASS`),
		alsoCompile: true,
	}
}

// linkNodeModules gives the tree its npm packages, and hides them from git.
func (w *tree) linkNodeModules(packages ...string) {
	modules := must(toolcache.NodeModules(w.t.Context(), packages))
	must(0, os.Symlink(modules, w.Path("node_modules")))
	must(0, os.MkdirAll(w.Path(".git/info"), 0o750))
	must(0, os.WriteFile(w.Path(".git/info/exclude"), []byte("/node_modules\n"), 0o600))
}
