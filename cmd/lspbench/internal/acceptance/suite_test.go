//go:build corpus

package acceptance

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
)

// A suite says how to run a project's own tests.
type suite struct {
	// commands run in order, until one fails.
	commands [][]string
	env      []string
	// passes matches the output of one passed test, or has a group with a count of them.
	passes *regexp.Regexp
	// retries is how often a failed command is repeated, for tests that race against a clock.
	// What an edit has broken fails every time.
	retries int
	// alsoCompile makes a new error of the language's compiler count as a failed test.
	alsoCompile bool
}

// commandTimeout ends tests that an edit has made hang.
const commandTimeout = 5 * time.Minute

// run returns how many tests passed, or the first failure.
func (s suite) run(w *tree) (passed int, err error) {
	for _, command := range s.commands {
		out, err := s.runCommand(w, command)
		for retry := 0; err != nil && retry < s.retries; retry++ {
			out, err = s.runCommand(w, command)
		}
		if err != nil {
			return 0, errors.New(firstFailure(string(out) + err.Error()))
		}
		passed += s.countPasses(string(out))
	}
	return passed, nil
}

func (s suite) runCommand(w *tree, command []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), commandTimeout)
	defer cancel()
	return toolcache.Run(ctx, w.Root, s.env, command...)
}

func (s suite) countPasses(output string) (passed int) {
	for _, match := range s.passes.FindAllStringSubmatch(output, -1) {
		if len(match) == 1 {
			passed++
		} else {
			passed += must(strconv.Atoi(match[1]))
		}
	}
	return passed
}

var failureLine = regexp.MustCompile(`(?m)^.*(FAIL(ED)?\b|not ok|\wError:|error TS).*$`)

// firstFailure picks the line of a test runner's output that names a failure, or else its end.
func firstFailure(output string) string {
	line := failureLine.FindString(output)
	if line == "" {
		line = output[max(0, len(output)-300):]
	}
	return oneLine(line)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// A baseline is how a suite does on the untouched tree.
type baseline struct {
	suite
	passed         int
	compilerErrors []string
}

// measureBaseline also proves that the suite runs the tree's code, and not an installed copy.
func (w *tree) measureBaseline(s suite, vitalFile string) baseline {
	passed, err := s.run(w)
	if err != nil || passed == 0 {
		w.t.Fatalf("before any edit, %d tests passed: %v", passed, err)
	}
	b := baseline{suite: s, passed: passed}
	if s.alsoCompile {
		b.compilerErrors = w.compilerErrors()
	}
	must(0, os.Truncate(w.Path(vitalFile), 0))
	if _, err := s.run(w); err == nil {
		w.t.Fatalf("the tests pass though %s is empty", vitalFile)
	}
	w.restore()
	return b
}

// compare runs the suite again, and returns an error unless it does as before.
func (b baseline) compare(w *tree) error {
	if b.alsoCompile {
		fresh := without(w.compilerErrors(), b.compilerErrors)
		if len(fresh) > 0 {
			return fmt.Errorf("%d new compiler errors: %.300s", len(fresh), oneLine(fresh[0]))
		}
	}
	passed, err := b.run(w)
	if err == nil && passed != b.passed {
		return fmt.Errorf("%d tests passed, and %d before", passed, b.passed)
	}
	return err
}

// restore undoes every change to the tree.
func (w *tree) restore() {
	w.exec("git", "reset", "--quiet", "--hard")
	w.exec("git", "clean", "--quiet", "--force", "-d")
}

func (w *tree) isChanged() bool { return w.exec("git", "status", "--porcelain") != "" }
