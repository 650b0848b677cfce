//go:build corpus

package acceptance

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/format"
)

const (
	renamesPerProject   = 40
	deletionsPerProject = 20
)

var (
	firstSamples = flag.Int("samples", renamesPerProject, "judge only the first `N` renames and deletions of each project")
	sampleSeed   = flag.Uint64("seed", 1, "the seed that picks what to rename and delete")
)

// outcomes counts edits by what became of them.
type outcomes struct {
	clean, warned, declined, silentlyBroken int
	// warnedButGreen counts the warned edits after which the tests did as before.
	warnedButGreen int
	// needlessReviews counts those of them that had a review list.
	needlessReviews int
}

func (o *outcomes) add(more outcomes) {
	o.clean += more.clean
	o.warned += more.warned
	o.declined += more.declined
	o.silentlyBroken += more.silentlyBroken
	o.warnedButGreen += more.warnedButGreen
	o.needlessReviews += more.needlessReviews
}

func (o outcomes) total() int { return o.clean + o.warned + o.declined + o.silentlyBroken }
func (o outcomes) green() int { return o.clean + o.warnedButGreen }

func (o outcomes) String() string {
	return fmt.Sprintf("%d clean, %d warned (%d still green), %d declined, %d silently broken; %d of %d green with no review list",
		o.clean, o.warned, o.warnedButGreen, o.declined, o.silentlyBroken, o.green()-o.needlessReviews, o.green())
}

// Each edit is a subtest, so -run can repeat one. The shares are taken over all that ran.
func TestEditsKeepTheProjectsTestsGreen(t *testing.T) {
	var renames outcomes
	for _, p := range projects {
		t.Run(p.name, func(t *testing.T) { renames.add(judgeProject(t, p)) })
	}
	t.Logf("all renames: %v", renames)
	withoutReview := renames.green() - renames.needlessReviews
	if 3*withoutReview < 2*renames.green() {
		t.Errorf("%d of %d green renames have an empty review list; want two in three", withoutReview, renames.green())
	}
	if 10*renames.declined > renames.total() {
		t.Errorf("%d of %d renames were declined; want at most one in ten", renames.declined, renames.total())
	}
}

// judgeProject edits a project's samples one at a time, and returns the outcomes of the renames.
func judgeProject(t *testing.T, p project) outcomes {
	w := openWithoutOracle(t, p.name)
	before := w.measureBaseline(p.install(w), p.vitalFile)
	t.Logf("before any edit: %d tests pass, %d compiler errors", before.passed, len(before.compilerErrors))

	targets := w.targets(p.isSource, *sampleSeed)
	renameSample := toRename(targets, renamesPerProject)
	deleteSample := toDelete(targets, w.wordCounts(), deletionsPerProject)
	if len(renameSample) < renamesPerProject || len(deleteSample) < deletionsPerProject {
		t.Fatalf("found only %d symbols to rename and %d to delete", len(renameSample), len(deleteSample))
	}
	w.text("warm")

	judgeAll := func(operation string, sample []target, judge func(*tree, baseline, target) outcomes) (counts outcomes) {
		start := time.Now()
		for i, symbol := range sample[:min(*firstSamples, len(sample))] {
			t.Run(fmt.Sprintf("%s-%02d-%s-%s", operation, i+1, symbol.Kind, symbol.Name), func(t *testing.T) {
				inSubtest := *w
				inSubtest.t = t
				defer inSubtest.restore()
				counts.add(judge(&inSubtest, before, symbol))
			})
		}
		t.Logf("%s %s: %v; took %v", p.name, operation, counts, time.Since(start).Round(time.Second))
		return counts
	}
	renames := judgeAll("rename", renameSample, judgeRename)
	judgeAll("delete", deleteSample, judgeDeletion)
	return renames
}

func judgeRename(w *tree, before baseline, symbol target) outcomes {
	outcome := w.judge(before, symbol, "rename", symbol.String(), symbol.Name+suffix)
	if outcome.clean > 0 {
		w.checkRenamingBack(symbol)
	}
	return outcome
}

