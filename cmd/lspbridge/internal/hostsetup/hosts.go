// Package hostsetup adds lspbridge to an MCP host's project configuration, and takes it
// out again. It only splices text, so all else that a file holds stays byte for byte.
package hostsetup

import (
	"fmt"
	"strings"
)

// Command is the program that hosts start, and the server's name in their
// files. It is not a path, because those files are usually committed.
const Command = "lspbridge"

// Host is one MCP host's conventions. Paths are relative to the root.
type Host struct {
	Name string
	// Next is what the user must still do in the host, and NextForAll what --all adds to that.
	Next, NextForAll string
	// Of configs and of notes, the first that exists is used, or else the first.
	configs, notes []string
	server         serverEntry
	// hooks go in hooksFile, which is "" for a host that runs no commands as hooks.
	hooksFile string
	hooks     hooksEntry
	skill     string
}

// An entry is text that belongs in a file.
type entry interface {
	// addTo returns text with the entry, and the same text if it has one.
	addTo(text, newline string) (string, error)
	// removeFrom returns text without the entry, and "" if nothing else is left.
	removeFrom(text, newline string) (string, error)
}

type serverEntry interface {
	entry
	// direct returns the entry that also keeps the host from hiding the tools behind a search.
	direct() entry
}

const (
	typedServer = `{"type": "stdio", "command": "lspbridge", "args": ["serve"]}`
	// An editor may start its servers in any folder.
	editorServer = `{"type": "stdio", "command": "lspbridge", "args": ["serve", "--root", "${workspaceFolder}"]}`

	sharedSkill = ".agents/skills/lspbridge/SKILL.md"
)

var hosts = []Host{
	{
		Name: "claude", Next: "start Claude Code in this project and approve the server",
		configs: []string{".mcp.json"}, notes: claudeFiles,
		server:    jsonEntry{section: "mcpServers", server: typedServer, directKey: "alwaysLoad", directValue: "true"},
		hooksFile: ".claude/settings.json", skill: ".claude/skills/lspbridge/SKILL.md",
		hooks: hooksEntry{host: "claude", timeout: 10, grouped: true, events: []hookEvent{
			{"PostToolUse", "Edit|Write|MultiEdit"}, {"PreToolUse", "mcp__lspbridge__.*"}, {"SubagentStart", ""},
		}},
	},
	{
		Name: "codex", Next: "restart Codex; it reads this file only in a trusted project", NextForAll: "trust the hooks in /hooks",
		configs: []string{".codex/config.toml"}, notes: []string{agentsFile},
		server:    codexEntry{},
		hooksFile: ".codex/hooks.json", skill: sharedSkill,
		hooks: hooksEntry{host: "codex", timeout: 10, grouped: true, events: []hookEvent{{"PostToolUse", "apply_patch|Edit|Write"}, {"SubagentStart", ""}}},
	},
	{
		Name: "cursor", Next: "enable the server in Cursor's MCP settings",
		configs: []string{".cursor/mcp.json"}, notes: []string{agentsFile},
		server:    jsonEntry{section: "mcpServers", server: editorServer},
		hooksFile: ".cursor/hooks.json", skill: sharedSkill,
		hooks: hooksEntry{host: "cursor", timeout: 10, versioned: true, events: []hookEvent{{"postToolUse", "Write|Delete"}}},
	},
	{
		Name: "vscode", Next: `start the server from "MCP: List Servers" in VS Code`,
		configs: []string{".vscode/mcp.json"}, notes: []string{agentsFile},
		server:    jsonEntry{section: "servers", server: editorServer},
		hooksFile: ".github/hooks/lspbridge.json", skill: sharedSkill,
		hooks: hooksEntry{host: "vscode", timeout: 10, versioned: true, events: []hookEvent{{"PostToolUse", ""}, {"subagentStart", ""}}},
	},
	{
		Name: "gemini", Next: "restart Gemini CLI, and look for the server in /mcp",
		configs: []string{".gemini/settings.json"}, notes: []string{"GEMINI.md"},
		server:    jsonEntry{section: "mcpServers", server: `{"command": "lspbridge", "args": ["serve"]}`},
		hooksFile: ".gemini/settings.json", skill: sharedSkill,
		// Its time-outs are in milliseconds.
		hooks: hooksEntry{host: "gemini", timeout: 10_000, grouped: true, events: []hookEvent{
			{"AfterTool", "^(write_file|replace)$"}, {"BeforeTool", "^mcp_+lspbridge_"},
		}},
	},
	{
		Name: "opencode", Next: "restart opencode", NextForAll: "if opencode rejects the key codemode, update opencode or take that key out",
		configs: []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"},
		// It reads CLAUDE.md only while there is no AGENTS.md.
		notes: []string{agentsFile, claudeFiles[0]},
		// opencode 2 prefers mcp.servers but reads both layouts; early versions of opencode 1 read only mcp.
		server: jsonEntry{
			section: "mcp", subsection: "servers", server: `{"type": "local", "command": ["lspbridge", "serve"]}`,
			directKey: "codemode", directValue: "false",
		},
		skill: sharedSkill,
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

// WithHooks lists the hosts that run commands as hooks.
func WithHooks() []string {
	var names []string
	for _, h := range hosts {
		if h.HasHooks() {
			names = append(names, h.Name)
		}
	}
	return names
}

// HasHooks reports whether the host runs commands as hooks.
func (h Host) HasHooks() bool { return h.hooksFile != "" }

// Find returns the host of that name.
func Find(name string) (Host, error) {
	for _, h := range hosts {
		if strings.EqualFold(h.Name, name) {
			return h, nil
		}
	}
	return Host{}, fmt.Errorf("there is no host %q; choose from %s", name, strings.Join(Names(), ", "))
}
