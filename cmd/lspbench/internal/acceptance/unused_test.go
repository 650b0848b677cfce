//go:build corpus

package acceptance

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/imports"

	"github.com/lspbridge/lspbridge/format"
)

// A planting adds code to a project. Of what it declares, each name with "Dead" in it
// must be listed, as must twin, whose name another type's method has too.
type planting struct {
	file, code string
	// unpublish makes the project a program, whose API has no users but its own tests.
	unpublish func(*tree)
}

const twin = "PlantedPipe.plantedDrain"

var plantedDead = []string{"plantedDeadFunction", "plantedDeadValue", "plantedDeadType", "PlantedSink.plantedDeadMethod", twin}

const plantedGo = `
func plantedDeadFunction(n int) int { return plantedDeadFunction(n) }

const plantedDeadValue = 1

type plantedDeadType struct{ next *plantedDeadType }

func (*plantedDeadType) String() string { return "" }

type PlantedPipe struct{}

func (PlantedPipe) plantedDrain() {}

type PlantedSink struct{}

func (PlantedSink) plantedDrain() {}

func (PlantedSink) plantedDeadMethod() {}

func init() { PlantedSink{}.plantedDrain(); _ = PlantedPipe{} }
`

const plantedPython = `

def plantedDeadFunction(n):
    return plantedDeadFunction(n)


plantedDeadValue = 1


class plantedDeadType:
    def copy(self):
        return plantedDeadType()


class PlantedPipe:
    def plantedFill(self): ...
    def plantedDrain(self): ...


class PlantedSink:
    def plantedDrain(self): ...
    def plantedDeadMethod(self): ...


PlantedSink().plantedDrain(), PlantedPipe().plantedFill()
`

const plantedScript = `
function plantedDeadFunction(): unknown {
  return plantedDeadFunction();
}
const plantedDeadValue = 1;
class plantedDeadType {}
class PlantedPipe {
  plantedFill() {}
  plantedDrain() {}
}
class PlantedSink {
  plantedDrain() {}
  plantedDeadMethod() {}
}
new PlantedSink().plantedDrain();
new PlantedPipe().plantedFill();
`

var plantings = map[string]planting{
	"flask":    {"src/flask/signals.py", plantedPython, replacing("pyproject.toml", "[build-system]", "[tool.not-built]")},
	"avvio":    {"lib/debug.js", strings.Replace(plantedScript, ": unknown", "", 1), replacing("package.json", "{", `{"private": true,`)},
	"zod":      {"src/v4/core/errors.ts", plantedScript, replacing("package.json", "{", `{"private": true,`)},
	"cobra":    {"args.go", plantedGo, moveBelowInternal},
	"goldmark": {"util/util.go", plantedGo, moveBelowInternal},
}

func replacing(file, old, replacement string) func(*tree) {
	return func(w *tree) {
		text := strings.Replace(string(must(os.ReadFile(w.Path(file)))), old, replacement, 1)
		must(0, os.WriteFile(w.Path(file), []byte(text), 0o600))
	}
}

// moveBelowInternal puts the module in a folder named internal, which hides it from other projects.
func moveBelowInternal(w *tree) {
	workspace := w.t.TempDir()
	must(0, os.Rename(filepath.Join(w.Root, ".git"), filepath.Join(workspace, ".git")))
	must(0, os.Rename(w.Root, filepath.Join(workspace, "internal")))
	w.Root = filepath.Join(workspace, "internal")
}

// Each project is cleaned as the library that it is, and then as if it were a program.
// The second deletes far more, since it takes the API that no test uses.
func TestDeletingTheUnusedKeepsTheProjectsTestsGreen(t *testing.T) {
	for _, p := range append(slices.Clone(projects), goldmark) {
		t.Run(p.name, func(t *testing.T) {
			w := openWithoutOracle(t, p.name)
			before := w.measureBaseline(p.install(w), p.vitalFile)
			clean := func(as string) []string {
				deleted := w.deleteUnused(as)
				if err := before.compare(w); err != nil {
					t.Fatalf("as %s, after deleting %v: %v", as, deleted, err)
				}
				t.Logf("%s as %s: %d declarations deleted, %d tests pass as before", p.name, as, len(deleted), before.passed)
				return deleted
			}
			clean("a library")

			plant := plantings[p.name]
			plant.unpublish(w)
			planted := append(must(os.ReadFile(w.Path(plant.file))), plant.code...)
			must(0, os.WriteFile(w.Path(plant.file), planted, 0o600))
			if missed := without(plantedDead, clean("a program")); len(missed) > 0 {
				t.Errorf("planted, but not listed without reservation: %v", missed)
			}
		})
	}
}

// deleteUnused repeats until nothing is listed, since a deletion can leave more unused.
func (w *tree) deleteUnused(as string) (deleted []string) {
	for round := 1; ; round++ {
		answer := w.ask("outline", "--unused", "--check-all")
		counts := map[format.Usage]int{}
		for _, result := range answer.Results {
			var sure []format.Hit
			for _, h := range result.Hits {
				counts[h.Usage]++
				if h.Reason == "" {
					sure, deleted = append(sure, h), append(deleted, h.Target)
				}
			}
			if len(sure) > 0 {
				deleteLines(filepath.Join(answer.Root, result.Symbol.Path), sure)
			}
		}
		w.t.Logf("as %s, round %d: %v, complete: %t", as, round, counts, answer.Complete)
		if counts[format.UsageNone] == 0 {
			return deleted
		}
	}
}

// deleteLines does as a person would: it takes out the listed lines, keeps each Python
// block valid, and tidies the imports of Go. It uses none of lspbridge's own edits.
func deleteLines(file string, hits []format.Hit) {
	lines := strings.SplitAfter(string(must(os.ReadFile(file))), "\n")
	for _, h := range hits {
		first := lines[h.StartLine-1]
		clear(lines[h.StartLine-1 : h.EndLine])
		if indentation := first[:len(first)-len(strings.TrimLeft(first, " "))]; path.Ext(file) == ".py" && indentation != "" {
			lines[h.StartLine-1] = indentation + "pass\n"
		}
	}
	text := []byte(strings.Join(lines, ""))
	if path.Ext(file) == ".go" {
		text = must(imports.Process(file, text, nil))
	}
	must(0, os.WriteFile(file, text, 0o600))
}
