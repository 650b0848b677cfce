package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// wantAges runs diagnostics with no path, and wants exactly these "age path:line".
func (p *project) wantAges(want string, old int) {
	p.t.Helper()
	a := p.ask("diagnostics")
	var got []string
	for _, h := range a.Results[0].Hits {
		got = append(got, fmt.Sprintf("%s %s:%d", h.Age, h.Path, h.Line))
	}
	if strings.Join(got, ", ") != want || a.OldErrors != old || !a.Complete {
		p.t.Fatalf("got %q and %d old, want %q and %d; notes %q", got, a.OldErrors, want, old, a.Notes)
	}
}

func TestOldErrorsFollowMovesAndCommits(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- prices.py --
def net(amount):
    return amount

rate: int = "high"
-- till.py --
from prices import net
net(1)
`)
	p.commit()
	p.git("mv", "prices.py", "costs.py")
	p.wantAges("new till.py:1, old costs.py:4", 1)
	p.commit()
	p.write("till.py", "\n"+p.read("till.py"))
	p.wantAges("old till.py:2", 1)
}

func TestEveryErrorIsNewBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.py --\nx: int = ''\n")
	p.git("init", "-q")
	p.wantAges("new a.py:1", 0)
}

// The project's own packages are installed as ways back to its files. HEAD's copy
// must have the installed packages, and yet not see the changed files.
func TestHeadSharesOnlyInstalledPackages(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- .gitignore --
node_modules
env
-- tsconfig.json --
{"compilerOptions": {"strict": true, "module": "nodenext"}}
-- node_modules/paint/index.d.ts --
export function paint(colour: string): void
-- libs/core/package.json --
{"name": "@shop/core", "types": "main.ts"}
-- libs/core/main.ts --
export function net(amount: number) { return amount }
-- app.ts --
import { net } from '@shop/core'
import { paint } from 'paint'
net(1)
paint(1)
-- env/pyvenv.cfg --
-- env/lib/python3.12/site-packages/paint.py --
def paint(colour: str): ...
-- code/core.py --
def net(amount): ...
-- app.py --
from core import net
from paint import paint
net(1)
paint(1)
`)
	p.write("env/lib/python3.12/site-packages/own.pth", p.path("code")+"\n")
	p.must(os.Mkdir(p.path("node_modules/@shop"), 0o755))
	p.must(os.Symlink("../../libs/core", p.path("node_modules/@shop/core")))
	p.commit()
	p.write("libs/core/main.ts", "export function net() { return 0 }\n")
	p.write("code/core.py", "def net(): ...\n")
	p.wantAges("new app.py:3, new app.ts:3", 2)
	if got := p.gitOutput("status", "--short"); got != " M code/core.py\n M libs/core/main.ts\n" {
		t.Errorf("the repository has changed:\n%s", got)
	}
	p.read("node_modules/paint/index.d.ts") // Removing the copy must spare what it linked to.
}

func TestAgeIsUnknownWithoutHeadsFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- a.py --\nx: int = ''\n")
	p.commit()
	id := strings.TrimSpace(p.gitOutput("rev-parse", "HEAD:a.py"))
	p.must(os.Remove(p.path(".git/objects/" + id[:2] + "/" + id[2:])))
	p.write("a.py", "\nx: int = ''\n")
	p.want(0, "1 error of unknown age in 1 checked file, INCOMPLETE", "diagnostics")
}

func TestDependentsBeyondTheLimitAreNamed(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- tsconfig.json --\n{}\n-- base.ts --\nexport function f() {}\n")
	for i := range 510 {
		p.write(fmt.Sprintf("use%03d.ts", i), "import './base'\n")
	}
	p.commit()
	namesTheRest := func(a *format.Answer) bool {
		return slices.ContainsFunc(a.Notes, func(note string) bool {
			return strings.Contains(note, "only the nearest") && strings.Contains(note, "not covered: use")
		})
	}
	edited := p.ask("edit", "f", "--text", "export function f() { return 1 }")
	if !edited.Edit.Applied || edited.Edit.Verified || !namesTheRest(edited) {
		t.Errorf("edit: %+v, notes %q", edited.Edit, edited.Notes)
	}
	p.want(0, "NOT fully checked for errors", "edit", "f", "--text", "export function f() { return 2 }")
	if a := p.ask("diagnostics"); a.Complete || a.Checked > 500 || !namesTheRest(a) {
		t.Errorf("diagnostics checked %d files; notes %q", a.Checked, a.Notes)
	}
	p.want(2, "0 errors in", "diagnostics")
}

func TestImportersOfADeletedFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- tsconfig.json --
{}
-- money.ts --
export const zero = 0
-- page.ts --
import { zero } from './money'
export const start = zero
`)
	p.commit()
	p.must(os.Remove(p.path("money.ts")))
	p.wantAges("new page.ts:1", 0)
}
