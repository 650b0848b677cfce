package sdktest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestToolList(t *testing.T) {
	h := newProjectWithoutServer(t).serve(t).stateless() // the style with the longer list
	raw := h.request(t, "tools/list", object{})
	if t.Logf("tools/list is %d bytes", len(raw)); len(raw) >= 8000 {
		t.Error("the limit is 8,000")
	}
	lacks(t, string(raw), "anyOf", "oneOf", "allOf", "$ref", "outputSchema", ":null")
	tools := h.tools(t)
	sameNames(t, slices.Collect(maps.Keys(tools)), allTools)
	var alwaysLoaded []string
	for name, tool := range tools {
		for field, schema := range tool.InputSchema.Properties {
			if kind, _ := schema["type"].(string); !slices.Contains([]string{"string", "integer", "boolean"}, kind) {
				t.Errorf("%s.%s is not flat: %v", name, field, schema)
			}
		}
		for _, field := range tool.InputSchema.Required {
			if tool.InputSchema.Properties[field] == nil {
				t.Errorf("%s requires %s, which it does not have", name, field)
			}
		}
		reads := slices.Contains(readingTools, name)
		want := map[string]bool{"readOnlyHint": reads, "destructiveHint": !reads, "idempotentHint": reads, "openWorldHint": false}
		if !maps.Equal(tool.Annotations, want) {
			t.Errorf("%s has annotations %v, want %v", name, tool.Annotations, want)
		}
		if !strings.HasPrefix(tool.Description, "Use ") {
			t.Errorf("%s does not lead with when to use it: %s", name, tool.Description)
		}
		if tool.Meta["anthropic/alwaysLoad"] == true {
			alwaysLoaded = append(alwaysLoaded, name)
		}
	}
	sameNames(t, alwaysLoaded, []string{"find_references", "find_definition"})
}

func TestToolSelection(t *testing.T) {
	p := newProjectWithoutServer(t)
	for flags, want := range map[string][]string{
		"--tools core":                  {"find_references", "find_definition"},
		"--tools text":                  {"search_code", "read_source"},
		"--tools navigate":              readingTools[:7],
		"--tools all":                   allTools,
		"--tools text,rename_symbol":    {"search_code", "read_source", "rename_symbol"},
		"--tools find_definition":       {"find_definition"},
		"--tools read_source":           {"read_source"},
		"--read-only":                   readingTools,
		"--read-only --tools text,core": {"search_code", "read_source", "find_references", "find_definition"},
	} {
		t.Run(flags, func(t *testing.T) {
			h := p.serve(t, strings.Fields(flags)...)
			offered := string(h.initialize(t, handshakeRevision, object{})) + string(h.request(t, "tools/list", object{}))
			sameNames(t, slices.Collect(maps.Keys(h.tools(t))), want)
			for _, call := range tour {
				if slices.Contains(want, call.Name) {
					continue
				}
				lacks(t, offered, call.Name)
				if reply := h.exchange(t, "tools/call", object{"name": call.Name, "arguments": call.Arguments}); reply.Error == nil {
					t.Errorf("%s is off but answered: %s", call.Name, reply.Result)
				}
			}
		})
	}
	out, err := p.command(t, p.binary, "serve", "--tools", "cor").CombinedOutput()
	if contains(t, string(out), `"cor"`, "core, navigate"); err == nil {
		t.Error("an unknown preset was accepted")
	}
}

func TestTerseDescriptions(t *testing.T) {
	p := newProjectWithoutServer(t)
	actionable, h := p.connect(t).tools(t), p.serve(t, "--descriptions", "terse")
	lacks(t, string(h.initialize(t, handshakeRevision, object{})), "grep")
	terse := h.tools(t)
	for _, name := range allTools {
		if text := terse[name].Description; text == "" || len(text) >= len(actionable[name].Description) || strings.HasPrefix(text, "Use ") {
			t.Errorf("%s: %q is not terse", name, text)
		}
		sameNames(t, slices.Collect(maps.Keys(terse[name].InputSchema.Properties)), slices.Collect(maps.Keys(actionable[name].InputSchema.Properties)))
	}
}

