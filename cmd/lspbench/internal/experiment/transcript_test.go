package experiment

import (
	"slices"
	"strings"
	"testing"
)

// Written from the message types that Claude Code documents, not captured from it.
const stream = `a banner
{"type":"system","subtype":"init","model":"m-1","claude_code_version":"2.1.0","tools":["Read"],"mcp_servers":[{"name":"code","status":"connected"}]}
{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"Looking."},{"type":"tool_use","id":"1","name":"mcp__code__find_references","input":{}}]}}
{"type":"assistant","message":{"id":"a","content":[{"type":"tool_use","id":"1","name":"mcp__code__find_references","input":{}}]}}
{"type":"user","message":{"content":"text"}}
{"type":"assistant","message":{"id":"b","content":[{"type":"tool_use","id":"2","name":"Read"},{"type":"tool_use","id":"3","name":"mcp__code__scan"}]}}
{"type":"result","subtype":"success","is_error":false,"result":"a.py:1","total_cost_usd":0.25,"usage":{"input_tokens":1,"output_tokens":20,"cache_read_input_tokens":300,"cache_creation_input_tokens":4000}}
`

func TestReadStream(t *testing.T) {
	arm := Arm{Server: []string{"x"}, Kinds: map[string]Kind{"scan": Text}}
	r := Record{Versions: map[string]string{}}
	if err := r.readStream([]byte(stream), arm); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(r.Calls, []Call{{"find_references", Semantic}, {"Read", Read}, {"scan", Text}}) || r.Answer != "a.py:1" ||
		*r.Tokens != (Tokens{1, 20, 300, 4000}) || *r.CostUSD != 0.25 || r.Versions["model"] != "m-1" || r.Versions["agent"] != "2.1.0" {
		t.Errorf("got %+v", r)
	}
	for _, c := range []struct{ old, with, want string }{
		{`"connected"`, `"failed"`, "did not connect"},
		{`"mcp_servers":[`, `"mcp_servers":[{"name":"mail"},`, `also had the MCP server "mail"`},
		{`["Read"]`, `["Read","Grep"]`, "had Grep"},
		{`"is_error":false`, `"is_error":true`, "reported an error"},
		{`"success"`, `"error_max_turns"`, "reported an error"},
		{`{"type":"result"`, `{"type":"resu`, "no result"},
	} {
		if err := r.readStream([]byte(strings.Replace(stream, c.old, c.with, 1)), arm); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s got %v, want %q", c.with, err, c.want)
		}
	}
}

func TestClaudePresetFollowsTheArm(t *testing.T) {
	agent, err := Agent{Preset: ClaudeCode}.resolved()
	if err != nil || !slices.Contains(agent.Command, "--strict-mcp-config") || !agent.canDenySearch() {
		t.Fatalf("%q, %v", agent.Command, err)
	}
	denied, editing := builtinTools(Arm{}, Task{}), builtinTools(Arm{OwnSearch: true}, Task{Check: []string{"x"}})
	if denied != "Read" || editing != "Read,Grep,Glob,Edit,Write" {
		t.Errorf("got %s and %s", denied, editing)
	}
}

func TestWarmGetsTheWorkspaceFlags(t *testing.T) {
	got := workspaceFlags([]string{"--tools", "core", "--server", "python=ty", "--no-watch", "--server=go=gopls", "-C", "2"})
	if want := []string{"--server", "python=ty", "--no-watch", "--server=go=gopls"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
