package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
)

const oneReference = "2 occurrences: 1 declaration, 1 reference, complete\n"

// scriptProject has one TypeScript function, Target, and one use of it.
func scriptProject(t *testing.T) *project {
	return newProject(t, scriptBase+"-- app/use.ts --\n"+scriptUser(""))
}

// mixedProject adds a Python function, work. The daemon then starts pyright
// unasked, which takes seconds, so it is for tests that need two servers.
func mixedProject(t *testing.T) *project {
	p := scriptProject(t)
	p.write("job.py", "def work(): pass\nwork()\n")
	return p
}

// faulty puts the fake in front of TypeScript's real server.
func (p *project) faulty(script lsptest.Script, stall string) *project {
	script.Real = installed(p.t, "native")
	command, err := json.Marshal(lsptest.New(p.t, script).Command)
	p.must(err)
	p.configure(fmt.Sprintf("limits.stall = %q\n[servers.faulty]\nlanguage = \"typescript\"\nextensions = [\".ts\"]\ncommand = %s\n", stall, command))
	return p
}

func TestFaultyServerIsRestartedAndTheQuestionRetried(t *testing.T) {
	t.Parallel()
	// Most cases wait idly for a hang to be noticed. With t.Parallel each would
	// hold one of the few places that go test has, so they share this test's.
	var cases sync.WaitGroup
	for name, script := range map[string]lsptest.Script{
		"never answers": {HangOn: "textDocument/definition", Lives: 1},
		"never starts":  {HangOn: "initialize", Lives: 1},
		"stops reading": {DeafOn: "textDocument/definition", Lives: 1},
		"crashes":       {CrashOn: "textDocument/definition", Lives: 1},
		"stray lines":   {Stray: true},
	} {
		cases.Go(func() {
			t.Run(name, func(t *testing.T) {
				scriptProject(t).faulty(script, "3s").wantReferences("Target", "app/use.ts:4")
			})
		})
	}
	cases.Wait()
}

func TestServerThatKeepsCrashingGivesAnHonestAnswer(t *testing.T) {
	t.Parallel()
	p := mixedProject(t).faulty(lsptest.Script{CrashOn: "textDocument/definition"}, "1m")
	a := p.ask("refs", "Target")
	if a.Complete || places(a, format.Possible) != "app/use.ts:4" || !strings.Contains(fmt.Sprint(a.Notes), "lsptest: crash") {
		t.Errorf("%+v", a)
	}
	p.want(0, "lsptest: crash", "status")
	p.wantReferences("work", "job.py:2")
}

// No question may pass over a failed request, whichever it sends.
func TestEveryFailedRequestLeavesAGap(t *testing.T) {
	t.Parallel()
	const shapes = "export interface Shape { area(): number }\nexport const one: Shape = { area: () => Target() };\nfunction Target() { return 1 }\n"
	for method, questions := range map[string][]string{
		"textDocument/definition":     {"refs shapes.ts:3", "calls one.area --direction callees", "rename shapes.ts:3 Other", "edit shapes.ts:3 --action delete"},
		"textDocument/implementation": {"impls Shape", "impls Shape.area"},
		"textDocument/diagnostic":     {"diagnostics shapes.ts"},
		"textDocument/documentSymbol": {"outline broken.ts"},
	} {
		t.Run(method, func(t *testing.T) {
			t.Parallel()
			p := scriptProject(t).faulty(lsptest.Script{FailOn: method}, "1m")
			p.write("shapes.ts", shapes)
			p.write("broken.ts", "function open() {\n")
			for _, question := range questions {
				if a := p.ask(strings.Fields(question)...); a.Complete || !strings.Contains(fmt.Sprint(a.Notes), "lsptest: failure") {
					t.Errorf("%s: %+v", question, a)
				}
			}
			if p.read("shapes.ts") != shapes {
				t.Error("an edit was made on an incomplete search")
			}
		})
	}
}

func TestSlowCallBlocksNoOther(t *testing.T) {
	t.Parallel()
	p := mixedProject(t).faulty(lsptest.Script{HangOn: "initialize"}, "10m")
	s := p.serve("--timeout", "10m")
	for id := 1; id <= 8; id++ {
		s.ask(id, "Target")
	}
	s.ask(9, "work")
	if id, text := s.receive(); id != 9 || !strings.Contains(text, "1 reference, complete") {
		t.Fatalf("reply %d: %s", id, text)
	}
	// A call whose time is up returns what it has.
	r := p.want(0, "INCOMPLETE", "refs", "Target", "--timeout", "200ms")
	if !strings.Contains(r.stdout, "time ran out while faulty is starting") || !strings.Contains(r.stdout, "app/use.ts:4") {
		t.Error(r.stdout)
	}
}

func TestDeadBackEndIsNeverAnEmptyAnswer(t *testing.T) {
	t.Parallel()
	p := scriptProject(t)
	p.flags = []string{"--server", "typescript=tsserver"}
	for round := range 2 {
		p.write("app/use.ts", strings.Repeat("\n", round)+scriptUser(""))
		p.wantReferences("Target", fmt.Sprint("app/use.ts:", 4+round))
		killed := 0
		for pid, command := range p.processes() {
			if strings.Contains(command, "tsserver.js") {
				p.kill(pid)
				killed++
			}
		}
		if killed == 0 {
			t.Fatalf("no tsserver among %v", p.processes())
		}
		p.wantReferences("lib/lib.ts:1", fmt.Sprint("app/use.ts:", 4+round))
	}
}

func TestNoChildOutlivesServe(t *testing.T) {
	t.Parallel()
	for name, signal := range map[string]syscall.Signal{"end of input": 0, "SIGTERM": syscall.SIGTERM, "SIGKILL": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := mixedProject(t)
			s := p.serve("--no-daemon", "--server", "typescript=tsserver", "--timeout", "5m")
			if text := s.references("Target") + s.references("work"); strings.Count(text, "complete") != 2 || len(p.processes()) < 4 {
				t.Fatalf("%s%v", text, p.processes())
			}
			if signal == 0 {
				p.must(s.stdin.Close())
			} else {
				p.must(s.cmd.Process.Signal(signal))
			}
			p.wantNoProcesses()
		})
	}
}

func TestManyFilesNeedFewDescriptors(t *testing.T) {
	t.Parallel()
	p := mixedProject(t)
	for i := range 20_000 {
		p.write(fmt.Sprintf("data/%d/%d.txt", i%400, i), "text")
	}
	// A client that leaves while the files are being listed is not kept waiting.
	hasty := p.serve("--no-daemon")
	p.must(hasty.stdin.Close())
	p.wantNoProcesses()

	cmd := p.command("serve", "--no-daemon", "--timeout", "5m")
	limited := exec.Command("sh", append([]string{"-c", `ulimit -n 256 && exec "$@"`, "sh"}, cmd.Args...)...)
	limited.Dir, limited.Env = cmd.Dir, cmd.Env
	s := p.start(limited)
	s.references("work")
	var counts []int
	for round := range 6 {
		p.write("app/use.ts", strings.Repeat("\n", round)+scriptUser(""))
		if text := s.references("Target"); !strings.HasPrefix(text, oneReference) {
			t.Fatal(text)
		}
		counts = append(counts, descriptors(limited.Process.Pid))
	}
	if counts[5] > counts[0]+3 {
		t.Errorf("descriptors grew: %v", counts)
	}
}