func TestCalls(t *testing.T) {
	p := newProject(t)
	output(t, p.command(t, p.binary, "warm", p.root))
	h := p.connect(t)

	t.Run("same text as the command", func(t *testing.T) {
		if got, want := h.ask(t, "find_references", object{"symbol": "save"}), output(t, p.command(t, p.binary, "refs", "save")); got != string(want) {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	})
	t.Run("loose arguments", func(t *testing.T) {
		for _, arguments := range []object{
			{"symbol": "save()"},
			{"symbol": "save", "path": "./store.py"},
			{"symbol": "save", "path": filepath.Join(p.root, "store.py")},
			{"symbol": "./store.py:11"},
			{"symbol": filepath.Join(p.root, "store.py") + ":11:5"},
			{"symbol": "save", "path": nil, "context": "", "offset": "0", "check_all": "true"},
		} {
			contains(t, h.ask(t, "find_references", arguments), "2 references", "\njobs.py:7:")
		}
		contains(t, h.ask(t, "find_references", object{"symbol": "save", "context": "1"}), "def finish")
		contains(t, h.ask(t, "trace_calls", object{"symbol": "Store.flush", "depth": "2"}), "jobs.py:7:")
		contains(t, h.ask(t, "find_definition", object{"symbol": []string{"save", "finish"}}), "def save", "def finish")
		contains(t, h.ask(t, "search_code", object{"pattern": "route", "ignore_case": "true"}), "jobs.py:3:")
		lacks(t, h.ask(t, "search_code", object{"pattern": "route", "ignore_case": "false"}), "jobs.py:3:")
		contains(t, h.ask(t, "rename_symbol", object{"symbol": "save", "new_name": "keep", "dry_run": "true"}), "+def keep(")
		lacks(t, p.read(t, "store.py"), "keep")
	})
	t.Run("a miss is no error", func(t *testing.T) {
		contains(t, h.ask(t, "find_references", object{"symbol": "saev"}), "no symbol named saev")
		contains(t, h.ask(t, "find_definition", object{"symbol": "absent"}), "absent")
		contains(t, h.ask(t, "search_code", object{"pattern": "absent"}), "complete")
		contains(t, h.ask(t, "read_source", object{"path": "absent.py"}), "no absent.py")
		contains(t, h.ask(t, "outline", object{"path": "absent.py"}), "no absent.py")
	})
	t.Run("wrong usage is an error", func(t *testing.T) {
		contains(t, h.call(t, "find_references", object{}).text(t, true), "symbol")
		contains(t, h.call(t, "trace_calls", object{"symbol": "save", "depth": "deep"}).text(t, true), "whole number")
		for _, dryRun := range []object{{"dryrun": true}, {"dry_run": "maybe"}} {
			maps.Copy(dryRun, object{"symbol": "save", "new_name": "keep"})
			contains(t, h.call(t, "rename_symbol", dryRun).text(t, true), "dry")
		}
		lacks(t, p.read(t, "store.py"), "keep")
	})
	t.Run("also is a string or a list", func(t *testing.T) {
		for _, also := range []any{"review, ../outside.py:3", []string{"review", "../outside.py:3"}} {
			arguments := object{"symbol": "save", "new_name": "keep", "also": also, "force": true}
			text := h.call(t, "rename_symbol", arguments).text(t, true)
			contains(t, text, "../outside.py:3 is not in the workspace")
			lacks(t, text, "review")
		}
	})
	t.Run("undo", func(t *testing.T) {
		before := p.read(t, "jobs.py")
		contains(t, h.ask(t, "edit_symbol", object{"symbol": "finish", "action": "delete", "force": true}), "deleted")
		contains(t, h.ask(t, "undo_edit", object{}), "undid the last edit (deleted function finish)")
		if got := p.read(t, "jobs.py"); got != before {
			t.Errorf("got:\n%s", got)
		}
		contains(t, h.ask(t, "undo_edit", object{}), "no edit to undo")
	})
	t.Run("locations arm", func(t *testing.T) {
		arm := p.connect(t, "--output", "locations")
		for name, tool := range arm.tools(t) {
			if has := tool.InputSchema.Properties["context"] != nil; has != (name == "search_code") {
				t.Errorf("%s offers context: %t", name, has)
			}
			lacks(t, tool.Description, "source line", "whole declaration with")
		}
		text := arm.ask(t, "find_references", object{"symbol": "save", "output": "inline", "context": 3})
		contains(t, text, "2 references", "jobs.py:7:12")
		lacks(t, text, "return", "def ")
		lacks(t, arm.ask(t, "find_definition", object{"symbol": "save", "output": "inline"}), "return")
		contains(t, arm.ask(t, "read_source", object{"path": "jobs.py"}), "return save(Store())")
		contains(t, h.ask(t, "find_references", object{"symbol": "save", "output": "locations"}), "return save(Store())")
	})
	t.Run("trace", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "calls.jsonl")
		text := p.connect(t, "--trace", file).ask(t, "find_references", object{"symbol": "save"})
		p.connect(t, "--trace", file).call(t, "outline", object{})
		data, err := os.ReadFile(file)
		must(t, err)
		lines := strings.Split(strings.TrimSpace(string(data)), "\n")
		if len(lines) != 2 {
			t.Fatalf("want a line from each server, got: %s", data)
		}
		got := decode[struct {
			Version, Bytes int
			Time           time.Time
			Milliseconds   float64
		}](t, []byte(lines[0]))
		if got.Version != 1 || got.Bytes != len(text) || got.Time.IsZero() || got.Milliseconds <= 0 {
			t.Errorf("for an answer of %d bytes: %s", len(text), lines[0])
		}
		contains(t, lines[0], `"tool":"find_references"`, `"arguments":{"symbol":"save"}`, `"complete":true`, `"error":false`)
		contains(t, lines[1], `"tool":"outline"`, `"complete":false`, `"error":true`)
	})
}
