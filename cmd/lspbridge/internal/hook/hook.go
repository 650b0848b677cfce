// Package hook reads the events that hosts send to a hook, and words the replies.
//
// It goes by the shape of an event, and not by the host that was named, because Cursor
// and VS Code also run the hooks in Claude Code's settings, each with its own events.
package hook

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/bridge"
)

// maxEventBytes is ample for an event that holds a file twice.
const maxEventBytes = 16 << 20

// Sources are what replies are made from.
type Sources struct {
	// Note tells a subagent when to use lspbridge.
	Note string
	// Worktree returns the root around a folder if it is one of several worktrees, and else "".
	Worktree func(dir string) string
	// NewErrors returns the text for the agent, or "". Dir is in the project of the files.
	NewErrors func(dir string, files []bridge.EditedFile) string
}

type object = map[string]any

// event holds the keys of every host.
type event struct {
	Name  string   `json:"hook_event_name"`
	Cwd   string   `json:"cwd"`
	Roots []string `json:"workspace_roots"`

	// Turn is sent only by Codex.
	Turn string `json:"turn_id"`

	Tool     string `json:"tool_name"`
	Input    any    `json:"tool_input"`
	Response any    `json:"tool_response"`
	// These are sent only by the Copilot agent of VS Code.
	CopilotResult   any    `json:"tool_result"`
	CopilotSubagent string `json:"agentName"`
}

// Answer returns the reply to an event, which is empty if there is nothing to say.
func Answer(input io.Reader, from Sources) []byte {
	var e event
	decoder := json.NewDecoder(io.LimitReader(input, maxEventBytes))
	decoder.UseNumber() // Arguments are sent back as they came.
	if decoder.Decode(&e) != nil {
		return nil
	}
	if e.Name == "" && e.CopilotSubagent != "" { // That event has no name.
		e.Name = "SubagentStart"
	}
	var reply object
	switch e.Name {
	case "PostToolUse", "postToolUse", "AfterTool":
		if files := e.editedFiles(); len(files) > 0 {
			reply = e.withContext(from.NewErrors(existingDir(files[0].Path), files))
		}
	case "SubagentStart":
		reply = e.withContext(from.Note)
	case "PreToolUse", "BeforeTool":
		reply = e.routed(from.Worktree)
	}
	if reply == nil {
		return nil
	}
	text, _ := json.Marshal(reply) // What was decoded from JSON always encodes.
	return append(text, '\n')
}

// withContext returns nil for no text. Codex rejects a reply with any other key.
func (e event) withContext(text string) object {
	switch {
	case text == "":
		return nil
	case e.Name == "postToolUse":
		return object{"additional_context": text}
	case e.CopilotResult != nil, e.CopilotSubagent != "":
		return object{"additionalContext": text}
	}
	return e.reply("additionalContext", text)
}

func (e event) reply(key string, value any) object {
	return object{"hookSpecificOutput": object{"hookEventName": e.Name, key: value}}
}

// absolute reads a path from the agent's folder. Cursor may send an empty cwd.
func (e event) absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	dir := e.Cwd
	if dir == "" && len(e.Roots) > 0 {
		dir = e.Roots[0]
	}
	abs, _ := filepath.Abs(filepath.Join(dir, name)) // With no current folder, no file is found.
	return abs
}

// existingDir returns the nearest folder around a file, which may have been deleted with its own.
func existingDir(file string) string {
	dir := filepath.Dir(file)
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// firstText returns the first of some keys that a JSON value has as a string.
func firstText(value any, keys ...string) (string, bool) {
	members, _ := value.(object)
	for _, key := range keys {
		if text, ok := members[key].(string); ok {
			return text, true
		}
	}
	return "", false
}

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest, true
		}
	}
	return text, false
}
