package format

import (
	"fmt"
	"strings"
	"testing"
)

func editAnswer(op Op, e Edit, hits ...Hit) *Answer {
	return &Answer{Op: op, Complete: true, Edit: &e, Results: []Result{{Hits: hits}}}
}

func TestReviewList(t *testing.T) {
	const (
		renamed = "renamed a to b: 2 in code"
		diff    = "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-a\n+b\n"
		also    = "to change places to review too, repeat with also=PATH:LINE, or also=review for all that spell the name\n"
	)
	changed := []ChangedFile{{Path: "m.py", Lines: []int{1, 4}, Removed: 2, Added: 2}}
	possible := Hit{Path: "n.py", Line: 3, Column: 3, Verdict: Possible, Text: "x.a()", Reason: "type unknown"}
	derived := Hit{Path: "n.py", Line: 9, Column: 5, Verdict: Mention, Text: "def visit_a():", Reason: "derived name"}
	prose := Hit{Path: "README", Line: 1, Column: 1, Verdict: Mention, Text: "a is fine"}
	use := Hit{Path: "o.py", Line: 2, Column: 1, Verdict: Reference, Text: "a()"}

	for _, c := range []struct {
		name   string
		answer *Answer
		status int
		want   string
	}{
		{
			"empty list",
			editAnswer(Rename, Edit{Applied: true, Verified: true, Summary: renamed, Files: changed}, prose), 0,
			`renamed a to b: 2 in code; no new errors; 1 occurrence of the old name left
1 file changed: m.py:1,4 (2 lines removed, 2 added)
left unchanged (1):
README:1: a is fine [mention]
`,
		},
		{
			"rename",
			editAnswer(Rename, Edit{Applied: true, Verified: true, Summary: renamed, Files: changed, Review: []Hit{possible, derived}}, prose, possible), 0,
			`2 places to review; renamed a to b: 2 in code; no new errors; 2 occurrences of the old name left
1 file changed: m.py:1,4 (2 lines removed, 2 added)
to review (2):
n.py:3: x.a() [type unknown]
n.py:9: def visit_a(): [derived name]
left unchanged (1):
README:1: a is fine [mention]
` + also,
		},
		{
			"dry run, with the diff last and whole",
			editAnswer(Rename, Edit{Summary: renamed, Files: changed, Diff: diff, Review: []Hit{possible}}, possible), 0,
			`1 place to review; dry run, nothing written: renamed a to b: 2 in code; 1 occurrence of the old name left
to review (1):
n.py:3: x.a() [type unknown]
` + also + diff,
		},
		{
			"declined delete",
			editAnswer(EditSymbol, Edit{Declined: "a may be used", Review: []Hit{possible}}, possible), 1,
			`1 place to review; declined, nothing changed: a may be used
to review (1):
n.py:3: x.a() [type unknown]
if none of the places to review needs it, repeat with force=true
`,
		},
		{
			"declined delete that force would not help",
			editAnswer(EditSymbol, Edit{Declined: "a is used", Review: []Hit{possible}}, use, possible), 1,
			`1 place to review; declined, nothing changed: a is used
to review (1):
n.py:3: x.a() [type unknown]
in the way (1):
o.py:2: a() [reference]
`,
		},
		{
			"forced delete",
			editAnswer(EditSymbol, Edit{Applied: true, Verified: true, Summary: "deleted a", Files: changed, Review: []Hit{possible}}), 0,
			`1 place to review; deleted a; no new errors
1 file changed: m.py:1,4 (2 lines removed, 2 added)
to review (1):
n.py:3: x.a() [type unknown]
`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Text(c.answer, Options{}); got != c.want || c.answer.ExitStatus() != c.status {
				t.Errorf("got status %d and:\n%s", c.answer.ExitStatus(), got)
			}
		})
	}
}

func TestReviewListIsCutLast(t *testing.T) {
	const count = 20
	a := editAnswer(Rename, Edit{Applied: true, Summary: "renamed a to b"})
	for line := 1; line <= count; line++ {
		a.Edit.Files = append(a.Edit.Files, ChangedFile{Path: fmt.Sprintf("changed%d.py", line), Lines: []int{1}})
		a.Edit.Review = append(a.Edit.Review, Hit{Path: "r.py", Line: line, Verdict: Mention, Text: `"a"`, Reason: "a string"})
		a.Edit.NewErrors = append(a.Edit.NewErrors, Hit{Path: "e.py", Line: line, Verdict: Error, Note: "wrong"})
		a.Results[0].Hits = append(a.Results[0].Hits, Hit{Path: "p.md", Line: line, Verdict: Mention, Text: "a"})
	}
	for budget := 500; budget <= 3000; budget += 10 {
		got := Text(a, Options{MaxBytes: budget})
		if len(got) > budget || !strings.HasPrefix(got, "20 places to review; ") || !strings.Contains(got, "also=review") || strings.Contains(got, "offset") {
			t.Fatalf("budget %d:\n%s", budget, got)
		}
		cut := count - strings.Count(got, "[a string]")
		showsOthers := strings.Contains(got, "e.py:") || strings.Contains(got, "p.md:") || strings.Contains(got, "changed1.py")
		if cut > 0 && (showsOthers || !strings.Contains(got, fmt.Sprintf("(%d to review)", cut))) {
			t.Fatalf("budget %d cut %d places to review:\n%s", budget, cut, got)
		}
	}
}
