package experiment

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/internal/testbuild"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus/corpustest"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/standin"
)

// TestMain lets the test binary be an agent, which does what its prompt says.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "agent" {
		// Under the race detector, each agent would sleep for a second as it exits.
		os.Setenv("GORACE", os.Getenv("GORACE")+" atexit_sleep_ms=0")
		os.Exit(m.Run())
	}
	action, rest, _ := strings.Cut(os.Args[2], " ")
	var err error
	switch action {
	case "echo":
		fmt.Printf("%q", os.Args[2:])
	case "fail":
		fmt.Print("right")
		os.Exit(1)
	case "spawn":
		err = exec.Command(os.Args[0], "agent", "hold "+rest).Run()
	case "hold":
		var conn net.Conn
		if conn, err = net.Dial("tcp", rest); err == nil {
			_, err = io.Copy(io.Discard, conn)
		}
	case "write":
		files, _ := filepath.Glob("*")
		fmt.Print(files)
		err = os.WriteFile("made", nil, 0o600)
	case "check":
		_, err = os.Stat("made")
	case "mcp":
		err = standin.Run(context.Background(), rest, os.Args[4], nil, os.Stdout)
	}
	if err != nil {
		os.Exit(1)
	}
}

const project = "-- lib.py --\ndef flush(): pass\nflush()\nflush()\n"

// specFor makes an experiment in which each task is an action and its scoring.
func specFor(settings, arm string, tasks ...string) string {
	spec := fmt.Sprintf("root = '.'\nmodels = ['m']\n%s\n[agent]\ncommand = [%q, 'agent', '{prompt}', '{model}', '{mcp_config}']\n"+
		"deny_search = ['--no-search']\n[[arm]]\nname = 'a'\n%s\n", settings, os.Args[0], arm)
	for i, task := range tasks {
		spec += fmt.Sprintf("[[task]]\nname = 't%d'\nstratum = 's'\n%s\n", i, task)
	}
	return spec
}

// run keeps the experiment file and the results inside the repository, as a team would.
func run(ctx context.Context, t *testing.T, root, content string, opts Options) (records []Record, err error) {
	t.Helper()
	spec, err := load(t, root, content)
	if err != nil {
		t.Fatal(err)
	}
	opts.Out = filepath.Join(root, "results")
	plan, err := NewPlan(ctx, spec, opts)
	if err != nil {
		return nil, err
	}
	err = plan.Run(ctx, func(r Record) { records = append(records, r) })
	return records, err
}

func TestEpisodesAreCleanAndScored(t *testing.T) {
	root, check := corpustest.New(t, project).Root, fmt.Sprintf("check = [%q, 'agent', 'check']", os.Args[0])
	records, err := run(t.Context(), t, root, specFor("", "own_search = true\nprompt = ' '",
		"prompt = 'write'\n"+check,
		"prompt = 'write'\ncontains = ['[lib.py]']",
		"prompt = 'echo'\n"+check,
		"prompt = 'echo $(id); {model} é'\ncontains = ['\"echo $(id); {model} é\" \"m\"']",
		"prompt = 'fail'\nset = ['right']\nitem = 'right'",
	), Options{})
	if err != nil || len(records) != 5 {
		t.Fatal(records, err)
	}
	for i, want := range []bool{true, true, false, true, false} {
		if r := records[i]; r.Success != want || r.CallsFrom != "" || r.Flags != nil {
			t.Errorf("%+v", r)
		}
	}
	if r := records[4]; r.Status != Failed || *r.F1 != 0 || r.Answer != "right" {
		t.Errorf("%+v", r)
	}
	if _, err := os.Stat(filepath.Join(root, "made")); err == nil {
		t.Error("the agent wrote to the original")
	}
}

func TestStoppingAnAgentEndsItsChildren(t *testing.T) {
	for _, timeout := range []string{"2s", "1h"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		ctx, interrupt := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			conn, err := listener.Accept()
			if timeout == "1h" {
				interrupt()
			}
			if err == nil {
				_, _ = io.Copy(io.Discard, conn) // until the child is gone
				err = conn.Close()
			}
			ended <- err
		}()
		records, err := run(ctx, t, corpustest.New(t, project).Root,
			specFor("timeout = '"+timeout+"'", "own_search = true", fmt.Sprintf("prompt = 'spawn %s'\ncontains = ['x']", listener.Addr())), Options{})
		if timeout == "1h" && (err == nil || records != nil) || timeout != "1h" && (err != nil || records[0].Status != TimedOut) {
			t.Errorf("with timeout %s got %+v, %v", timeout, records, err)
		}
		_ = listener.Close()
		if err := <-ended; err != nil {
			t.Errorf("the child never started: %v", err)
		}
		interrupt()
	}
}

