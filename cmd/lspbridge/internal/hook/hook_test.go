package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge"
)

func TestAnswer(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "sub", "a.py"), []byte("x = 2\ny = 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	from := Sources{
		Note: "NOTE",
		Worktree: func(dir string) string {
			if strings.HasPrefix(dir, root) {
				return root
			}
			return ""
		},
		NewErrors: func(_ string, files []bridge.EditedFile) (text string) {
			for _, f := range files {
				text += fmt.Sprintf("%s(%s)", f.Path, strings.ReplaceAll(string(f.Before), "\n", ";"))
			}
			return text
		},
	}
	const edit, call = `"hook_event_name": "PostToolUse", "cwd": "ROOT/sub", `, `"hook_event_name": "PreToolUse", "cwd": "ROOT/sub", `
	for name, c := range map[string]struct{ event, want string }{
		"old content":        {edit + `"tool_name": "Write", "tool_input": {"file_path": "a.py"}, "tool_response": {"originalFile": "old"}`, `"ROOT/sub/a.py(old)"`},
		"a replacement":      {edit + `"tool_name": "Edit", "tool_input": {"file_path": "a.py", "old_string": "1", "new_string": "2"}`, `(x = 1;y = 1;)"`},
		"an ambiguous one":   {edit + `"tool_name": "Edit", "tool_input": {"file_path": "a.py", "old_string": ":", "new_string": "="}`, `a.py()"`},
		"several":            {edit + `"tool_name": "multi_replace_string_in_file", "tool_input": {"replacements": [{"filePath": "a"}, {"filePath": "b"}, {"filePath": "a"}]}`, `"ROOT/sub/a()ROOT/sub/b()"`},
		"a patch":            {edit + `"tool_name": "apply_patch", "tool_input": {"command": "*** Update File: a\r\n*** Move to: b\n+*** Add File: c\n"}`, `"ROOT/sub/a()ROOT/sub/b()"`},
		"a tool that reads":  {edit + `"tool_name": "read_file", "tool_input": {"filePath": "a.py"}`, ""},
		"no input":           {edit + `"tool_name": "Edit"`, ""},
		"an unknown event":   {`"hook_event_name": "Stop"`, ""},
		"a subagent":         {`"hook_event_name": "SubagentStart"`, `{"hookSpecificOutput":{"additionalContext":"NOTE","hookEventName":"SubagentStart"}}`},
		"Copilot's subagent": {`"cwd": "ROOT", "agentName": "explore"`, `{"additionalContext":"NOTE"}`},
		"no path":            {call + `"tool_name": "mcp__lspbridge__trace_calls", "tool_input": {"depth": 2}`, `{"hookEventName":"PreToolUse","updatedInput":{"depth":2,"path":"ROOT"}}`},
		"a path of answers":  {call + `"tool_name": "mcp__lspbridge__read_source", "tool_input": {"path": "sub/a.py:1-2"}`, `"ROOT/sub/a.py:1-2"`},
		"a path from cwd":    {call + `"tool_name": "mcp__lspbridge__read_source", "tool_input": {"path": "a.py:1"}`, `"ROOT/sub/a.py:1"`},
		"changes since HEAD": {call + `"tool_name": "mcp__lspbridge__get_diagnostics", "tool_input": {}`, `{"path":"ROOT","since_head":true}`},
		"an absolute path":   {call + `"tool_name": "mcp__lspbridge__outline", "tool_input": {"path": "/other"}`, ""},
		"another server":     {call + `"tool_name": "mcp__other__outline", "tool_input": {}`, ""},
		"Codex's call":       {call + `"turn_id": "1", "tool_name": "mcp__lspbridge__outline", "tool_input": {}`, ""},
		"one worktree":       {`"hook_event_name": "PreToolUse", "cwd": "/other", "tool_name": "mcp__lspbridge__outline", "tool_input": {}`, ""},
		"Gemini's call":      {`"hook_event_name": "BeforeTool", "cwd": "ROOT", "tool_name": "mcp_lspbridge_outline", "tool_input": {}`, `"tool_input":{"path":"ROOT"}`},
	} {
		reply := Answer(strings.NewReader(strings.ReplaceAll("{"+c.event+"}", "ROOT", root)), from)
		got := strings.ReplaceAll(string(reply), root, "ROOT")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" || strings.Contains(got, "ecision") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
