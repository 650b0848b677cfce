package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

const reviewed = `
-- go.mod --
module example.com/shop

go 1.24
-- a.go --
package shop

func A() int { return 1 }

var wrong int = "old"
-- b.go --
package shop

func B() int { return A() }

func BB() int { return B() }
-- c.go --
package shop

func C() {}
-- a_test.go --
package shop

import "testing"

func TestA(t *testing.T) { A() }

func TestNothing(t *testing.T) {}
`

// wantChanges compares the changed files, symbols and new errors of a complete review.
func (p *project) wantChanges(want string, flags ...string) *format.Changes {
	p.t.Helper()
	a := p.ask(append([]string{"changes"}, flags...)...)
	var got []string
	for _, f := range a.Changes.Files {
		got = append(got, strings.TrimSpace(fmt.Sprintln(f.Change, f.Path, f.From)))
	}
	for _, s := range a.Changes.Symbols {
		got = append(got, fmt.Sprint(s.Change, " ", s.Name))
	}
	for _, h := range a.Changes.NewErrors {
		got = append(got, fmt.Sprintf("%s error %s:%d", h.Age, h.Path, h.Line))
	}
	if strings.Join(got, "; ") != want || !a.Complete {
		p.t.Fatalf("got %q, want %q; notes %q", strings.Join(got, "; "), want, a.Notes)
	}
	return a.Changes
}

func TestChangesNeedsABase(t *testing.T) {
	t.Parallel()
	p := newProject(t, reviewed)
	p.want(2, "not in a git repository", "changes")
	p.git("init", "-q")
	p.want(2, "no commit yet", "changes")
	p.commit()
	for _, base := range []string{"nowhere", "--output=written", "^HEAD", "HEAD:a.go", "HEAD..HEAD"} {
		p.want(2, "git knows no commit named", "changes", "--base="+base)
	}
	p.git("branch", "first")
	p.git("checkout", "-q", "--orphan", "apart")
	p.git("commit", "-qm", "apart")
	p.want(2, "no commit in common", "changes", "--base", "first")
}

func TestChangesCountsEveryKindOfFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, reviewed)
	p.commit()
	p.git("mv", "b.go", "é b.go")
	p.must(os.Remove(p.path("c.go")))
	p.write("staged.go", "package shop\n\nfunc Staged() {}\n")
	p.git("add", "staged.go")
	p.write("untracked.go", "package shop\n\nfunc Untracked() { C() }\n")
	p.wantChanges("removed c.go; added staged.go; added untracked.go; moved é b.go b.go; " +
		"removed C; added Staged; added Untracked; new error untracked.go:3")
}

func TestChangesOfABranchStartAtTheMergeBase(t *testing.T) {
	t.Parallel()
	p := newProject(t, reviewed)
	p.commit()
	p.git("checkout", "-qb", "trunk")
	p.git("branch", "topic")
	p.replace("c.go", "{}", "{ A() }")
	p.commit()
	p.git("checkout", "-q", "topic")
	p.replace("a.go", "A() int", "A(n int) int")
	p.replace("b.go", "return B()", "return 2")
	p.commit()
	p.wantChanges("")
	// What is undone since the commit is no change.
	p.replace("b.go", "return 2", "return B()")
	changes := p.wantChanges("changed a.go; changed A; new error b.go:3; new error a_test.go:5", "--base", "trunk")
	if !changes.MergeBase || !changes.Symbols[0].SignatureChanged || len(changes.Symbols[0].Users) != 2 {
		t.Errorf("got %+v", changes)
	}
}

// Each review shows the server earlier text, and so must have it alone.
func TestReviewsAtOnceGiveOneAnswer(t *testing.T) {
	t.Parallel()
	p := newProject(t, reviewed)
	p.commit()
	p.replace("a.go", "return 1", `return "one"`)
	outputs := make([]string, 3)
	var reviews sync.WaitGroup
	for i := range outputs {
		reviews.Go(func() { outputs[i] = p.run("changes").stdout })
	}
	reviews.Wait()
	for _, output := range outputs {
		if output != outputs[0] || !strings.Contains(output, "1 new error in") || !strings.Contains(output, "go test . -run '^(TestA)$'") {
			t.Errorf("got %s", output)
		}
	}
}
