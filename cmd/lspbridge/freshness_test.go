package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/bridge"
)

// language is the smallest project that one server can be tested with.
type language struct {
	server, ending string
	// base declares target in lib, as txtar.
	base string
	// user returns a file for a folder that calls target once, on line 4.
	user func(folder string) string
	// oddName is a format for the oddest name that a file may have, where not all are allowed.
	oddName string
}

var languages = []language{
	{
		server: "go=gopls", ending: ".go",
		base: "-- go.mod --\nmodule m\n\ngo 1.22\n-- lib/lib.go --\npackage lib\n\nfunc Target() {}\n-- app/app.go --\npackage app\n",
		user: func(folder string) string {
			return "package " + folder + "\nimport \"m/lib\"\nfunc init() {\nlib.Target()\n}\n"
		},
	},
	{
		server: "python=pyright", ending: ".py",
		base: "-- lib/lib.py --\ndef Target(): pass\n-- app/app.py --\n",
		user: func(string) string { return "from lib import lib\n\n\nlib.Target()\n" },
	},
	{server: "typescript=native", ending: ".ts", base: scriptBase, user: scriptUser},
	{server: "typescript=tsserver", ending: ".ts", base: scriptBase, user: scriptUser},
}

// scriptBase asks for the smallest standard library. The default one includes the
// browser's types, which each new server would parse. The transcripts use that one.
const scriptBase = `-- tsconfig.json --
{"compilerOptions": {"lib": ["es5"]}}
-- lib/lib.ts --
export function Target() {}
-- app/app.ts --
export {};
`

func scriptUser(string) string { return "import * as lib from \"../lib/lib\";\n\n\nlib.Target();\n" }

