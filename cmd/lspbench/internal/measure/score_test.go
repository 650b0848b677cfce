package measure

import (
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus/corpustest"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

func at(path string, lines ...int) []oracle.Place {
	var places []oracle.Place
	for _, line := range lines {
		places = append(places, oracle.Place{Path: path, Line: line})
	}
	return places
}

func hits(path string, lines ...int) []arm.Hit {
	var found []arm.Hit
	for _, p := range at(path, lines...) {
		found = append(found, arm.Hit{Place: p})
	}
	return found
}

func TestScore(t *testing.T) {
	truth := oracle.Truth{
		Declarations: at("a", 2, 3), References: append(at("a", 10, 11), at("b", 1)...),
		Overrides: at("a", 20), OverrideUses: at("a", 21), Unsure: at("c", 1),
	}
	type counts [3]int // found, wrong, missed
	for _, test := range []struct {
		name         string
		kind         oracle.Kind
		hits         []arm.Hit
		lines, files counts
	}{
		{"nothing", oracle.References, nil, counts{0, 0, 3}, counts{0, 0, 2}},
		{"a line counts once", oracle.References, hits("a", 10, 10, 11), counts{2, 0, 1}, counts{1, 0, 1}},
		{"unscored lines", oracle.References, append(hits("a", 2, 20, 21), hits("c", 1)...), counts{0, 0, 3}, counts{1, 0, 1}},
		{"wrong lines", oracle.References, append(hits("b", 2), hits("d", 1, 2)...), counts{0, 3, 3}, counts{1, 1, 1}},
		{"one overload", oracle.Definition, hits("a", 3), counts{1, 0, 0}, counts{1, 0, 0}},
		{"a range", oracle.Definition, []arm.Hit{{Place: at("a", 1)[0], End: 5}}, counts{1, 0, 0}, counts{1, 0, 0}},
		{"an override instead", oracle.Definition, hits("a", 20), counts{0, 1, 1}, counts{1, 0, 0}},
	} {
		q := oracle.Question{Stratum: oracle.Stratum{Kind: test.kind}, Truth: truth}
		if s := score(q, test.hits); (counts{s.Found, s.Wrong, s.Missed}) != test.lines {
			t.Errorf("%s: by line %+v, want %v", test.name, s, test.lines)
		}
		if s := scoreFiles(q, test.hits); (counts{s.Found, s.Wrong, s.Missed}) != test.files {
			t.Errorf("%s: by file %+v, want %v", test.name, s, test.files)
		}
	}
}

func TestIsStale(t *testing.T) {
	probe := at("a", 13)[0]
	for _, test := range []struct {
		lines []int
		want  bool
	}{{[]int{4, 13}, false}, {[]int{4}, true}, {[]int{4, 12}, true}, {[]int{4, 12, 13}, true}} {
		if got := isStale(hits("a", test.lines...), probe, 10); got != test.want {
			t.Errorf("hits at %v: stale is %v", test.lines, got)
		}
	}
}

func TestReadsShowEachLineOnce(t *testing.T) {
	c := corpustest.New(t, "-- a.py --\none\ntwo\nthree\n")
	calls := reads(c, append(hits("a.py", 2, 2, 99), hits("gone.py", 5)...))
	if len(calls) != 1 || calls[0].Response != "two" {
		t.Errorf("got %+v", calls)
	}
}
