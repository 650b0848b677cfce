package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/format"
)

const smallModule = `
-- go.mod --
module ex.test/m

go 1.24
-- a.go --
package m

func fetchUser() {}

func use() { fetchUser() }
`

// keepWriting appends a line to a file, far more often than a busy server does, until the test ends.
func (p *project) keepWriting(name, line string) {
	log, err := os.OpenFile(p.path(name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	p.must(err)
	var writer sync.WaitGroup
	writer.Go(func() {
		defer log.Close()
		ticker := time.NewTicker(5 * time.Millisecond)
		defer ticker.Stop()
		for ; p.t.Context().Err() == nil; <-ticker.C {
			_, _ = log.WriteString(line)
		}
	})
	p.t.Cleanup(writer.Wait)
}

func TestABusyLogSpoilsNoAnswer(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	p.commit()
	p.keepWriting("server.log", "called fetchUser and loadUser\n")
	p.keepWriting("other.log", "nothing of note\n")
	for range 20 {
		p.wantReferences("fetchUser", "a.go:5")
	}
	if a := p.ask("search", "called"); !a.Complete || len(a.Results[0].Hits) == 0 {
		t.Errorf("search: %+v", a)
	}
	p.want(0, "called fetchUser", "read", "server.log:1-1")
	for range 3 {
		p.want(0, "renamed fetchUser to loadUser: 2 in code", "rename", "fetchUser", "loadUser")
		p.want(0, "renamed loadUser to fetchUser: 2 in code", "rename", "loadUser", "fetchUser")
	}
}

func TestMentionsAreNeverOutdated(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	for _, step := range []struct{ content, want string }{
		{"nothing\n", ""}, {"still nothing\n", ""}, {"\nfetchUser\n", "notes.txt:2"}, {"fetchUser\n", "notes.txt:1"}, {"gone\n", ""},
	} {
		p.write("notes.txt", step.content)
		if got := places(p.ask("refs", "fetchUser"), format.Mention); got != step.want {
			t.Errorf("%q: mentions are %q", step.content, got)
		}
	}
}

func TestMentionsInADataFileAreCounted(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	const line = "1,fetchUser,2,fetchUsers\n"
	for _, lines := range []int{6000, 9 << 20 / len(line)} {
		p.write("data.csv", strings.Repeat(line, lines))
		a := p.ask("refs", "fetchUser")
		p.checkReferences(a, "fetchUser", "a.go:5")
		if want := fmt.Sprintf("data.csv (%d mentions)", lines); places(a, format.Mention) != "" || !strings.Contains(fmt.Sprint(a.Notes), want) {
			t.Errorf("want only the note %q, got %q", want, a.Notes)
		}
	}
	p.want(0, "only if it is given as the path (not covered: data.csv (", "search", "fetchUser")
	p.want(0, "only the first 20000 of", "search", "fetchUser", "data.csv")
	p.want(0, "are only counted", "rename", "fetchUser", "loadUser")
}

func TestDataDoesNotCrowdOutSettings(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- shop/lib.py --\ndef old_name(): ...\n-- pyproject.toml --\n[project.scripts]\nshop = \"shop.lib:old_name\"\n")
	for i := range 11 {
		p.write(fmt.Sprintf("data/%d.csv", i), strings.Repeat("old_name\n", 5000))
	}
	p.want(0, "10000 more mentions", "rename", "old_name", "new_name")
	p.wantContent("pyproject.toml", "[project.scripts]\nshop = \"shop.lib:new_name\"\n")
}

func TestFewMentionsInManyLargeFilesAreCounted(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	for i := range 6 {
		p.write(fmt.Sprintf("%d.csv", i), "fetchUser\n"+strings.Repeat(strings.Repeat(" ", 1023)+"\n", 7<<10))
	}
	p.want(0, "are only counted: 5.csv (1 mentions)", "refs", "fetchUser")
}

func TestALogIsNeverRewritten(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule+"-- dev.log --\nfetchUser\n-- notes.txt --\nfetchUser\n")
	p.want(0, "logs are not changed", "rename", "fetchUser", "loadUser", "--mentions", "all")
	p.wantContent("dev.log", "fetchUser\n")
	p.wantContent("notes.txt", "loadUser\n")
}

func TestARenameOfFiftyThousandPlacesInOneFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	p.write("b.go", "package m\n\nfunc many() {\n"+strings.Repeat("\tfetchUser()\n", 50_000)+"}\n")
	p.want(0, "50002 in code", "rename", "fetchUser", "loadUser", "--timeout", "10m")
}

func TestTooManyOccurrencesInCodeAreAGap(t *testing.T) {
	t.Parallel()
	p := newProject(t, smallModule)
	p.write("b.go", "package m\n"+strings.Repeat("// fetchUser\n", 100_001))
	p.want(0, "it holds the name more than 100000 times (not covered: b.go)", "refs", "fetchUser")
	p.want(1, "the search was incomplete", "rename", "fetchUser", "loadUser")
	p.want(0, "renamed fetchUser", "rename", "fetchUser", "loadUser", "--force")
}

func TestASparseCheckoutIsIncompleteWhereItMatters(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- a/lib.py --
def shared(): ...
def own(): ...
own()
-- b/use.py --
from a.lib import shared
def hidden(): ...
`)
	p.commit()
	p.git("sparse-checkout", "set", "a")
	p.want(0, "git sparse-checkout add (not covered: b/use.py)", "refs", "shared")
	p.want(1, "the search was incomplete", "rename", "shared", "common")
	p.want(2, "INCOMPLETE", "def", "hidden")
	p.want(0, "INCOMPLETE", "search", "shared")
	p.want(0, "1 match, complete", "search", "shared", "a")
	p.wantReferences("own", "a/lib.py:3")
	for _, command := range []string{"outline", "diagnostics"} {
		p.wantIncompleteBecause("b/use.py", command, ".")
	}
	p.want(0, "NOT fully checked", "rename", "own", "hidden")
	p.wantIncompleteBecause("b/use.py", "diagnostics")
	p.want(0, "undid", "undo")
	p.git("sparse-checkout", "disable")
	p.wantReferences("shared", "b/use.py:1")
}

func TestASparseCheckoutHidesNoUseUnderAnotherName(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- tsconfig.json --
{}
-- core/thing.ts --
export default function makeThing() {}
-- core/lib.ts --
export function helper(count: number) { return count; }
export class Base {}
export class Mid extends Base {}
function inner() {}
export function outer() { inner(); }
-- core/all.ts --
export { helper as assist } from "./lib";
-- app/use.ts --
import make from "../core/thing";
import { assist } from "../core/all";
import { Mid, outer } from "../core/lib";
const count = assist(1);
class Leaf extends Mid { run() { outer(); } }
`)
	p.commit()
	p.git("sparse-checkout", "set", "core")
	p.want(1, "the search was incomplete", "edit", "makeThing", "--action", "delete")
	for _, question := range [][]string{{"refs", "makeThing"}, {"refs", "helper"}, {"impls", "Base"}, {"calls", "inner", "--depth", "2"}} {
		p.wantIncompleteBecause("app/use.ts", question...)
	}
	p.wantReferences("core/lib.ts:1:24", "core/lib.ts:1")
}
