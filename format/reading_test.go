package format

import (
	"fmt"
	"strings"
	"testing"
)

func hitAt(line int, verdict Verdict, change ...func(*Hit)) Hit {
	h := Hit{Path: "a.py", Line: line, Column: 1, Verdict: verdict, Text: "f()"}
	for _, apply := range change {
		apply(&h)
	}
	return h
}

func inTest(h *Hit)   { h.Test = true }
func unlikely(h *Hit) { h.Unlikely = true }

func atDepth(depth int) func(*Hit) { return func(h *Hit) { h.Depth, h.Target = depth, "f" } }

func mentionsAt(lines ...int) (hits []Hit) {
	for _, line := range lines {
		hits = append(hits, hitAt(line, Mention))
	}
	return hits
}

// skeleton gives an answer's lines after the first, with each hit as its line number.
func skeleton(a *Answer) string {
	var parts []string
	for _, line := range strings.Split(strings.TrimSpace(Text(a, Options{})), "\n")[1:] {
		if indent, rest, isHit := strings.Cut(line, "a.py:"); isHit {
			number, _, _ := strings.Cut(rest, ":")
			line = indent + number
		}
		if !strings.HasPrefix(line, "affected files") {
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, "|")
}

func TestOrderOfReferences(t *testing.T) {
	for name, c := range map[string]struct {
		hits []Hit
		want string
	}{
		"source before tests":   {[]Hit{hitAt(1, Reference, inTest), hitAt(2, Reference), hitAt(3, Declaration)}, "3|2|1"},
		"likelier first":        {[]Hit{hitAt(1, Possible, unlikely), hitAt(2, Possible)}, "possible (1):|2|possible, less likely (1):|1"},
		"nothing likelier":      {[]Hit{hitAt(1, Possible, unlikely)}, "possible (1):|1"},
		"five mentions":         {mentionsAt(1, 2, 3, 4, 5), "mentions:|1|2|3|4|5"},
		"six mentions":          {mentionsAt(1, 2, 3, 4, 5, 6), "mentions:|1|2|3|3 more mentions: repeat with offset=3"},
		"an unlikely mention":   {[]Hit{hitAt(1, Mention, unlikely), hitAt(2, Reference)}, "2|1 unlikely mention: repeat with offset=1"},
		"other hits are hidden": {[]Hit{hitAt(1, Other), hitAt(2, Reference)}, "2"},
	} {
		if got := skeleton(references(c.hits...)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestShapeOfCallers(t *testing.T) {
	first, second := atDepth(1), atDepth(2)
	for name, c := range map[string]struct {
		hits []Hit
		want string
	}{
		"certain before possible": {[]Hit{hitAt(1, Possible, first), hitAt(2, Reference, second), hitAt(3, Reference, first)}, "3|1|  2"},
		"tests apart":             {[]Hit{hitAt(1, Reference, first, inTest), hitAt(2, Reference, first)}, "2|in tests (1):|1"},
		"source below a test":     {[]Hit{hitAt(1, Reference, first, inTest), hitAt(2, Reference, second), hitAt(3, Reference, first)}, "3|1|  2"},
	} {
		a := references(c.hits...)
		a.Op, a.Direction = Calls, "callers"
		if got := skeleton(a); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFamilyCountsEachOccurrenceOnce(t *testing.T) {
	base := Symbol{Name: "Base.f", Kind: "method", Path: "a.py", Line: 1}
	override := Symbol{Name: "Sub.f", Kind: "method", Path: "a.py", Line: 2, Overrides: base.Place()}
	a := &Answer{Op: References, Subject: "f", Complete: true, Results: []Result{
		{Symbol: base, Hits: []Hit{hitAt(1, Declaration), hitAt(2, Related), hitAt(3, Reference), hitAt(4, Other)}},
		{Symbol: override, Hits: []Hit{hitAt(1, Related), hitAt(2, Declaration), hitAt(3, Related), hitAt(4, Reference)}},
	}}
	head, _, _ := strings.Cut(Text(a, Options{}), "\n")
	const want = "method Base.f and 1 override: 4 occurrences: 1 declaration, 1 reference, 2 related, complete 1|3|related, overrides and their uses:|2|4"
	if got := fmt.Sprint(head, " ", skeleton(a)); got != want {
		t.Errorf("got %s", got)
	}
}
