package hostsetup

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func project(t *testing.T, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
	}
	return root
}

func read(t *testing.T, root, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, name))
	must(t, err)
	return string(data)
}

func planFor(t *testing.T, name, root string) ([]Change, error) {
	t.Helper()
	host, err := Find(name)
	must(t, err)
	return host.Plan(root, Parts{Note: true})
}

// setUp applies the changes, and checks that a second run would make none.
func setUp(t *testing.T, host, root string) []Change {
	t.Helper()
	changes, err := planFor(t, host, root)
	must(t, err)
	for _, c := range changes {
		must(t, c.Apply())
	}
	again, err := planFor(t, host, root)
	must(t, err)
	for _, c := range again {
		if c.Needed() {
			t.Errorf("a second run would change:\n%s", c.Diff())
		}
	}
	return changes
}

func refused(t *testing.T, host, root, reason string) {
	t.Helper()
	_, err := planFor(t, host, root)
	if refusal, ok := errors.AsType[*RefusalError](err); !ok || !strings.Contains(err.Error(), reason) || !strings.Contains(refusal.Snippet, Command) {
		t.Errorf("want a snippet and a refusal with %q, got %v", reason, err)
	}
}

func TestNewFilesAreAsDocumented(t *testing.T) {
	docs := read(t, "../../../..", "docs/hosts.md")
	for _, host := range Names() {
		root := project(t, nil)
		changes := setUp(t, host, root)
		text := read(t, root, changes[0].Name)
		if _, err := toml.Decode(text, new(map[string]any)); err != nil && !json.Valid([]byte(text)) {
			t.Errorf("%s: neither TOML nor strict JSON:\n%s", host, text)
		}
		for _, want := range []string{text, "`" + changes[0].Name + "`", "`" + changes[1].Name + "`", read(t, root, changes[1].Name)} {
			if !strings.Contains(docs, want) {
				t.Errorf("%s: docs/hosts.md lacks:\n%s", host, want)
			}
		}
	}
}

