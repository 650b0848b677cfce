package hostsetup

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
)

func apply(t *testing.T, name, root string, plan func(Host) ([]Change, error)) {
	t.Helper()
	host, err := Find(name)
	must(t, err)
	changes, err := plan(host)
	must(t, err)
	for _, c := range changes {
		must(t, c.Apply())
	}
	again, err := plan(host)
	must(t, err)
	for _, c := range again {
		if c.Needed() {
			t.Errorf("in %s, a second run would change:\n%s", root, c.Diff())
		}
	}
}

func addAll(t *testing.T, host, root string) {
	t.Helper()
	apply(t, host, root, func(h Host) ([]Change, error) { return h.Plan(root, Parts{All: true}) })
}

func removeAll(t *testing.T, host, root string) {
	t.Helper()
	apply(t, host, root, func(h Host) ([]Change, error) { return h.PlanRemoval(root) })
}

// tree gives a folder the content "/".
func tree(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if files[name] = "/"; err == nil && !entry.IsDir() {
			files[name] = read(t, root, name)
		}
		return err
	}))
	return files
}

var usersFiles = map[string]string{
	"AGENTS.md": "# Rules\r\n", "CLAUDE.md": "# Mine\n", "GEMINI.md": "\ufeff# Mine\n",
	".mcp.json":             "{\n  \"mcpServers\": {\n    \"a\": {\"command\": \"a\"}\n  }\n}\n",
	".claude/settings.json": "{\n\t\"hooks\": {\n\t\t\"PostToolUse\": [\n\t\t\t{\"matcher\": \"Edit\", \"hooks\": [{\"command\": \"fmt\"}]}\n\t\t]\n\t}\n}\n",
	".codex/config.toml":    "model = 'm' # mine\n",
	".cursor/hooks.json":    "{\r\n  \"version\": 1,\r\n  \"hooks\": {\r\n    \"stop\": [] // mine\r\n  }\r\n}\r\n",
	".gemini/settings.json": "// mine\n{\n  \"version\": 3,\n}\n",
	"opencode.jsonc":        "{\n  \"mcp\": {\n    \"a\": {}\n  }\n}\n",
}

func TestRemovalRestoresEveryByte(t *testing.T) {
	for _, host := range Names() {
		for _, files := range []map[string]string{nil, usersFiles, {"AGENTS.md": "# Rules\n"}, {"CLAUDE.md": "# Rules\n"}, {"CLAUDE.md": "@AGENTS.md\n"}} {
			for _, isPlainFirst := range []bool{false, true} {
				root := project(t, files)
				before := tree(t, root)
				if isPlainFirst {
					setUp(t, host, root)
				}
				addAll(t, host, root)
				removeAll(t, host, root)
				if after := tree(t, root); !maps.Equal(before, after) {
					t.Errorf("%s:\nbefore %q\nafter  %q", host, before, after)
				}
			}
		}
	}
}

func TestAllIsAsDocumented(t *testing.T) {
	docs := strings.Join(strings.Fields(read(t, "../../../..", "docs/hosts.md")), " ")
	for host, direct := range map[string]string{
		"claude": `"alwaysLoad": true`, "codex": `omit_tools_from = ["deferred"]`, "opencode": `"codemode": false`, "cursor": "", "vscode": "", "gemini": "",
	} {
		fresh, upgraded := project(t, nil), project(t, nil)
		config := setUp(t, host, upgraded)[0].Name
		addAll(t, host, fresh)
		addAll(t, host, upgraded)
		files := tree(t, fresh)
		if !maps.Equal(files, tree(t, upgraded)) || !strings.Contains(files[config], direct) || !strings.Contains(docs, direct) {
			t.Errorf("%s: want %s in the docs and in\n%q\nand the same in\n%q", host, direct, files, tree(t, upgraded))
		}
		for name, text := range files {
			if text != "/" && !strings.Contains(docs, "`"+name+"`") {
				t.Errorf("%s: docs/hosts.md does not name %s", host, name)
			}
			if strings.HasSuffix(name, ".json") && !json.Valid([]byte(text)) {
				t.Errorf("%s: %s is not strict JSON:\n%s", host, name, text)
			}
		}
	}
}

