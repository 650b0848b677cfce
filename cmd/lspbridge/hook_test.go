package main

import (
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

const hookProject = `
-- prices.py --
rate: int = "high"

def net(amount: int) -> int:
    return amount
-- till.py --
from prices import net

net(1)
label: str = 1
`

// hook sends an event in which ROOT stands for the project's folder.
func (p *project) hook(host, event string) string {
	p.t.Helper()
	r := p.runWith(strings.ReplaceAll(event, "ROOT", p.root), "hook", host)
	if r.status != 0 || r.stderr != "" {
		p.t.Errorf("hook %s: %+v", host, r)
	}
	return r.stdout
}

func (p *project) replace(name, old, replacement string) {
	p.t.Helper()
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

func writeEvent(name string) string {
	return `{"hook_event_name": "PostToolUse", "cwd": "ROOT", "tool_name": "Write", "tool_input": {"file_path": "ROOT/` + name + `"}}`
}

// hookPatiently is for a test's busy machine, where the hook's 3 seconds would decide the result.
func (p *project) hookPatiently() { p.env = append(p.env, "LSPBRIDGE_HOOK_TIMEOUT=2m") }

// The events have the keys that each vendor documents; docs/hosts.md names the sources.
func TestHookTellsEachHostTheNewErrors(t *testing.T) {
	t.Parallel()
	p := newProject(t, hookProject)
	p.hookPatiently()
	p.want(0, "ready", "warm")
	const nested = `{"hookSpecificOutput":{"additionalContext":"TEXT","hookEventName":"PostToolUse"}}`
	for _, c := range []struct{ host, event, reply string }{
		{"claude", `{"session_id": "s", "transcript_path": "/t.jsonl", "cwd": "ROOT", "permission_mode": "default", "hook_event_name": "PostToolUse",
			"tool_name": "Edit", "tool_input": {"file_path": "ROOT/prices.py", "old_string": "amount: int", "new_string": "amount: int, tax: int"},
			"tool_response": {"filePath": "ROOT/prices.py"}, "tool_use_id": "u"}`, nested},
		{"codex", `{"session_id": "s", "turn_id": "t", "transcript_path": null, "cwd": "ROOT", "hook_event_name": "PostToolUse", "model": "m",
			"permission_mode": "default", "tool_name": "apply_patch", "tool_use_id": "u", "tool_response": "Success.",
			"tool_input": {"command": "*** Begin Patch\n*** Update File: prices.py\n@@\n-a\n+b\n*** End Patch\n"}}`, nested},
		{"cursor", `{"conversation_id": "c", "hook_event_name": "postToolUse", "cursor_version": "3", "workspace_roots": ["ROOT"], "cwd": "",
			"tool_name": "Write", "tool_input": {"file_path": "prices.py", "content": ""}, "tool_output": "{}", "duration": 5}`, `{"additional_context":"TEXT"}`},
		{"vscode", `{"timestamp": "2026-01-01T00:00:00Z", "hook_event_name": "PostToolUse", "cwd": "ROOT", "tool_name": "replace_string_in_file",
			"tool_input": {"filePath": "ROOT/prices.py", "oldString": "a", "newString": "b"}, "tool_use_id": "u", "tool_response": "edited"}`, nested},
		{"vscode", `{"hook_event_name": "PostToolUse", "session_id": "s", "cwd": "ROOT", "tool_name": "edit", "tool_input": {"path": "ROOT/prices.py"},
			"tool_result": {"result_type": "success", "text_result_for_llm": "edited"}}`, `{"additionalContext":"TEXT"}`},
		{"gemini", `{"session_id": "s", "cwd": "ROOT", "hook_event_name": "AfterTool", "timestamp": "2026-01-01T00:00:00Z", "tool_name": "write_file",
			"tool_input": {"file_path": "ROOT/prices.py", "content": ""}, "tool_response": {"llmContent": "written"}}`, strings.Replace(nested, "PostToolUse", "AfterTool", 1)},
	} {
		p.replace("prices.py", "amount: int", "amount: int, tax: int")
		const text = `lspbridge: 1 new error after this edit\ntill.py:3:1: error: Argument missing for parameter \"tax\"\n    net(1)\n`
		if got, want := p.hook(c.host, c.event), strings.Replace(c.reply, "TEXT", text, 1)+"\n"; got != want {
			t.Errorf("%s: got  %swant %s", c.host, got, want)
		}
		p.replace("prices.py", "amount: int, tax: int", "amount: int")
		if got := p.hook(c.host, c.event); got != "" {
			t.Errorf("%s: after the repair, got %s", c.host, got)
		}
	}
}

func TestHookInEachLanguage(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ files, edited, old, replacement, symbol, want, uses string }{
		"go": {`
-- go.mod --
module ex.test/m

go 1.24
-- lib/lib.go --
package lib

func Net(a int) int { return a }
-- main.go --
package main

import "ex.test/m/lib"

var old int = ""

func main() { lib.Net(1) }
`, "lib/lib.go", "func Net(a int)", "func Gross() {}\n\nfunc Net(a, b int)", "Net", "main.go:7:", "main.go:7"},
		"javascript": {`
-- lib.js --
function net() {}
function gross() {}
module.exports = { net, gross };
module.exports.late = 1;
-- main.js --
const { net } = require("./lib");
const { gross, late } = require("./lib");
require("./gone");
net();
`, "lib.js", ", gross }", " }", "net", "main.js:2:", "lib.js:3 main.js:1 main.js:4"},
		"typescript": {`
-- tsconfig.json --
{"compilerOptions": {"strict": true}}
-- lib.ts --
export function net(a: number) { return a; }
-- main.ts --
import { net } from "./lib";
const old: number = "";
net(1);
`, "lib.ts", "export function net(a: number", "\n\nexport function net(a: number, b: number", "net", "main.ts:3:", "main.ts:1 main.ts:3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.files)
			p.commit()
			p.hookPatiently()
			p.want(0, "ready", "warm")
			p.replace(c.edited, c.old, c.replacement)
			if got := p.hook("claude", writeEvent(c.edited)); !strings.Contains(got, "1 new error") || !strings.Contains(got, c.want) {
				t.Errorf("got %s", got)
			}
			// The server was shown the old text for a moment.
			p.wantReferences(c.symbol, c.uses)
			p.want(0, c.want, "diagnostics")
		})
	}
}

