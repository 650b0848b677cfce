package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The files have a byte order mark, CRLF, a byte that is not UTF-8 and no last newline.
const (
	undoLibrary = "\ufeffexport function side() {\r\n  return 2;\r\n}\r\n"
	undoUser    = "// caf\xe9\nimport { side } from './lib';\nexport const area = side() * side();"
	undoSpare   = "export function spare() {}\n"
)

func newUndoProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t, "-- tsconfig.json --\n{}\n")
	p.write("lib.ts", undoLibrary)
	p.write("the user.ts", undoUser)
	p.write("spare.ts", undoSpare)
	p.commit()
	return p
}

func (p *project) wantContent(name, want string) {
	p.t.Helper()
	if got := p.read(name); got != want {
		p.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func TestUndoGoesBackEditByEdit(t *testing.T) {
	t.Parallel()
	p := newUndoProject(t)
	p.want(1, "declined, nothing changed: there is no edit to undo", "undo")
	p.want(0, "renamed", "rename", "side", "edge")
	p.want(0, "deleted", "edit", "spare", "--action", "delete", "--no-daemon")
	// Neither of these enters the history.
	p.want(0, "dry run", "rename", "edge", "rim", "--dry-run")
	p.want(1, "declined", "edit", "edge", "--action", "delete")

	p.want(0, "undid the last edit (deleted function spare); not checked for errors\n1 file changed: spare.ts:1 (0 lines removed, 1 added)\n", "undo")
	p.wantContent("spare.ts", undoSpare)
	p.want(0, "2 files changed: lib.ts:1, the user.ts:2,3 (3 lines removed, 3 added)\n", "undo", "--no-daemon")
	p.wantContent("lib.ts", undoLibrary)
	p.wantContent("the user.ts", undoUser)
	p.want(0, "3 references", "refs", "side")
	p.want(1, "there is no edit to undo", "undo")
}

func TestUndoDryRunGivesAPatch(t *testing.T) {
	t.Parallel()
	p := newUndoProject(t)
	p.want(0, "renamed", "rename", "side", "edge")
	p.want(0, "stopped", "stop")
	patch := p.want(0, "dry run, nothing written: undid the last edit (renamed side to edge", "undo", "--dry-run").stdout
	p.want(0, patch, "undo", "--dry-run")
	p.write("../undo.diff", patch)
	p.git("apply", "../undo.diff")
	p.wantContent("lib.ts", undoLibrary)
	p.wantContent("the user.ts", undoUser)
}

func TestUndoDeclinesUnlessEveryFileIsAsLeft(t *testing.T) {
	t.Parallel()
	p := newUndoProject(t)
	p.want(0, "renamed", "rename", "side", "edge")
	library, user := p.read("lib.ts"), p.read("the user.ts")

	p.write("the user.ts", user+"\n")
	p.want(1, "the user.ts has changed", "undo")
	p.want(1, "the user.ts has changed", "undo", "--dry-run")
	p.wantContent("the user.ts", user+"\n")
	p.must(os.Remove(p.path("the user.ts")))
	p.want(1, "the user.ts has left the workspace", "undo")
	p.write("the user.ts", user)
	p.want(1, "did not change spare.ts", "undo", "--path", "spare.ts")
	p.want(2, "usage: lspbridge undo\n", "undo", "lib.ts")
	p.wantContent("lib.ts", library)

	p.want(0, "undid", "undo", "--path", "lib.ts")
	p.wantContent("the user.ts", undoUser)
}

func TestEachWorktreeHasItsOwnHistory(t *testing.T) {
	t.Parallel()
	p := newUndoProject(t)
	p.git("worktree", "add", "-q", "../other")
	p.want(0, "renamed", "rename", "side", "edge", "--path", p.path("../other/lib.ts"))
	p.want(1, "there is no edit to undo", "undo")
	p.want(0, "undid", "undo", "--path", p.path("../other"))
	p.wantContent("../other/lib.ts", undoLibrary)
}

func TestEditTooLargeToUndoSaysSo(t *testing.T) {
	p := newUndoProject(t)
	p.want(0, "deleted", "edit", "spare", "--action", "delete")
	// Together they pass the limit of undo, and each is small enough to be changed.
	const megabytes = 7
	large := "side\n" + strings.Repeat(strings.Repeat(" ", 1023)+"\n", megabytes<<10)
	for _, name := range []string{"a.txt", "b.txt", "c.txt", "d.txt", "e.txt"} {
		p.write(name, large)
	}
	p.want(0, "note: undo cannot restore this edit or those before it", "rename", "side", "edge", "--mentions", "all")
	p.want(1, "the last edit was too large to keep (renamed side to edge", "undo")
	p.wantContent("spare.ts", "")
}

func TestAlsoFlagTakesRepeatsAndCommas(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "-- a.txt --\na\n")
	p.want(2, "lspbridge: ../out.py:3 is not in the workspace", "rename", "a", "b", "--force", "--also", "a.txt:1,../out.py:3", "--also", "review")
	args := []string{"rename", "a", "b"}
	for line := 1; line <= 101; line++ {
		args = append(args, "--also", fmt.Sprintf("a.txt:%d,b.txt:%d", line, line))
	}
	p.want(2, "also takes at most 200 places", args...)
}
