package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

func TestTooMuchOutput(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- lib.js --\nexport function target() {}\n")
	const files, perFile = 30, 100
	for i := range files {
		p.write(fmt.Sprintf("use%02d.js", i), "import * as l from './lib.js';\n"+strings.Repeat("l.target();\n", perFile))
	}
	padding := strings.Repeat("x=1;", 25_000)
	p.write("bundle.min.js", "import * as l from './lib.js';let x;"+padding+"l.target();"+padding)

	if a := p.ask("refs", "target"); len(a.Results[0].Hits) != files*perFile+2 || !a.Complete {
		t.Fatalf("JSON has %d hits; notes %q", len(a.Results[0].Hits), a.Notes)
	}
	first := p.want(0, "3001 references in 31 files, complete", "refs", "target").stdout
	if len(first) > format.DefaultMaxBytes || !regexp.MustCompile(`bundle.min.js:1: ….*l\.target\(\);.*…`).MatchString(first) {
		t.Errorf("%d bytes:\n%s", len(first), first)
	}

	hit, next := regexp.MustCompile(`(?m)^\S+\.js:\d+`), regexp.MustCompile(`offset=(\d+)`)
	seen := map[string]bool{}
	for offset := "0"; ; {
		args := []string{"refs", "target", "--max-bytes", "40000", "--offset", offset}
		inline, locations := p.run(args...).stdout, p.run(append(args, "--output", "locations")...).stdout
		page := hit.FindAllString(inline, -1)
		if len(inline) > 40000 || len(locations) > 40000 || fmt.Sprint(page) != fmt.Sprint(hit.FindAllString(locations, -1)) {
			t.Fatalf("at offset %s the arms differ or are over budget", offset)
		}
		for _, place := range page {
			if seen[place] {
				t.Fatalf("%s is on two pages", place)
			}
			seen[place] = true
		}
		m := next.FindStringSubmatch(inline)
		if m == nil {
			break
		}
		offset = m[1]
	}
	if len(seen) != files*perFile+2 {
		t.Errorf("the pages hold %d lines", len(seen))
	}
}

func TestTimeCapLeavesCertainVerdictsAlone(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- a.py --
class A:
    def get(self): pass
class B(A):
    def get(self): pass
class C:
    def pop(self): pass
def f(a: A, b: B, c: C, unknown):
    a.get(); b.get()
    c.pop()
    {}.pop(1)
    unknown.pop()
`)
	a := p.ask("refs", "C.pop", "--judge-time", "0")
	if places(a, format.Reference) != "a.py:9" || places(a, format.Unchecked) != "a.py:10 a.py:11" || !a.Complete {
		t.Errorf("%+v", a)
	}
	p.want(0, "2 unchecked", "refs", "C.pop", "--judge-time", "0")
	if a = p.ask("refs", "A.get", "--judge-time", "0"); places(a, format.Related) != "a.py:4 a.py:8" {
		t.Errorf("%+v", a)
	}
	a = p.ask("refs", "C.pop", "--judge-time", "0", "--check-all")
	if places(a, format.Other) != "a.py:10" || places(a, format.Possible) != "a.py:11" {
		t.Errorf("%+v", a)
	}
	p.want(1, "c.pop()", "edit", "C.pop", "--action", "delete", "--judge-time", "0")

	// Without the certain use, the one that the cap would leave unchecked still stops a deletion.
	p.write("a.py", strings.Replace(p.read("a.py"), "    c.pop()\n", "", 1))
	p.want(1, "unknown.pop()", "edit", "C.pop", "--action", "delete", "--judge-time", "0")
}

func TestManyMeaningsGiveCandidatesThatCanBePastedBack(t *testing.T) {
	t.Parallel()
	var source strings.Builder
	for i := range 60 {
		fmt.Fprintf(&source, "class K%d:\n    def run(self): pass\nK%d().run()\n", i, i)
	}
	p := newProject(t, "-- a.py --\n"+source.String())
	out := p.want(0, "run: 60 symbols, 120 occurrences, INCOMPLETE", "refs", "run").stdout
	m := regexp.MustCompile(`(?m)^(a.py:\d+): .*\[method (K7.run)\]`).FindStringSubmatch(out)
	if m == nil {
		t.Fatal(out)
	}
	p.wantReferences(m[1], "a.py:24")
	p.wantReferences(m[2], "a.py:24")
}

func TestSearchIsNeverWorseThanGrep(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- web/hooks.ts --
export function useChart(id: number) {
  return fetch("/api/v1/chart/" + id);
}
-- api/views.py --
class Charts:
    @route("/api/v1/chart/<id>")
    def show(self): pass
-- docs/api.md --
GET /API/v1/chart
`)
	p.write("notes\x1b[31m.txt", "/api/v1/chart \x1b]0;title\x07\n")
	cold := p.want(0, "[in Charts.show]", "search", "/api/v1/chart", "--no-daemon").stdout
	if !strings.Contains(cold, "3 matches in 3 files, complete") || strings.ContainsAny(cold, "\x1b\x07") {
		t.Errorf("%q", cold)
	}
	p.want(0, "ready", "warm")
	p.want(0, "[in Charts.show]", "search", "/api/v1/chart")
	p.want(0, "[in useChart]", "search", "/api/v1/chart", "web")
	p.want(0, "4 matches", "search", "-i", "/api/(v1|v2)/chart")
	p.want(1, "0 matches, complete", "search", "-F", "/api/(v1|v2)/chart")
	p.want(2, "look-around", "search", "(?<=a)b")
	p.want(0, "\x1b[35mapi/views.py\x1b[0m", "search", "Charts", "--color", "always")
}

func TestWarmingLeavesARareLanguageForItsFirstQuestion(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- static/menu.js --\nfunction toggle() {}\ntoggle()\n")
	for i := range 25 {
		p.write(fmt.Sprintf("m%d.py", i), "def run(): pass\n")
	}
	if warmed := p.want(0, "python: ", "warm").stdout; strings.Contains(warmed, "typescript") {
		t.Errorf("the server of one script was started:\n%s", warmed)
	}
	p.want(0, "typescript: ", "doctor", "--no-daemon")
	p.want(0, "1 reference, complete", "refs", "toggle")
}

func TestWrongUsage(t *testing.T) {
	t.Parallel()
	p := newTextProject(t, "-- a.txt --\none\n")
	for message, args := range map[string][]string{
		"usage: lspbridge refs":  {"refs"},
		"is not a symbol":        {"def", "()"},
		"at most 1000 bytes":     {"refs", strings.Repeat("x", 1001)},
		"choose from inline":     {"refs", "x", "--output", "json"},
		"depth must be":          {"calls", "x", "--depth", "99"},
		"is not a folder":        {"refs", "x", "--root", "nowhere"},
		"has only 1 lines":       {"read", "a.txt:5-9"},
		"needs text":             {"edit", "x"},
		"there is no server":     {"refs", "x", "--server", "go=nope"},
		"no HEAD to compare":     {"diagnostics"},
		"PARAMS_JSON is not":     {"lsp", "x/y", "{", "--path", "a.txt"},
		"unknown command \"rm\"": {"rm"},
	} {
		p.want(2, message, args...)
	}
}