func TestHookFindsTheOldTextAfterAnotherQuestion(t *testing.T) {
	t.Parallel()
	p := newProject(t, hookProject)
	p.commit()
	p.hookPatiently()
	p.want(0, "ready", "warm")
	p.replace("prices.py", "return amount", "return missing")
	p.write("fresh.py", "nothing()\n")
	p.wantReferences("net", "till.py:1 till.py:3")

	// Hooks and questions run side by side, and no question may see the old text.
	var running sync.WaitGroup
	for name, want := range map[string]string{"prices.py": "prices.py:4:", "fresh.py": "fresh.py:1:"} {
		running.Go(func() {
			if got := p.hook("claude", writeEvent(name)); !strings.Contains(got, "1 new error") || !strings.Contains(got, want) {
				t.Errorf("%s: got %s", name, got)
			}
		})
	}
	for range 5 {
		p.want(0, "missing", "lsp", "textDocument/diagnostic", "--path", "prices.py")
	}
	running.Wait()
}

func TestHookReportsEachErrorOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, hookProject)
	p.hookPatiently()
	p.want(0, "ready", "warm")
	for _, step := range []struct{ added, want string }{{"first()\n", "prices.py:5:"}, {"# why\n", ""}, {"second()\n", "prices.py:7:"}} {
		p.write("prices.py", p.read("prices.py")+step.added)
		got := p.hook("claude", writeEvent("prices.py"))
		if (got == "") != (step.want == "") || !strings.Contains(got, step.want) || strings.Contains(got, "new errors") {
			t.Errorf("after adding %q, got %s", step.added, got)
		}
	}
}

func TestHookReportsTheImportsOfADeletedModule(t *testing.T) {
	t.Parallel()
	p := newProject(t, hookProject)
	p.hookPatiently()
	p.want(0, "ready", "warm")
	p.must(os.Remove(p.path("prices.py")))
	if got := p.hook("claude", writeEvent("prices.py")); !strings.Contains(got, "1 new error") || !strings.Contains(got, "till.py:1:") {
		t.Errorf("got %s", got)
	}
}

func TestHookIsSilentAndStartsNothing(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, hookProject)
	for _, event := range []string{writeEvent("prices.py"), "", "{broken", "[]", `{"hook_event_name": 1}`, writeEvent("../gone/a.py")} {
		if got := p.hook("claude", event); got != "" {
			t.Errorf("%q gave %s", event, got)
		}
	}
	for _, args := range [][]string{{"hook"}, {"hook", "emacs"}, {"hook", "claude", "--unknown"}} {
		if r := p.run(args...); r != (result{}) {
			t.Errorf("%v: %+v", args, r)
		}
	}
	if p.status().Running {
		t.Error("the hook started a daemon")
	}

	// The host keeps its end of the pipe open, and sends nothing.
	p.env = append(p.env, "LSPBRIDGE_HOOK_TIMEOUT=1ms")
	cmd := p.command("hook", "claude")
	_, err := cmd.StdinPipe()
	p.must(err)
	p.must(cmd.Run())
}

func TestHookGivesSubagentsTheNote(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "")
	p.hookPatiently()
	got := p.hook("claude", `{"session_id": "s", "cwd": "ROOT", "hook_event_name": "SubagentStart", "agent_id": "a", "agent_type": "Explore"}`)
	if !strings.Contains(got, "in place of grep") || !strings.Contains(got, `"hookEventName":"SubagentStart"`) {
		t.Errorf("got %s", got)
	}
}

func TestHookRoutesACallToTheWorktree(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "-- notes.txt --\nmain\n")
	p.hookPatiently()
	p.commit()
	p.git("worktree", "add", "-q", ".claude/worktrees/fix")
	p.write(".claude/worktrees/fix/notes.txt", "needle\n")
	got := p.hook("claude", `{"cwd": "ROOT/.claude/worktrees/fix", "hook_event_name": "PreToolUse",
		"tool_name": "mcp__lspbridge__search_code", "tool_input": {"pattern": "needle"}}`)
	var reply struct {
		HookSpecificOutput struct {
			UpdatedInput struct{ Pattern, Path string }
		}
	}
	p.must(json.Unmarshal([]byte(got), &reply))
	input := reply.HookSpecificOutput.UpdatedInput
	answer := p.ask("search", input.Pattern, input.Path)
	if answer.Root != p.path(".claude/worktrees/fix") || places(answer, format.Match) != "notes.txt:1" || strings.Contains(got, "ecision") {
		t.Errorf("%s led to %+v", got, answer)
	}
}
