package hook

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// A host does not tell an MCP server that its agent has entered another worktree, but it
// does tell a hook. This file passes that on, in the path of each call.

// routed returns nil if the call needs no change. The reply never holds a decision, so
// the user is asked for permission as before.
func (e event) routed(worktreeAround func(string) string) object {
	tool, isOurs := cutAnyPrefix(e.Tool, "mcp__lspbridge__", "mcp_lspbridge_")
	arguments, isObject := e.Input.(object)
	// Codex takes new arguments only together with an approval.
	if !isOurs || !isObject || e.Cwd == "" || e.Turn != "" {
		return nil
	}
	path, _ := firstText(arguments, "path")
	symbol, _ := firstText(arguments, "symbol")
	root := worktreeAround(e.Cwd)
	if root == "" || filepath.IsAbs(path) || filepath.IsAbs(symbol) {
		return nil
	}
	arguments = maps.Clone(arguments)
	arguments["path"] = inWorktree(root, e.Cwd, strings.TrimSpace(path))
	if tool == "get_diagnostics" && strings.TrimSpace(path) == "" {
		arguments["since_head"] = true
	}
	if e.Name == "BeforeTool" {
		return e.reply("tool_input", arguments)
	}
	return e.reply("updatedInput", arguments)
}

// inWorktree reads a path from the root, as answers give it, unless only the agent's folder has it.
func inWorktree(root, cwd, path string) string {
	file, _, _ := strings.Cut(path, ":") // A line may follow.
	if !exists(filepath.Join(root, file)) && exists(filepath.Join(cwd, file)) {
		return filepath.Join(cwd, path)
	}
	return filepath.Join(root, path)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
