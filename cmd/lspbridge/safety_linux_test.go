package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"strings"
	"testing"
)

// interruptedProject has a rename that died between its two files, with a journal of
// version 1.
func interruptedProject(t *testing.T) *project {
	type rewrite struct {
		Path     string
		Old, New []byte
	}
	type journal struct {
		Version  int
		Rewrites []rewrite
	}
	p := newTextProject(t, "-- a.txt --\nnew\n-- b.txt --\nold\n")
	p.env = append(p.env, "LSPBRIDGE_CACHE_DIR="+p.path("../cache"))
	before, after := []byte("old\n"), []byte("new\n")
	var encoded bytes.Buffer
	p.must(gob.NewEncoder(&encoded).Encode(journal{1, []rewrite{{"a.txt", before, after}, {"b.txt", before, after}}}))
	p.write(fmt.Sprintf("../cache/edits/%.12x.journal", sha256.Sum256([]byte(p.root))), encoded.String())
	return p
}

const rolledBack = "an edit was interrupted, and is rolled back; restored: a.txt"

func TestRecoveryIsToldOnceInAnyFormOfAnswer(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"search", "old"}, {"search", "old", "--json"}, {"search", "old", "--vimgrep"}, {"search", "old", "--offset", "9"},
		{"read", "absent.txt"}, {"undo"},
	} {
		p := interruptedProject(t)
		first, second := p.run(args...), p.run(args...)
		if !strings.Contains(first.stdout+first.stderr, rolledBack) || strings.Contains(second.stdout+second.stderr, rolledBack) {
			t.Errorf("%v gave %+v, then %+v", args, first, second)
		}
	}
}

func TestRecoveryNoteWaitsForAQuestion(t *testing.T) {
	t.Parallel()
	p := interruptedProject(t)
	p.run("warm")
	p.wantContent("a.txt", "old\n")
	p.status()
	p.want(0, "stopped", "stop")
	p.want(0, "note: "+rolledBack, "search", "old")
}

func TestUndoAfterARecoveryAsksAgain(t *testing.T) {
	t.Parallel()
	p := interruptedProject(t)
	p.want(1, "the last edit may not be the one that you mean", "undo")
	p.want(1, "there is no edit to undo", "undo")
}

func TestMCPEditAmongWorktreesNeedsASureRoot(t *testing.T) {
	t.Parallel()
	p := newUndoProject(t)
	s := p.serve("--timeout", "5m")
	want := func(text, tool string, arguments map[string]any) {
		t.Helper()
		s.send(1, "tools/call", map[string]any{"name": tool, "arguments": arguments})
		if _, got := s.receive(); !strings.Contains(got, text) {
			t.Fatalf("%s %v: want %q in:\n%s", tool, arguments, text, got)
		}
	}
	want("deleted", "edit_symbol", map[string]any{"symbol": "spare", "action": "delete"})

	p.git("worktree", "add", "-q", "trees/fix")
	tree := p.path("trees/fix")
	choices := "or of a file in it: " + p.root + ", " + tree
	want(choices, "rename_symbol", map[string]any{"symbol": "side", "new_name": "edge"})
	want(choices, "rename_symbol", map[string]any{"symbol": "side", "new_name": "edge", "path": "lib.ts"})
	want(choices, "edit_symbol", map[string]any{"symbol": "lib.ts:1", "action": "delete"})
	want(choices, "undo_edit", map[string]any{"path": "."})
	want("root: "+p.root+"\n", "rename_symbol", map[string]any{"symbol": "side", "new_name": "edge", "dry_run": true})
	want("root: "+p.root+"\n", "find_references", map[string]any{"symbol": "side"})

	want("root: "+tree+"\n", "rename_symbol", map[string]any{"symbol": "lib.ts:1", "new_name": "edge", "path": tree})
	p.wantContent("trees/fix/lib.ts", strings.ReplaceAll(undoLibrary, "side", "edge"))
	p.wantContent("lib.ts", undoLibrary)
	want("undid", "undo_edit", map[string]any{"path": "trees/fix"})
	want("undid", "undo_edit", map[string]any{"path": p.root})
	p.wantContent("spare.ts", undoSpare)

	// A command runs in the agent's own folder.
	p.want(0, "root: "+p.root+"\n", "edit", "spare", "--action", "delete")
}
