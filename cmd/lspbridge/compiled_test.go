//go:build compiled

package main

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

// These tests need clangd, rust-analyzer and jdtls on PATH. ".ci/run test_compiled" installs them.

var compiledLanguages = []language{
	{
		server: "c=clangd", ending: ".c",
		base: "-- lib/lib.h --\nstatic inline void Target(void) {}\n",
		user: func(string) string { return "#include \"../lib/lib.h\"\n\nstatic void use(void) {\nTarget();\n}\n" },
	},
	{
		server: "c=clangd", ending: ".cc",
		base: "-- lib/lib.h --\nnamespace lib { inline void Target() {} }\n",
		user: func(string) string { return "#include \"../lib/lib.h\"\n\nstatic void use() {\nlib::Target();\n}\n" },
	},
	{
		server: "rust=rust-analyzer", ending: ".rs",
		base: "-- Cargo.toml --\n[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\npath = \"root.rs\"\n" +
			"-- lib/lib.rs --\npub fn Target() {}\n-- root.rs --\n" + rustModules(),
		user: func(string) string { return "\n\nfn call() {\ncrate::lib::Target();\n}\n" },
	},
	{
		server: "java=jdtls", ending: ".java", oddName: "p%d/Naïve$%d%s",
		base: "-- lib/Lib.java --\npackage lib;\npublic class Lib { public static void Target() {} }\n",
		user: func(folder string) string {
			return "package " + folder + ";\nclass Use {\nvoid call() {\nlib.Lib.Target();\n}}\n"
		},
	},
}

// rustModules names every file that a test may write, since only then is it part of the crate.
func rustModules() string {
	files := []string{"app/use", "app/moved"}
	for i := range rounds {
		for _, pattern := range []string{"app/use%d", "pkg%d/use", "app/f%d", "p%d/naïve (%[1]d)+@"} {
			files = append(files, fmt.Sprintf(pattern, i))
		}
	}
	// The server would read the standard library again for each file that comes or goes.
	declarations := "#![feature(no_core)]\n#![no_core]\n#[path = \"lib/lib.rs\"] mod lib;\n"
	for i, file := range files {
		declarations += fmt.Sprintf("#[path = \"%s.rs\"] mod m%d;\n", file, i)
	}
	return declarations
}

func init() {
	generators[".c"] = generator{
		library: "struct Box { int item; };\nstruct Bag { int item; };\n", inLibrary: []format.Verdict{"declaration", "other"},
		head: "#include \"../lib/lib.c\"\nstatic void f(struct Box *box, struct Bag bag) {\n", foot: "}\n",
		pieces: []piece{
			{"box->item = bag.item;", "reference other"}, {"{ struct Box made = {.item = 1}; int item = 0; }", "reference other"},
			{"#define GET(a) (a).item", "possible"}, {"#define SAME(item) item", "other other"},
			{"#ifdef ELSEWHERE\nbox->item++;\n#endif", "possible"}, {`(void)"é item"; /* item */`, "mention mention"},
		},
	}
	generators[".cc"] = generator{
		library: "struct Box { virtual void item(); };\nstruct Sub : Box { void item() override; };\nstruct Bag { void item(); };\n",
		head:    "#include \"../lib/lib.cc\"\ntemplate <class T> static void f(Box &box, Sub *sub, Bag bag, T what) {\n", foot: "}\n",
		pieces: []piece{
			{"box.item();", "reference"}, {"sub->item(); bag.item();", "related other"}, {"what.item();", "possible"},
			{"#if 0\nbox.item();\n#endif", "possible"}, {"(void)R\"x(é \")\" item\nitem)x\"; // item", "mention mention mention"},
		},
	}
	generators[".rs"] = generator{
		library: "pub trait Box { fn item(&self); }\npub struct Sub;\nimpl Box for Sub { fn item(&self) {} }\n" +
			"pub struct Bag;\nimpl Bag { pub fn item(&self) {} }\n",
		head: "use crate::lib::*;\nmacro_rules! same { ($e:expr) => { $e } }\nfn f<T: Box>(any: T, sub: Sub, bag: Bag) {\n", foot: "}\n",
		pieces: []piece{
			{"any.item();", "reference"}, {"sub.item(); bag.item();", "related other"},
			{"macro_rules! call { ($e:expr) => { $e.item() } }", "possible"}, {"same!(any.item());", "reference"},
			{`{ let item = r#"é "item"#; } /* /* item */ item */`, "other mention mention mention"},
		},
	}
	generators[".java"] = generator{
		library: "class Box { void item() {} }\nclass Sub extends Box { void item() {} }\nclass Bag { void item() {} }\n",
		head:    "class STEM {\nvoid f(Box box, Sub sub, Bag bag) {\n", foot: "}}\n",
		pieces: []piece{
			{"box.item();", "reference"}, {"sub.item(); bag.item();", "related other"}, {"missing.item();", "possible"},
			{"{ Runnable item = box::item; }", "other reference"}, {"{ var s = \"\"\"\né item\"\"\"; } // item", "mention mention"},
		},
	}
}