func TestKeepsWhatIsThere(t *testing.T) {
	const opencode = `"lspbridge": {"type": "local", "command": ["lspbridge", "serve"]}`
	// Each file is given once, with «marks» around what setup must insert.
	for name, c := range map[string]struct{ host, file, text string }{
		"comments": {"claude", ".mcp.json", `// top
{
    "mcpServers": {
        "a": {"url": "http://a//b"}«,» // about a
        /* last */
«        "lspbridge": ` + typedServer + `
»    }
} // end`},
		"trailing comma":  {"opencode", "opencode.jsonc", "{\n\t\"x\": 1,\n«\t\"mcp\": {\n\t\t" + opencode + "\n\t},\n»}\n"},
		"BOM and CRLF":    {"opencode", "opencode.json", "\ufeff{\r\n  \"mcp\": {«\r\n    " + opencode + "\r\n  »}\r\n}\r\n"},
		"one line":        {"opencode", "opencode.json", `{"mcp":{"a":{}«,` + "\n  " + opencode + "\n»}}"},
		"opencode 2":      {"opencode", ".opencode/opencode.json", "{\n  \"mcp\": {\n    \"servers\": {\n«      " + opencode + "\n»    }\n  }\n}"},
		"own JSON entry":  {"cursor", ".cursor/mcp.json", `{"mcpServers": {"lspbridge": {"command": "/opt/lspbridge"}}}`},
		"own flat entry":  {"opencode", "opencode.json", `{"mcp": {"servers": {}, "lspbridge": {"enabled": false}}}`},
		"own TOML entry":  {"codex", ".codex/config.toml", "mcp_servers = { lspbridge = { command = 'x' } }\n"},
		"TOML":            {"codex", ".codex/config.toml", "# mine\n[mcp_servers.a]\ncommand = 'a' # why«\n\n" + codexTable + "»"},
		"TOML header":     {"codex", ".codex/config.toml", "[mcp_servers]\na = { command = 'a' }\n«\n" + codexTable + "»"},
		"TOML dotted key": {"codex", ".codex/config.toml", "mcp_servers.a.command = 'a'\n«\n" + codexTable + "»"},
		"TOML with CRLF":  {"codex", ".codex/config.toml", "\ufeffa = 1\r\n«\r\n" + strings.ReplaceAll(codexTable, "\n", "\r\n") + "»"},
		"note":            {"codex", "AGENTS.md", "# Rules\n«\n" + note + "»"},
	} {
		t.Run(name, func(t *testing.T) {
			var before string
			for part := range strings.SplitSeq(c.text, "»") {
				kept, _, _ := strings.Cut(part, "«")
				before += kept
			}
			root := project(t, map[string]string{c.file: before})
			setUp(t, c.host, root)
			if got, want := read(t, root, c.file), strings.NewReplacer("«", "", "»", "").Replace(c.text); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
}

func TestAnyJSONLayoutKeepsItsMeaning(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		tokens := rapid.SampledFrom([]string{
			`{ "x" : 1 }`, `{ "x" : 1 , }`, `{ "x" : 1 , "s" : { } }`, `{ "s" : { "a" : { } , } , "x" : 1 }`, `{ "s" : { "a" : [ ] } , "x" : 1 , }`,
		}).Draw(t, "tokens")
		var text string
		for token := range strings.FieldsSeq(tokens) {
			text += token + rapid.SampledFrom([]string{"", " ", "\n\t", "\r\n", " // }, \n", "/* ,\n } */"}).Draw(t, "gap")
		}
		got, err := jsonEntry{section: "s", server: `{"n": 2}`}.addTo(text, "\n")
		if err != nil {
			t.Fatal(err)
		}
		standard, err := hujson.Standardize([]byte(got))
		var config struct {
			X int
			S struct{ Lspbridge struct{ N int } }
		}
		if err != nil || json.Unmarshal(standard, &config) != nil || config.X != 1 || config.S.Lspbridge.N != 2 || json.Valid([]byte(text)) && !json.Valid([]byte(got)) {
			t.Fatalf("%q became %q", text, got)
		}
		removed, err := jsonEntry{section: "s"}.removeFrom(got, "\n")
		_, parseErr := hujson.Parse([]byte(removed + "\n"))
		keepsAll := strings.Contains(removed, `"x"`) && strings.Count(removed, `"a"`) == strings.Count(text, `"a"`) && strings.Count(removed, "/") == strings.Count(text, "/")
		if err != nil || parseErr != nil || !keepsAll || strings.Contains(removed, Command) {
			t.Fatalf("%q became %q and then %q", text, got, removed)
		}
	})
}

func TestRefusesWhatItCannotKeep(t *testing.T) {
	for _, c := range []struct{ host, file, text, reason string }{
		{"claude", ".mcp.json", `{"mcpServers": `, "not valid JSON"},
		{"claude", ".mcp.json", `[]`, "not a JSON object"},
		{"claude", ".mcp.json", `{"mcpServers": []}`, "not an object"},
		{"claude", ".mcp.json", `{"mcpServers": {}, "mcpServers": {}}`, "twice"},
		{"claude", ".mcp.json/file", "", "not a regular file"},
		{"claude", "CLAUDE.md", "\xff\xfe#\x00", "not UTF-8"},
		{"codex", ".codex/config.toml", "a = ", "not valid TOML"},
		{"codex", ".codex/config.toml", "mcp_servers = { a = { command = 'a' } }", "inline table"},
		{"codex", ".codex/config.toml", "[[mcp_servers]]", "not a table"},
	} {
		refused(t, c.host, project(t, map[string]string{c.file: c.text}), c.reason)
	}
	root := project(t, map[string]string{".mcp.json": "{}"})
	must(t, os.Chmod(filepath.Join(root, ".mcp.json"), 0o400))
	refused(t, "claude", root, "read-only")
}

func TestKeepsLinksAndModes(t *testing.T) {
	root := project(t, map[string]string{"AGENTS.md": "# Rules\n"})
	must(t, os.Chmod(filepath.Join(root, "AGENTS.md"), 0o640))
	must(t, os.Symlink("AGENTS.md", filepath.Join(root, "CLAUDE.md")))
	setUp(t, "claude", root)
	setUp(t, "codex", root)
	if target, err := os.Readlink(filepath.Join(root, "CLAUDE.md")); err != nil || target != "AGENTS.md" {
		t.Errorf("the link was replaced: %q, %v", target, err)
	}
	if got := read(t, root, "AGENTS.md"); got != "# Rules\n\n"+note {
		t.Errorf("want the note once, got:\n%s", got)
	}
	info, err := os.Stat(filepath.Join(root, "AGENTS.md"))
	if must(t, err); runtime.GOOS != "windows" && info.Mode() != 0o640 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestStaysInsideTheRoot(t *testing.T) {
	outside := project(t, map[string]string{"mcp.json": "{}"})
	for _, c := range []struct{ link, target, reason string }{
		{".vscode/mcp.json", filepath.Join(outside, "mcp.json"), "outside the project"},
		{".vscode", project(t, nil), "outside the project"},
		{".vscode/mcp.json", filepath.Join(outside, "absent.json"), "broken link"},
		{"AGENTS.md", ".git/config", "git's own files"},
	} {
		root := project(t, map[string]string{".git/config": ""})
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, c.link)), 0o700))
		must(t, os.Symlink(c.target, filepath.Join(root, c.link)))
		refused(t, "vscode", root, c.reason)
	}
}

func TestKeepsAWriteMadeSinceThePlan(t *testing.T) {
	root := project(t, map[string]string{".mcp.json": "{}"})
	changes, err := planFor(t, "claude", root)
	must(t, err)
	for _, c := range changes {
		must(t, os.WriteFile(filepath.Join(root, c.Name), []byte("theirs"), 0o600))
		if c.Apply() == nil || read(t, root, c.Name) != "theirs" {
			t.Errorf("%s was overwritten", c.Name)
		}
	}
}