func TestAnEditedServerKeepsItsFlags(t *testing.T) {
	for _, c := range []struct{ host, file, text, want string }{
		{"claude", ".mcp.json", `{"mcpServers": {"lspbridge": {"command": "lspbridge", "args": ["serve", "--read-only"]}}}`, `"alwaysLoad": true`},
		{"codex", ".codex/config.toml", "[mcp_servers.lspbridge]\nargs = ['--read-only']\n\n[mcp_servers.lspbridge.env]\nA = 'a'\n", codexDirect},
	} {
		root := project(t, map[string]string{c.file: c.text})
		addAll(t, c.host, root)
		if got := read(t, root, c.file); !strings.Contains(got, c.want) || !strings.Contains(got, "--read-only") {
			t.Errorf("%s became:\n%s", c.file, got)
		}
		removeAll(t, c.host, root)
		if left := tree(t, root); len(left) != 1 {
			t.Errorf("%s: left %q", c.host, left)
		}
	}
}

func TestANewFileHidesNoInstructions(t *testing.T) {
	for _, c := range []struct{ host, has, file, want string }{
		{"claude", "AGENTS.md", "CLAUDE.md", "@AGENTS.md\n<!-- added by lspbridge setup -->\n\n" + note},
		{"opencode", "CLAUDE.md", "CLAUDE.md", "# Rules\n\n" + note},
		{"codex", "CLAUDE.md", "AGENTS.md", claudeLead("CLAUDE.md") + "\n" + note},
		{"codex", "README.md", "AGENTS.md", note},
	} {
		root := project(t, map[string]string{c.has: "# Rules\n"})
		setUp(t, c.host, root)
		if got := read(t, root, c.file); got != c.want {
			t.Errorf("%s beside %s wrote:\n%s", c.host, c.has, got)
		}
	}
}

func TestOnlyAnUneditedNoteIsReplacedOrRemoved(t *testing.T) {
	old := withNewline("# Rules\n\n"+earlierNotes[0]+"\n## More\n", "\r\n")
	edited := strings.Replace(old, "before grep", "always", 1)
	for text, want := range map[string][2]string{
		old:    {withNewline("# Rules\n\n"+note+"\n## More\n", "\r\n"), "# Rules\r\n\r\n## More\r\n"},
		edited: {edited, edited},
	} {
		root := project(t, map[string]string{"AGENTS.md": text})
		addAll(t, "codex", root)
		added := read(t, root, "AGENTS.md")
		removeAll(t, "codex", root)
		if got := [2]string{added, read(t, root, "AGENTS.md")}; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestRemovalKeepsWhatAnotherHostUses(t *testing.T) {
	alone, both := project(t, nil), project(t, nil)
	addAll(t, "cursor", alone)
	addAll(t, "cursor", both)
	addAll(t, "codex", both)
	removeAll(t, "codex", both)
	if !maps.Equal(tree(t, alone), tree(t, both)) {
		t.Errorf("left %q", tree(t, both))
	}
}

func TestRemovalKeepsAHookInOurGroup(t *testing.T) {
	const ours, theirs = `{"command": "lspbridge hook claude"}, `, `{"command": "fmt"}`
	text := `{"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [` + ours + theirs + `]}]}}`
	root := project(t, map[string]string{".claude/settings.json": text})
	removeAll(t, "claude", root)
	if got := read(t, root, ".claude/settings.json"); got != strings.Replace(text, ours, " ", 1) {
		t.Errorf("left %s", got)
	}
}

func TestRemovalKeepsWhatTheUserWrote(t *testing.T) {
	const edited = `{"hooks": {"PostToolUse": [{"hooks": [{"command": "lspbridge hook claude && make lint"}]}]}}`
	for _, c := range []struct{ host, file, text, want string }{
		{"claude", ".claude/settings.json", edited, edited},
		{"claude", ".mcp.json", byteOrderMark + `{"mcpServers": {"lspbridge": {}}}`, byteOrderMark + "{}\n"},
		{"claude", ".mcp.json", `{"mcpServers": /* why */ {"lspbridge": {}}}`, `{"mcpServers": /* why */ {}}`},
		{
			"codex", ".codex/config.toml",
			"# [mcp_servers.lspbridge] is below\n[mcp_servers.lspbridge]\nargs = []\n# mine\n[mcp_servers.lspbridge.env]\nA = 'a'\n",
			"# [mcp_servers.lspbridge] is below\n# mine\n",
		},
	} {
		root := project(t, map[string]string{c.file: c.text})
		removeAll(t, c.host, root)
		if got := read(t, root, c.file); got != c.want {
			t.Errorf("%s\nbecame\n%s", c.text, got)
		}
	}
}
