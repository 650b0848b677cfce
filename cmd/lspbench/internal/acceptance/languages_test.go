//go:build corpus

package acceptance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/format"
)

// A build is a corpus in a language with no oracle, and the way to compile it.
type build struct {
	name string
	// server is the value of --server, or "".
	server string
	// isSource selects the files whose symbols are sampled.
	isSource func(file string) bool
	// prepare returns a function that compiles the tree, and returns "" or else the errors.
	prepare func(*tree) (compile func() string)
}

var builds = []build{
	{name: "bytes", server: "rust=rust-analyzer", isSource: under("src/", ".rs"), prepare: prepareCargo},
	{name: "roxmltree", server: "rust=rust-analyzer", isSource: under("src/", ".rs"), prepare: prepareCargo},
	{name: "jansson", isSource: under("src/", ".c", ".h"), prepare: prepareCMake("-DJANSSON_BUILD_DOCS=OFF")},
	{name: "leveldb", isSource: under("", ".cc", ".h"), prepare: prepareCMake("-DLEVELDB_BUILD_TESTS=OFF", "-DLEVELDB_BUILD_BENCHMARKS=OFF")},
	{name: "jsoup", server: "java=jdtls", isSource: under("src/", ".java"), prepare: prepareMaven},
	{name: "reka", isSource: under("src/", ".vue", ".ts"), prepare: prepareVue},
	{name: "dataframe", isSource: under("", ".svelte", ".ts"), prepare: prepareSvelte},
}

func under(folder string, endings ...string) func(string) bool {
	return func(file string) bool {
		return strings.HasPrefix(file, folder) && slices.Contains(endings, path.Ext(file))
	}
}

// errorsOf returns the output of a command that fails, or else "".
func (w *tree) errorsOf(env []string, program string, args ...string) string {
	if out, err := w.try(env, program, args...); err != nil {
		return fmt.Sprintln(err, out)
	}
	return ""
}

func prepareCargo(w *tree) func() string {
	env := []string{"CARGO_TARGET_DIR=" + w.t.TempDir()}
	return func() string {
		return w.errorsOf(env, "cargo", "check", "--quiet", "--lib", "--tests", "--all-features")
	}
}

func prepareCMake(options ...string) func(*tree) func() string {
	return func(w *tree) func() string {
		must(0, os.WriteFile(w.Path(".git/info/exclude"), []byte("/build\n"), 0o600))
		return func() string {
			// A project may copy its headers into the build folder, and only when it is configured.
			w.exec("cmake", append(options, "-B", "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")...)
			return w.errorsOf(nil, "cmake", "--build", "build")
		}
	}
}

func prepareMaven(w *tree) func() string {
	jars, classes := w.t.TempDir(), w.t.TempDir()
	w.exec("mvn", "--quiet", "--batch-mode", "dependency:copy-dependencies", "-DoutputDirectory="+jars)
	must(0, os.RemoveAll(w.Path("target")))
	return func() string {
		sources := filesWhere(w, under("", ".java"))
		return w.errorsOf(nil, "javac", append([]string{"-encoding", "UTF-8", "-cp", jars + "/*", "-d", classes}, sources...)...)
	}
}

func filesWhere(w *tree, isWanted func(string) bool) []string {
	return slices.DeleteFunc(must(w.Files(w.t.Context())), func(file string) bool { return !isWanted(file) })
}

// sampled is a symbol, by the place of its name.
type sampled struct{ place, name string }

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// sample draws from the outlines, with a fixed seed. It leaves out what has no name of its own.
func (b build) sample(w *tree, seed uint64, n int) []sampled {
	var all []sampled
	for _, file := range filesWhere(w, b.isSource) {
		for _, h := range b.ask(w, "outline", file).Results[0].Hits {
			name := h.Target[strings.LastIndexByte(h.Target, '.')+1:]
			hasOwnName := !slices.Contains([]string{"impl", "constructor", "destructor", "test", "re-export"}, h.Kind)
			if hasOwnName && plainName.MatchString(name) {
				all = append(all, sampled{fmt.Sprintf("%s:%d:%d", h.Path, h.Line, h.Column), name})
			}
		}
	}
	rand.New(rand.NewPCG(seed, 17)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:n]
}

