package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSetupCommand(t *testing.T) {
	root := t.TempDir()
	setup := func(want string, args ...string) error {
		t.Helper()
		var out strings.Builder
		cmd := newRootCommand()
		cmd.SetOut(&out)
		cmd.SetArgs(append([]string{"setup", "--root", root}, args...))
		err := cmd.Execute()
		if !strings.Contains(out.String(), want) || strings.Contains(out.String(), "\x1b") {
			t.Errorf("setup %v: want %q and no terminal codes in %q", args, want, out.String())
		}
		return err
	}
	write := func(name, text string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("CLAUDE.md", "\x1b[31mred\n")
	write("opencode.json", "{broken")

	if err := setup(`+  "mcpServers": {`, "claude", "--note", "--dry-run"); err != nil {
		t.Error(err)
	}
	if err := setup(`"type": "local"`, "opencode", "--note"); err == nil {
		t.Error("a broken file was accepted")
	}
	if entries, _ := os.ReadDir(root); len(entries) != 2 {
		t.Errorf("a dry run or a refusal wrote files: %v", entries)
	}
	for _, want := range []string{"added lspbridge to .mcp.json", "already has lspbridge"} {
		if err := setup(want, "claude"); err != nil {
			t.Error(err)
		}
	}
	for _, args := range [][]string{{}, {"emacs"}} {
		if err := setup("", args...); err == nil || !strings.Contains(err.Error(), "claude, codex") {
			t.Errorf("setup %v: want the list of hosts, got %v", args, err)
		}
	}
}
