package experiment

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// serverName is the same in every arm, so that it tells the model nothing.
const serverName = "code"

// Kind is what a tool does.
type Kind string

// The kinds of tool.
const (
	Semantic Kind = "semantic"
	Text     Kind = "text"
	Read     Kind = "read"
	Other    Kind = "other"
)

var knownKinds = map[string]Kind{"Grep": Text, "Glob": Text, "search_code": Text, "Read": Read, "read_source": Read}

func (a Arm) call(tool string, ofServer bool) Call {
	fallback := Other
	if ofServer {
		fallback = Semantic
	}
	return Call{Tool: tool, Kind: cmp.Or(a.Kinds[tool], knownKinds[tool], fallback)}
}

// An event is a line of Claude Code's --output-format stream-json.
type event struct {
	Type, Subtype, Model, Result string
	Version                      string                          `json:"claude_code_version"`
	Servers                      []struct{ Name, Status string } `json:"mcp_servers"`
	Tools                        []string
	Message                      struct {
		Content []struct{ Type, ID, Name string }
	}
	IsError bool     `json:"is_error"`
	Cost    *float64 `json:"total_cost_usd"`
	Usage   *struct {
		Input      int `json:"input_tokens"`
		Output     int `json:"output_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
	}
}

// readStream fills in what the agent did, and returns why that was a failure, if it was.
func (r *Record) readStream(stream []byte, arm Arm) error {
	r.CallsFrom = FromStream
	var setup error
	outcome := errors.New("the agent's stream has no result")
	seen := map[string]bool{}
	for line := range bytes.Lines(stream) {
		var e event
		// Wrappers print banners, and events that are not read here give keys other types.
		if json.Unmarshal(line, &e) != nil {
			continue
		}
		switch {
		case e.Type == "system" && e.Subtype == "init":
			r.Versions["model"] = e.Model
			r.Versions["agent"] = cmp.Or(r.Versions["agent"], e.Version)
			setup = e.checkSetup(arm)
		case e.Type == "assistant":
			for _, block := range e.Message.Content {
				if block.Type == "tool_use" && (block.ID == "" || !seen[block.ID]) {
					seen[block.ID] = true
					r.Calls = append(r.Calls, arm.call(strings.CutPrefix(block.Name, "mcp__"+serverName+"__")))
				}
			}
		case e.Type == "result":
			r.Answer, r.CostUSD, outcome = e.Result, e.Cost, nil
			if e.Usage != nil {
				r.Tokens = (*Tokens)(e.Usage)
			}
			if e.IsError || e.Subtype != "success" {
				outcome = fmt.Errorf("the agent reported an error: %s", cmp.Or(e.Result, e.Subtype))
			}
		}
	}
	return cmp.Or(setup, outcome)
}

// checkSetup catches an episode that ran with other tools than its arm's.
func (e event) checkSetup(arm Arm) error {
	connected := false
	for _, server := range e.Servers {
		if server.Name != serverName {
			return fmt.Errorf("the agent also had the MCP server %q", server.Name)
		}
		connected = server.Status == "connected" || server.Status == "pending"
	}
	if arm.hasServer() && !connected {
		return errors.New("the agent did not connect to the arm's MCP server")
	}
	for _, tool := range e.Tools {
		if !arm.OwnSearch && (tool == "Grep" || tool == "Glob" || tool == "Bash") {
			return fmt.Errorf("the agent had %s, which the arm denies", tool)
		}
	}
	return nil
}

// readTrace takes the calls from what lspbridge serve --trace wrote.
func (r *Record) readTrace(trace []byte, arm Arm) {
	r.CallsFrom = FromTrace
	for line := range bytes.Lines(trace) {
		var call struct{ Tool string }
		// A time-out can cut the last line short.
		if json.Unmarshal(line, &call) == nil {
			r.Calls = append(r.Calls, arm.call(call.Tool, true))
		}
	}
}
