package format

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func references(hits ...Hit) *Answer {
	return &Answer{Op: References, Complete: true, Results: []Result{{Symbol{Name: "f", Kind: "function", Path: "a.py", Line: 1}, hits}}}
}

func TestContextMergesAsGrepDoes(t *testing.T) {
	at := func(line int) Hit {
		return Hit{
			Path: "a.py", Line: line, Column: 1, Verdict: Reference, Text: "f()",
			Before: []string{fmt.Sprint("line ", line-1)}, After: []string{fmt.Sprint("line ", line+1)},
		}
	}
	want := `function f: 4 occurrences: 4 references, complete
a.py-1- line 1
a.py:2: f()
a.py:3: f()
a.py-4- line 4
a.py:5: f()
a.py-6- line 6
--
a.py-8- line 8
a.py:9: f()
a.py-10- line 10
`
	a := references(at(2), at(3), at(5), at(9))
	if got := Text(a, Options{}); got != want {
		t.Errorf("got:\n%s", got)
	}
	want = "function f: 4 occurrences: 4 references, complete\na.py:2: f()\na.py:3: f()\na.py:5: f()\na.py:9: f()\ncontext left out to fit\n"
	if got := Text(a, Options{MaxBytes: 165}); got != want {
		t.Errorf("over budget:\n%s", got)
	}
}

func TestPagesHoldEveryHitOnceWithinBudgetInBothArms(t *testing.T) {
	hit, next := regexp.MustCompile(`(?m)^d\w*/f\d+\.py:\d+`), regexp.MustCompile(`offset=(\d+)`)
	random := rand.New(rand.NewPCG(3, 5))
	for range 200 {
		var hits []Hit
		var want []string
		for line := range random.IntN(120) {
			h := Hit{
				Path: fmt.Sprintf("d%s/f%d.py", strings.Repeat("x", random.IntN(30)), line/7), Line: line + 1, Column: 1 + random.IntN(500),
				Verdict: []Verdict{Reference, Reference, Related, Possible, Mention, Other, Unchecked}[random.IntN(7)],
				Text:    strings.Repeat("é", random.IntN(60)), Container: strings.Repeat("C", random.IntN(20)),
			}
			if hits = append(hits, h); h.Verdict != Other && h.Verdict != Unchecked {
				want = append(want, fmt.Sprint(h.Path, ":", h.Line))
			}
		}
		a, o := references(hits...), Options{MaxBytes: 800 + random.IntN(4000)}
		var got []string
		for {
			inline := Text(a, o)
			locations := Text(a, Options{MaxBytes: o.MaxBytes, Offset: o.Offset, Locations: true})
			page := hit.FindAllString(inline, -1)
			if max(len(inline), len(locations)) > o.MaxBytes || !slices.Equal(page, hit.FindAllString(locations, -1)) || strings.Contains(locations, "é") {
				t.Fatalf("%+v:\n%s\n%s", o, inline, locations)
			}
			got = append(got, page...)
			m := next.FindStringSubmatch(inline)
			if m == nil {
				break
			}
			o.Offset, _ = strconv.Atoi(m[1])
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	a := references(Hit{Path: "a\nb.py", Line: 1, Verdict: Reference, Text: "f('\x1b[2J\u202e\xff')", Container: "\x07"})
	a.Notes = []string{"\x1b]0;x"}
	want := "function f: 1 occurrence: 1 reference, complete\nnote: \\x1b]0;x\na\\nb.py:1: f('\\x1b[2J\\u202e\uFFFD') [in \\a]\n"
	if got := Text(a, Options{}); got != want {
		t.Errorf("%q", got)
	}
}

func TestExitStatus(t *testing.T) {
	incomplete := func(a *Answer) *Answer { a.Complete = false; return a }
	for i, c := range []struct {
		answer *Answer
		want   int
	}{
		{references(Hit{Verdict: Reference}), 0},
		{incomplete(references(Hit{Verdict: Possible})), 0},
		{references(Hit{Verdict: Mention}), 1},
		{incomplete(references()), 2},
		{&Answer{Op: Rename, Edit: &Edit{Declined: "no"}}, 1},
		{&Answer{Op: Diagnostics, Complete: true}, 0},
		{&Answer{Op: Diagnostics}, 2},
	} {
		if got := c.answer.ExitStatus(); got != c.want {
			t.Errorf("case %d: got %d, want %d", i, got, c.want)
		}
	}
}
