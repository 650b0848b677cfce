package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
)

// The stand-in is a subcommand, and a kill needs a process, so this test uses real binaries.
func TestExampleExperimentSurvivesAKill(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a language server, and downloads a corpus")
	}
	const example, task = "../../docs/examples/experiment.toml", "references Timeout"
	binary, out := program(t, "lspbench"), filepath.Join(t.TempDir(), "results")
	run := func(args ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), binary,
			append([]string{"run", example, "--out", out, "--stand-in", "--repeats", "1"}, args...)...)
	}
	expect := func(want string, args ...string) {
		t.Helper()
		if output, err := run(args...).CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Fatalf("%q gave %v, want %q:\n%s", args, err, want, output)
		}
	}
	expect("70 episodes", "--dry-run")
	if _, err := os.Stat(out); err == nil {
		t.Error("a dry run made the output folder")
	}

	killAfter(t, run("--task", task), "[2/7]")
	log := filepath.Join(out, "episodes.jsonl")
	before, err := os.ReadFile(log)
	if n := bytes.Count(before, []byte("\n")); err != nil || n < 2 || n >= 7 {
		t.Fatalf("the killed run left %d episodes: %v", n, err)
	}
	expect("of which 0 failed", "--task", task)
	if after, err := os.ReadFile(log); err != nil || !bytes.HasPrefix(after, before) || bytes.Count(after, []byte("\n")) != 7 {
		t.Fatalf("resuming gave %v:\n%s", err, after)
	}
	// Every arm has had one task. The arm that needs no warm-up gets the rest.
	expect("9 episodes run, of which 0 failed", "--arm", "text")
	expect("1 episodes run, of which 0 failed", "--arm", "inline", "--task", "rename Timeout")

	results, err := experiment.ReadResults(out)
	if err != nil {
		t.Fatal(err)
	}
	record := func(arm, task string) experiment.Record {
		return results.Records[experiment.Key{Arm: arm, Model: experiment.StandIn, Task: task, Repeat: 1}]
	}
	for _, arm := range results.Arms[1:] {
		r := record(arm, task)
		if !r.Success || r.Calls[0].Tool != "find_references" || r.Versions["pyright"] == "" || r.Versions["server"] == "" ||
			slices.Contains(r.Calls, experiment.Call{Tool: "Read", Kind: experiment.Read}) != (arm == "locations") {
			t.Errorf("%+v", r)
		}
	}
	if r := record("text", task); r.Success || *r.F1 == 0 {
		t.Errorf("grep should find a noisy name's references, and more: %+v", r)
	}
	if record("both", task).Versions["tool descriptions"] == record("both-terse", task).Versions["tool descriptions"] {
		t.Error("the terse arm has the actionable descriptions")
	}
	if !record("text", "rename prepend_scheme_if_needed").Success || record("text", "rename Timeout").Success || !record("inline", "rename Timeout").Success {
		t.Error("replacing text should rename only the distinctive name, and the references should rename the noisy one")
	}

	if _, err := lspbench(t, "report", out); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"report.md", "report.html"} {
		content, err := os.ReadFile(filepath.Join(out, name))
		for _, want := range []string{"not from a model", "17 of 210 episodes", "Too few questions", "inline − locations"} {
			if !strings.Contains(string(content), want) {
				t.Errorf("%s lacks %q: %v", name, want, err)
			}
		}
	}
}

func killAfter(t *testing.T, cmd *exec.Cmd, progress string) {
	t.Helper()
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if t.Log(lines.Text()); strings.HasPrefix(lines.Text(), progress) {
			return
		}
	}
	t.Fatalf("the run ended before %s", progress)
}
