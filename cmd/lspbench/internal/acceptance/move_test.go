//go:build corpus

package acceptance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

const movesPerKind = 15

// A plannedMove is the two arguments of a move.
type plannedMove struct{ source, destination string }

// moveOutcomes counts a move that was declined with advice by what became of the advised one.
type moveOutcomes struct {
	outcomes
	advised int
}

func (o moveOutcomes) made() int { return o.total() - o.declined }

func TestMovesKeepTheProjectsTestsGreen(t *testing.T) {
	for _, p := range []project{projectNamed("flask"), projectNamed("zod"), goldmark} {
		t.Run(p.name, func(t *testing.T) {
			w := openWithoutOracle(t, p.name)
			before := w.measureBaseline(p.install(w), p.vitalFile)
			w.text("warm")
			files := w.judgeMoves(before, "file", w.fileMoves(p.isSource))
			symbols := w.judgeMoves(before, "symbol", w.symbolMoves(p.isSource))
			if made, total := files.made()+symbols.made(), files.total()+symbols.total(); 5*made < 4*total {
				t.Errorf("%d of %d moves were made; want four in five", made, total)
			}
		})
	}
}

func projectNamed(name string) project {
	return projects[slices.IndexFunc(projects, func(p project) bool { return p.name == name })]
}

func (w *tree) judgeMoves(before baseline, kind string, moves []plannedMove) (counts moveOutcomes) {
	if len(moves) < movesPerKind {
		w.t.Fatalf("found only %d %s moves", len(moves), kind)
	}
	for i, m := range moves[:min(*firstSamples, movesPerKind)] {
		w.t.(*testing.T).Run(fmt.Sprintf("%s-%02d", kind, i+1), func(t *testing.T) {
			inSubtest := *w
			inSubtest.t = t
			defer inSubtest.restore()
			outcome, wasAdvised := inSubtest.judgeMove(before, m)
			counts.add(outcome)
			if wasAdvised && outcome.declined == 0 {
				counts.advised++
			}
		})
	}
	w.t.Logf("%s %s moves: %d made, %d of them only as advised; %v", w.Name, kind, counts.made(), counts.advised, counts.outcomes)
	return counts
}

var advice = regexp.MustCompile(`to take along what it needs, move ([^\s;]+)`)

// judgeMove follows the advice of a decline once, as a user would. It never forces. Undo must restore every byte.
func (w *tree) judgeMove(before baseline, m plannedMove) (outcome outcomes, wasAdvised bool) {
	args := []string{"move", m.source, m.destination}
	if names := advice.FindStringSubmatch(w.tryEdit(append(args, "--dry-run")...).Declined); names != nil {
		file, _, _ := strings.Cut(m.source, ":")
		args, wasAdvised = []string{"move", names[1], m.destination, "--path", file}, true
	}
	outcome = w.judge(before, target{}, args...)
	if outcome.declined == 0 {
		w.text("undo")
		if w.isChanged() {
			w.t.Errorf("NOT UNDONE %v left:\n%s", args, w.exec("git", "status", "--short"))
		}
	}
	return outcome, wasAdvised
}

// fileMoves takes three kinds in turn: a file gets a new name, a file goes into a new
// folder, and the folder around a file goes into a new one.
func (w *tree) fileMoves(isSource func(string) bool) []plannedMove {
	// Python fixes the names of __init__.py and __main__.py.
	files := slices.DeleteFunc(w.codeFiles(), func(file string) bool { return !isSource(file) || strings.HasPrefix(path.Base(file), "__") })
	random := rand.New(rand.NewPCG(*sampleSeed, 0))
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	var moves []plannedMove
	for i, file := range files {
		folder, name := path.Dir(file), path.Base(file)
		m := plannedMove{file, path.Join(folder, "moved_"+name)}
		wholeFolder := plannedMove{folder + "/", path.Join(path.Dir(folder), "moved", path.Base(folder)+"2")}
		isTopPackage := folder == "." || w.Language == corpus.Python && path.Dir(folder) == "src"
		switch {
		case i%3 == 1:
			m.destination = path.Join(folder, "moved", name)
		case i%3 == 2 && !isTopPackage && !slices.Contains(moves, wholeFolder):
			m = wholeFolder
		}
		moves = append(moves, m)
	}
	return moves
}

// symbolMoves takes three kinds in turn: to a new file beside the old one, to a file that
// is there already, and to a new file in a new folder.
func (w *tree) symbolMoves(isSource func(string) bool) []plannedMove {
	random := rand.New(rand.NewPCG(*sampleSeed, 0))
	files := slices.DeleteFunc(w.codeFiles(), func(file string) bool { return !isSource(file) || strings.HasPrefix(path.Base(file), "__") })
	var moves []plannedMove
	for _, symbol := range w.targets(isSource, *sampleSeed) {
		if !w.isTopLevel(symbol) {
			continue
		}
		folder, ending := path.Dir(symbol.Path), path.Ext(symbol.Path)
		beside := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return path.Dir(file) != folder || file == symbol.Path })
		m := plannedMove{symbol.String(), path.Join(folder, "moved"+ending)}
		switch kind := len(moves) % 3; {
		case kind == 1 && len(beside) > 0:
			m.destination = beside[random.IntN(len(beside))]
		case kind == 2:
			m.destination = path.Join(folder, "moved", "code"+ending)
		}
		moves = append(moves, m)
	}
	return moves
}

func (w *tree) isTopLevel(symbol target) bool {
	line := strings.Split(string(must(os.ReadFile(w.Path(symbol.Path)))), "\n")[symbol.Line-1]
	return slices.Contains([]string{"function", "class", "constant"}, symbol.Kind) && line == strings.TrimLeft(line, " \t")
}