func eachCompiled(t *testing.T, test func(*testing.T, language)) {
	t.Parallel()
	for _, l := range compiledLanguages {
		t.Run(l.ending[1:], func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

func TestCompiledEveryWriteIsSeenAtOnce(t *testing.T) { eachCompiled(t, seesEveryWrite) }

func TestCompiledSubtleChangesAreSeen(t *testing.T) { eachCompiled(t, seesSubtleChanges) }

func TestCompiledFirstAnswerIsTheSettledOne(t *testing.T) { eachCompiled(t, answersFullyAtFirst) }

func TestCompiledEveryOccurrenceHasItsOneVerdict(t *testing.T) { eachCompiled(t, givesEachVerdict) }

func TestCompiledTranscripts(t *testing.T) { runTranscripts(t, "testdata/compiled/*.txtar") }

// A change to a file that lacks the name can change what the name means.
func TestCompiledIndirectChangesAreSeen(t *testing.T) {
	t.Parallel()
	for server, c := range map[string]struct{ files, middle, use string }{
		"c=clangd": {
			"-- lib.h --\nstruct One { void run(); };\nstruct Two { void run(); };\n-- use.cc --\n#include \"middle.h\"\nvoid use() { make().run(); }\n",
			"-- middle.h --\n#include \"lib.h\"\nTYPE make();\n", "use.cc:2",
		},
		"rust=rust-analyzer": {
			"-- Cargo.toml --\n[package]\nname = \"m\"\nedition = \"2021\"\n-- src/lib.rs --\nmod middle;\npub struct One;\npub struct Two;\n" +
				"impl One { fn run(&self) {} }\nimpl Two { fn run(&self) {} }\nfn call() { middle::make().run(); }\n",
			"-- src/middle.rs --\npub fn make() -> crate::TYPE { crate::TYPE }\n", "src/lib.rs:6",
		},
		"java=jdtls": {
			"-- One.java --\nclass One { void run() {} }\n-- Two.java --\nclass Two { void run() {} }\n-- Use.java --\nclass Use { void f() { Middle.make().run(); } }\n",
			"-- Middle.java --\nclass Middle { static TYPE make() { return null; } }\n", "Use.java:1",
		},
	} {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, c.files)
			p.flags = []string{"--server", server}
			for range 5 {
				p.unpack(strings.ReplaceAll(c.middle, "TYPE", "One"))
				p.wantReferences("One.run", c.use)
				p.unpack(strings.ReplaceAll(c.middle, "TYPE", "Two"))
				p.wantReferences("One.run", "")
			}
			if litter := slices.DeleteFunc(p.allPaths(), func(name string) bool { return strings.Contains(c.files+c.middle, name) }); len(litter) > 0 {
				t.Errorf("the server wrote %q", litter)
			}
		})
	}
}

func (p *project) allPaths() (paths []string) {
	p.must(fs.WalkDir(os.DirFS(p.root), ".", func(name string, _ fs.DirEntry, err error) error {
		paths = append(paths, name)
		return err
	}))
	return paths[1:]
}

func TestCompiledDatabaseIsFoundWhenItIsMade(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- .gitignore --\nbuild-*\nbuild\n-- deep/er/lib.h --\nint count(void);\n-- use.c --\n#include <lib.h>\nint use(void) { return count(); }\n")
	p.want(2, "there is no compile_commands.json", "doctor")
	if a := p.ask("refs", "count"); places(a, format.Possible) != "use.c:2" {
		t.Errorf("with no database: %+v", a)
	}
	p.write("build/compile_commands.json", fmt.Sprintf(`[{"directory": %q, "file": "use.c", "command": "cc -I%s -c use.c"}]`, p.root, p.path("deep/er")))
	p.wantReferences("count", "use.c:2")
	p.want(0, "compiler flags from build/compile_commands.json", "doctor")

	// HEAD's source must be checked against HEAD's header, or the error would seem old.
	p.commit()
	p.write("deep/er/lib.h", "int count(int more);\n")
	p.want(0, "1 new error", "diagnostics")
}

func TestCompiledMavenBuildThatFailsGivesWayToTheSources(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- pom.xml --\n<project>\n-- src/main/java/a/Lib.java --\npackage a;\nclass Lib { void run() {\nrun(); } }\n")
	p.flags = []string{"--server", "java=jdtls"}
	p.wantReferences("run", "src/main/java/a/Lib.java:3")
	p.want(0, "build could not be loaded", "refs", "run")
	p.write("src/main/java/a/not a class.java", "package a;\nclass Odd { void f(Lib lib) { lib.run(); } }\n")
	p.wantIncompleteBecause("named as a class could be", "refs", "run")
}