func eachServer(t *testing.T, test func(*testing.T, language)) {
	t.Parallel()
	for _, l := range languages {
		t.Run(l.server, func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

func (l language) project(t *testing.T) *project {
	p := newProject(t, l.base)
	p.flags = []string{"--server", l.server}
	return p
}

// wantTargetUsedAt is wantReferences for Target, by way of askDaemon.
func (p *project) wantTargetUsedAt(want string) {
	p.t.Helper()
	p.checkReferences(p.askDaemon(bridge.ReferencesParams{Symbol: "Target"}), "Target", want)
}

func sorted(places ...string) string {
	slices.Sort(places)
	return strings.Join(places, " ")
}

const rounds = 20

func TestEveryWriteIsSeenAtOnce(t *testing.T) { eachServer(t, seesEveryWrite) }

func seesEveryWrite(t *testing.T, l language) {
	p := l.project(t)
	p.wantReferences("Target", "")
	for round := range rounds {
		file := fmt.Sprintf("app/use%d%s", round, l.ending)
		p.write(file, l.user("app"))
		p.wantTargetUsedAt(file + ":4")
		p.write(file, "\n"+l.user("app"))
		p.wantTargetUsedAt(file + ":5")

		folder := fmt.Sprint("pkg", round)
		inNewPackage := folder + "/use" + l.ending
		p.write(inNewPackage, l.user(folder))
		p.wantTargetUsedAt(sorted(file+":5", inNewPackage+":4"))
		p.must(os.Remove(p.path(file)))
		p.wantTargetUsedAt(inNewPackage + ":4")
		p.must(os.RemoveAll(p.path(folder)))
	}
	// The command and this process must have been served by the same servers.
	if workspaces := p.status().Workspaces; len(workspaces) != 1 {
		t.Errorf("want one workspace, got %+v", workspaces)
	}
}

func TestSubtleChangesAreSeen(t *testing.T) { eachServer(t, seesSubtleChanges) }

func seesSubtleChanges(t *testing.T, l language) {
	for _, mode := range []string{"--no-watch=false", "--no-watch"} {
		p := l.project(t)
		p.flags = append(p.flags, mode)
		file, moved := "app/use"+l.ending, "app/moved"+l.ending
		p.write(file, l.user("app")+"\n")
		old := time.Now().Add(-time.Hour)
		p.must(os.Chtimes(p.path(file), old, old))
		p.commit()
		p.wantReferences("Target", file+":4")

		p.write(file, "\n"+l.user("app")) // the same size
		p.must(os.Chtimes(p.path(file), old, old))
		p.wantTargetUsedAt(file + ":5")

		p.git("checkout", "-qb", "other")
		p.must(os.Rename(p.path(file), p.path(moved)))
		p.wantTargetUsedAt(moved + ":5")
		p.commit()
		p.git("checkout", "-q", "-")
		p.wantTargetUsedAt(file + ":4")

		p.write(".gitignore", "use.*\n")
		p.git("rm", "-q", "--cached", file)
		p.wantTargetUsedAt("")
	}
}

func TestFirstAnswerIsTheSettledOne(t *testing.T) { eachServer(t, answersFullyAtFirst) }

func answersFullyAtFirst(t *testing.T, l language) {
	// The root has a space, "#", "%" and an accent, and is reached through a link.
	p := newProjectAt(t, "my #1 100% café", l.base)
	p.must(os.Symlink(p.root, p.path("../link")))
	p.flags = []string{"--server", l.server, "--root", p.path("../link")}
	var want []string
	for i := range 7 {
		file := fmt.Sprintf(cmp.Or(l.oddName, "p%d/naïve (%d)+@%s"), i, i, l.ending)
		p.write(file, l.user(fmt.Sprint("p", i)))
		want = append(want, file+":4")
	}
	p.wantReferences("Target", sorted(want...))
	first := p.run("refs", "Target", "--no-daemon")
	if settled := p.run("refs", "Target", "--path", "./lib"); first != settled {
		t.Errorf("cold, in process:\n%+v\nwarm, in the daemon:\n%+v", first, settled)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	eachServer(t, func(t *testing.T, l language) {
		p := l.project(t)
		comment := map[bool]string{true: "# ", false: "// "}[l.ending == ".py"]
		// An emoji is one character, two UTF-16 units and four bytes.
		use := strings.Replace(l.user("app"), "lib.Target()", map[string]string{
			".go": `print("😀é"); lib.Target()`, ".py": `print("😀é"); lib.Target()`, ".ts": `Error("😀é"); lib.Target()`,
		}[l.ending], 1)
		variants := map[string]string{
			"bom":    "\uFEFF" + use,
			"crlf":   strings.ReplaceAll(use, "\n", "\r\n"),
			"latin1": strings.Replace(use, "😀é", "\xe9\xe8", 1) + comment + "caf\xe9",
			"plain":  use,
		}
		for name, content := range variants {
			p.write("app/"+name+l.ending, content)
		}
		p.write("lib/lib"+l.ending, "\uFEFF"+p.read("lib/lib"+l.ending))
		a := p.ask("refs", "Target")
		if len(a.Results) != 1 || len(a.Results[0].Hits) != 5 || !a.Complete {
			t.Fatalf("%+v", a)
		}
		for _, h := range a.Results[0].Hits[:4] {
			if h.Line != 4 || h.Column != 18 || h.Verdict != "reference" || strings.Contains(h.Text, "\r") {
				t.Errorf("%+v", h)
			}
		}
		if l.ending == ".go" { // The compiler takes nothing but UTF-8, and gopls renames nothing near an error.
			p.must(os.Remove(p.path("app/latin1.go")))
			delete(variants, "latin1")
		}

		p.commit()
		p.write("../rename.diff", p.want(0, "dry run", "rename", "Target", "Goal", "--dry-run").stdout)
		p.git("apply", p.path("../rename.diff"))
		for name, content := range variants {
			if got := p.read("app/" + name + l.ending); got != strings.Replace(content, "Target", "Goal", 1) {
				t.Errorf("%s after git apply: %q", name, got)
			}
		}
		p.want(0, "no new errors", "rename", "Goal", "Target")
		if diff := p.gitOutput("status", "--porcelain"); diff != "" {
			t.Errorf("renaming back left:\n%s", diff)
		}

		p.write("app/wide"+l.ending, "\xff\xfeT\x00a\x00r\x00g\x00e\x00t\x00")
		p.want(0, "UTF-16", "refs", "Target")
		p.want(1, "incomplete", "rename", "Target", "Goal")
	})
}