func TestResume(t *testing.T) {
	root := corpustest.New(t, project).Root
	log := filepath.Join(root, "results", recordsFile)
	spec := specFor("repeats = 2", "own_search = true", "prompt = 'echo'\ncontains = ['x']", "prompt = 'fail'\ncontains = ['x']")
	expect := func(want int, opts Options) {
		t.Helper()
		if records, err := run(t.Context(), t, root, spec, opts); err != nil || len(records) != want {
			t.Fatalf("ran %d episodes, want %d: %v", len(records), want, err)
		}
	}
	cut := func(bytes int64) {
		t.Helper()
		if info, err := os.Stat(log); err != nil || os.Truncate(log, info.Size()-bytes) != nil {
			t.Fatal("cannot cut the log", err)
		}
	}
	expect(2, Options{Repeats: 1})
	cut(1) // only the line end
	expect(2, Options{})
	cut(30)
	expect(1, Options{})
	expect(0, Options{})
	expect(2, Options{RetryFailed: true})
	if results, err := ReadResults(filepath.Dir(log)); err != nil || len(results.Records) != 4 || results.Retried != 2 {
		t.Errorf("%+v, %v", results, err)
	}

	refuse := func(want, spec string, opts Options) {
		t.Helper()
		if _, err := run(t.Context(), t, root, spec, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refuse("has changed", strings.Replace(spec, "'echo'", "'echo again'", 1), Options{})
	refuse("would mix", spec, Options{StandIn: true})
	refuse("no arm is named", spec, Options{Arms: []string{"b"}})
	if err := os.WriteFile(filepath.Join(root, "new.py"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	refuse("has changed", spec, Options{})
	if err := os.WriteFile(log, []byte(`{"version": 2}`+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	refuse("line 1: its format is version 2", spec, Options{})
}

func TestServers(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a language server")
	}
	bin := t.TempDir()
	if err := testbuild.Programs(bin, "lspbridge"); err != nil {
		t.Fatal(err)
	}
	opts := Options{Lspbridge: filepath.Join(bin, "lspbridge")}
	tasks := []string{"prompt = 'mcp `flush`'\ncontains = ['lib.py:1']", "prompt = 'echo'\ncontains = ['--no-search']"}

	records, err := run(t.Context(), t, corpustest.New(t, project).Root, specFor("", "serve = []", tasks...), opts)
	if err != nil {
		t.Fatal(err)
	}
	if r := records[0]; !r.Success || r.CallsFrom != FromTrace || !slices.Equal(r.Calls, []Call{{"find_definition", Semantic}}) || r.Flags != nil {
		t.Errorf("%+v", r)
	}
	if r := records[1]; !r.Success || !slices.Equal(r.Flags, []string{NoToolCall}) {
		t.Errorf("%+v", r)
	}

	other := fmt.Sprintf("server = [%q, 'serve', '--root', '{root}']\nwarm = [%[1]q, 'warm', '{root}']\nversion = [%[1]q, 'version']", opts.Lspbridge)
	records, err = run(t.Context(), t, corpustest.New(t, project).Root, specFor("", other, tasks[0]), opts)
	if err != nil || !records[0].Success || records[0].CallsFrom != "" || records[0].Versions["server"] == "" {
		t.Errorf("%+v, %v", records, err)
	}

	records, err = run(t.Context(), t, corpustest.New(t, project).Root, specFor("", "serve = ['--outptu']", tasks...), opts)
	if records != nil || err == nil || !strings.Contains(err.Error(), "--outptu") {
		t.Errorf("a mistyped flag gave %+v, %v", records, err)
	}
}

func TestSampledTasks(t *testing.T) {
	spec, err := load(t, corpustest.New(t, strings.Replace(project, "lib.py", "my lib.py", 1)).Root, specFor("sample = 3", "own_search = true"))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := NewPlan(t.Context(), spec, Options{})
	if err != nil || plan.Total != 1 || plan.Pending[0].task.score("my lib.py:1\n", "/repo") != 1 {
		t.Errorf("%+v, %v", plan, err)
	}
}
