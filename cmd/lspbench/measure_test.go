package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus/corpustest"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

func lspbench(t *testing.T, args ...string) (string, error) {
	t.Helper()
	var out bytes.Buffer
	cmd := rootCommand()
	cmd.SetArgs(args)
	cmd.SetOut(&out)
	cmd.SetErr(t.Output())
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

// smallProject has distinctive names, and noisy ones that are mostly prose and partly aliased.
func smallProject() string {
	var lib, uses, prose strings.Builder
	for i := range 4 {
		fmt.Fprintf(&lib, "def clear%[1]d(): pass\ndef noisy%[1]d(): pass\n", i)
		fmt.Fprintf(&uses, "from lib import clear%[1]d\nclear%[1]d()\nfrom lib import noisy%[1]d as alias%[1]d\nalias%[1]d()\n", i)
		prose.WriteString(strings.Repeat(fmt.Sprintf("noisy%d\n", i), 5))
	}
	return "-- lib.py --\n" + lib.String() + "-- uses.py --\n" + uses.String() + "-- notes.md --\n" + prose.String()
}

// measured runs some arms on smallProject, and checks that they leave it alone.
func measured(t *testing.T, args ...string) results.Results {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a language server or ripgrep")
	}
	c, out := corpustest.New(t, smallProject()), t.TempDir()
	before, err := os.Stat(c.Path("uses.py"))
	if err != nil {
		t.Fatal(err)
	}
	printed, err := lspbench(t, append([]string{"measure", "--root", c.Root, "--out", out, "--n", "1", "--edits", "2"}, args...)...)
	if err != nil {
		t.Fatal(err)
	}
	if after, err := os.Stat(c.Path("uses.py")); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("the original was edited: %v", err)
	}
	path := filepath.Join(out, "results.json")
	if again, err := lspbench(t, "merge", "--out", t.TempDir(), path, path); err != nil || again != printed {
		t.Errorf("merging a run with itself gave %v:\n%s\nwant:\n%s", err, again, printed)
	}
	r, err := results.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func checkExact(t *testing.T, c results.Corpus, name string) {
	t.Helper()
	a := c.Arm(name)
	if a == nil {
		t.Fatalf("%s did not run: %+v", name, c.Arms)
	}
	samples := slices.Concat(a.Cold, a.Questions, a.Edits, a.NewClient)
	if len(samples) != 1+4+2+1 || len(a.Notes) > 0 || a.Memory.Total == 0 {
		t.Errorf("%s has %d samples, notes %q and memory %+v", name, len(samples), a.Notes, a.Memory)
	}
	for _, s := range samples {
		if !s.Right() || s.Stale || s.Tokens == 0 || s.Source == (s.Reads > 0) {
			t.Errorf("%s: %+v, scoring %+v", name, s, s.Lines)
		}
	}
}

func TestRawServerAgreesWithTheOracle(t *testing.T) {
	c := measured(t, "--arms", "raw,gopls-mcp").Corpora[0]
	checkExact(t, c, arm.Raw)
	if reason := c.Arms[1].NotRun; reason != arm.ErrInapplicable.Error() {
		t.Errorf("gopls on Python was not run because %q", reason)
	}
}

// This also fails when lspbridge's wording drifts from what its arm can read.
func TestBridgeArmAndScaling(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a language server")
	}
	r := measured(t, "--arms", "lspbridge", "--scale", "2", "--lspbridge", program(t, "lspbridge"))
	checkExact(t, r.Corpora[0], arm.Inline)
	outlines := r.Corpora[0].Arm(arm.Inline).ColdOutlines
	if len(outlines) == 0 || !outlines[0].SameAsWarm {
		t.Errorf("the outlines with nothing running are %+v", outlines)
	}
	if len(r.Scaling) != 1 {
		t.Fatalf("scaling is %+v", r.Scaling)
	}
	s := r.Scaling[0]
	if memory := s.Large.Memory; s.NotRun != "" || s.Large.Size.Files != 2*s.Small.Size.Files || memory.Own == 0 || memory.Own >= memory.Total {
		t.Errorf("scaling is %+v", s)
	}
}

func TestRipgrepFindsProseAndMissesAliases(t *testing.T) {
	c := measured(t, "--arms", "ripgrep").Corpora[0]
	if c.Arm(arm.Ripgrep) == nil {
		t.Fatalf("ripgrep did not run: %+v", c.Arms)
	}
	questions := c.Arm(arm.Ripgrep).Questions
	i := slices.IndexFunc(questions, func(s results.Sample) bool { return s.Kind == oracle.References && s.Noisy })
	if i < 0 {
		t.Fatalf("no noisy references question among %+v", questions)
	}
	if s := questions[i].Lines; s.Found != 1 || s.Wrong != 5 || s.Missed != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestWrongUsage(t *testing.T) {
	tiny := corpustest.New(t, "-- a.py --\n").Root
	for want, args := range map[string][]string{
		"no arm is named":    {"measure", "--arms", "grep"},
		"no corpus is named": {"measure", "--corpus", "linux"},
		"at least 1":         {"measure", "--n", "0"},
		"--lspbridge":        {"measure", "--lspbridge", filepath.Join(tiny, "missing")},
		"too small":          {"measure", "--root", tiny, "--out", t.TempDir()},
		"has no Go, Python":  {"questions", "--root", t.TempDir()},
	} {
		if _, err := lspbench(t, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", args, err, want)
		}
	}
}