func (b build) ask(w *tree, args ...string) *format.Answer {
	if b.server != "" {
		args = append(args, "--server", b.server)
	}
	return w.ask(append(args, "--timeout", "10m")...)
}

func eachBuild(t *testing.T, test func(t *testing.T, b build, w *tree, compile func() string)) {
	for _, b := range builds {
		t.Run(b.name, func(t *testing.T) {
			w := openWithoutOracle(t, b.name)
			compile := b.prepare(w)
			if errors := compile(); errors != "" {
				t.Fatalf("it does not compile before any edit: %s", errors)
			}
			w.exec("git", "add", "--all")
			test(t, b, w, compile)
			if status := w.exec("git", "diff", "--name-status") + w.exec("git", "ls-files", "--others", "--exclude-standard"); status != "" {
				t.Errorf("the tree has changed:\n%s", status)
			}
		})
	}
}

// Each cold answer comes from a server of its own. The settled one comes from a server that has answered all.
func TestColdAnswersEqualSettledOnes(t *testing.T) {
	eachBuild(t, func(t *testing.T, b build, w *tree, _ func() string) {
		symbols := b.sample(w, 1, 30)
		for _, s := range symbols {
			b.ask(w, "refs", s.place)
		}
		equal, complete, verdicts := 0, 0, map[format.Verdict]int{}
		var coldTimes []float64
		for _, s := range symbols {
			began := time.Now()
			cold := b.ask(w, "refs", s.place, "--check-all", "--no-daemon")
			coldTimes = append(coldTimes, time.Since(began).Seconds())
			if settled := b.ask(w, "refs", s.place, "--check-all"); reflect.DeepEqual(cold, settled) && len(cold.Results) == 1 {
				equal++
			} else {
				t.Errorf("%s at %s:\ncold    %+v\nsettled %+v", s.name, s.place, cold, settled)
			}
			if cold.Complete {
				complete++
			}
			for _, r := range cold.Results {
				for _, h := range r.Hits {
					verdicts[h.Verdict]++
				}
			}
		}
		t.Logf("%d of %d equal, %d complete; median cold answer %.1f s; verdicts %v", equal, len(symbols), complete, median(coldTimes), verdicts)
	})
}

var renameSeed = flag.Uint64("rename-seed", 2, "chooses the symbols of TestRenamesCompile")

func TestRenamesCompile(t *testing.T) {
	eachBuild(t, func(t *testing.T, b build, w *tree, compile func() string) {
		outcomes := map[string]int{}
		for _, s := range b.sample(w, *renameSeed, 20) {
			edit := b.ask(w, "rename", s.place, s.name+suffix).Edit
			if !edit.Applied {
				outcomes["declined"]++
				t.Logf("%s at %s: declined: %s", s.name, s.place, edit.Declined)
				continue
			}
			errors, isWarned := compile(), len(edit.Review)+len(edit.NewErrors) > 0
			switch {
			case errors == "" && isWarned:
				outcomes["compiled, with a warning"]++
				t.Logf("%s at %s: compiled; to review %d, new errors %d", s.name, s.place, len(edit.Review), len(edit.NewErrors))
			case errors == "":
				outcomes["compiled"]++
			case isWarned:
				outcomes["broke, with a warning"]++
				t.Logf("%s at %s: broke; to review %d, new errors %d", s.name, s.place, len(edit.Review), len(edit.NewErrors))
			default:
				t.Errorf("%s at %s broke with no warning: %.2000s", s.name, s.place, errors)
			}
			if undone := b.ask(w, "undo").Edit; !undone.Applied {
				t.Fatalf("undo: %s", undone.Declined)
			}
			if errors := compile(); errors != "" {
				t.Fatalf("it does not compile after undo: %s", errors)
			}
		}
		t.Log(outcomes)
		if compiled := outcomes["compiled"] + outcomes["compiled, with a warning"]; compiled < 16 {
			t.Errorf("only %d of 20 compiled", compiled)
		}
	})
}
