// Package hostsetup adds lspbridge to an MCP host's project configuration. It
// only ever inserts text, so all that a file held stays byte for byte.
package hostsetup

import (
	"fmt"
	"strings"
)

// Command is the program that hosts start, and the server's name in their
// files. It is not a path, because those files are usually committed.
const Command = "lspbridge"

// Host is one MCP host's conventions.
type Host struct {
	Name string
	// Next is what the user must still do in the host.
	Next string
	// configs and notes are relative to the root. The first that exists is
	// used, or else the first.
	configs, notes []string
	entry          entry
}

// An entry is text that belongs in a file.
type entry interface {
	// addTo returns text with the entry, and the same text if it has one.
	addTo(text, newline string) (string, error)
}

const (
	typedServer = `{"type": "stdio", "command": "lspbridge", "args": ["serve"]}`
	// An editor may start its servers in any folder.
	editorServer = `{"type": "stdio", "command": "lspbridge", "args": ["serve", "--root", "${workspaceFolder}"]}`
)

var hosts = []Host{
	{
		Name: "claude", Next: "start Claude Code in this project and approve the server",
		configs: []string{".mcp.json"}, notes: []string{"CLAUDE.md", ".claude/CLAUDE.md"},
		entry: jsonEntry{section: "mcpServers", server: typedServer},
	},
	{
		Name: "codex", Next: "restart Codex; it reads this file only in a trusted project",
		configs: []string{".codex/config.toml"}, notes: []string{"AGENTS.md"},
		entry: codexEntry{},
	},
	{
		Name: "cursor", Next: "enable the server in Cursor's MCP settings",
		configs: []string{".cursor/mcp.json"}, notes: []string{"AGENTS.md"},
		entry: jsonEntry{section: "mcpServers", server: editorServer},
	},
	{
		Name: "vscode", Next: `start the server from "MCP: List Servers" in VS Code`,
		configs: []string{".vscode/mcp.json"}, notes: []string{"AGENTS.md"},
		entry: jsonEntry{section: "servers", server: editorServer},
	},
	{
		Name: "gemini", Next: "restart Gemini CLI, and look for the server in /mcp",
		configs: []string{".gemini/settings.json"}, notes: []string{"GEMINI.md"},
		entry: jsonEntry{section: "mcpServers", server: `{"command": "lspbridge", "args": ["serve"]}`},
	},
	{
		Name: "opencode", Next: "restart opencode",
		configs: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}, notes: []string{"AGENTS.md"},
		// opencode 2 prefers mcp.servers but reads both layouts; opencode 1 reads only mcp.
		entry: jsonEntry{section: "mcp", subsection: "servers", server: `{"type": "local", "command": ["lspbridge", "serve"]}`},
	},
}

// Names lists the hosts that [Find] knows.
func Names() []string {
	var names []string
	for _, h := range hosts {
		names = append(names, h.Name)
	}
	return names
}

// Find returns the host of that name.
func Find(name string) (Host, error) {
	for _, h := range hosts {
		if strings.EqualFold(h.Name, name) {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("there is no host %q; choose from %s", name, strings.Join(Names(), ", "))
}