func judgeDeletion(w *tree, before baseline, symbol target) outcomes {
	return w.judge(before, symbol, "edit", symbol.String(), "--action", "delete")
}

// judge makes one edit, runs the project's tests if it was applied, and returns a count of one.
func (w *tree) judge(before baseline, symbol target, args ...string) outcomes {
	label := fmt.Sprintf("%s, %s %s: lspbridge %s", w.Name, symbol.Kind, symbol.Name, strings.Join(args, " "))
	edit := w.tryEdit(args...)
	if edit.Applied != w.isChanged() {
		w.t.Errorf("%s: applied is %t, but git disagrees", label, edit.Applied)
	}
	if !edit.Applied {
		w.t.Logf("DECLINED %s: %s", label, oneLine(edit.Declined))
		return outcomes{declined: 1}
	}

	failure := before.compare(w)
	isWarned := len(edit.Review) > 0 || len(edit.NewErrors) > 0
	switch {
	case failure != nil && !isWarned:
		w.t.Errorf("SILENTLY BROKEN %s: %v", label, failure)
		return outcomes{silentlyBroken: 1}
	case failure != nil:
		w.t.Logf("WARNED AND BROKEN %s: %d to review, %d new errors: %v", label, len(edit.Review), len(edit.NewErrors), failure)
		return outcomes{warned: 1}
	case len(edit.Review) > 0:
		w.t.Logf("NEEDLESS REVIEW %s: %s", label, describeHits(edit.Review))
		return outcomes{warned: 1, warnedButGreen: 1, needlessReviews: 1}
	case isWarned:
		w.t.Logf("NEW ERRORS BUT GREEN %s: %s", label, describeHits(edit.NewErrors))
		return outcomes{warned: 1, warnedButGreen: 1}
	}
	return outcomes{clean: 1}
}

// tryEdit counts an answer with no edit, such as "not found", as a decline.
func (w *tree) tryEdit(args ...string) *format.Edit {
	out := w.text(append(args, "--json")...)
	var answer format.Answer
	if err := json.Unmarshal([]byte(out), &answer); err != nil {
		w.t.Errorf("lspbridge %s gave no answer: %.300s", strings.Join(args, " "), oneLine(out))
	}
	if answer.Edit == nil {
		return &format.Edit{Declined: fmt.Sprintf("no edit in the answer: %.300s", oneLine(out))}
	}
	return answer.Edit
}

// describeHits gives the place and the reason of the first hits.
func describeHits(hits []format.Hit) string {
	const shown = 8
	parts := []string{fmt.Sprint(len(hits), " in all")}
	for _, h := range hits[:min(shown, len(hits))] {
		parts = append(parts, fmt.Sprintf("%s:%d:%d (%s)", h.Path, h.Line, h.Column, oneLine(h.Reason+" "+h.Note)))
	}
	return strings.Join(parts, "; ")
}

// checkRenamingBack requires that the opposite rename restores every byte.
func (w *tree) checkRenamingBack(symbol target) {
	// The name has moved to the right if the rename also changed the line before it.
	lines := strings.Split(string(must(os.ReadFile(w.Path(symbol.Path)))), "\n")
	rest := string([]rune(lines[symbol.Line-1])[symbol.Column-1:])
	skipped, _, found := strings.Cut(rest, symbol.Name+suffix)
	if !found {
		w.t.Fatalf("the declaration at %v was not renamed", symbol.place)
	}
	renamed := symbol.place
	renamed.Column += len([]rune(skipped))

	label := fmt.Sprintf("%s: lspbridge rename %v %s", w.Name, renamed, symbol.Name)
	edit := w.tryEdit("rename", renamed.String(), symbol.Name)
	switch {
	case !edit.Applied:
		w.t.Errorf("NOT RENAMED BACK %s: %s", label, oneLine(edit.Declined))
	case w.isChanged():
		w.t.Errorf("NOT RENAMED BACK %s left:\n%.1500s", label, w.exec("git", "diff", "-U0"))
	}
}
