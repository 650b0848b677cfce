//go:build cgo

package edit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// dialect generates files of one language. In each text, N stands for a number.
type dialect struct {
	path, header string
	// open and close are around the declarations, if those are members.
	open, close, owner string
	declarations       []string
	replacement        string
	strays             []string
}

var dialects = []dialect{
	{
		path: "a.go", header: "package p\n\n", replacement: "func dN() {}", strays: []string{"(", ")", "{", "}", "[", "\"", "`", "/*"},
		declarations: []string{
			"func dN(a int) int {\n\tif a > N {\n\t\treturn f(a, \"N\")\n\t}\n\treturn N\n}",
			"// dN is text.\nvar dN = `line N\nat the margin`",
			"type dN struct {\n\tfieldN []int // N\n}",
			"func dN() { g(func() { h(N) }) } /* N */",
		},
	},
	{
		path: "a.py", replacement: "def dN(): pass", strays: []string{"(", ")", "{", "[", "]", "\"", "'''", "\"\"\""},
		declarations: []string{
			"def dN(a):\n    \"\"\"Doc N.\"\"\"\n    if a:\n        return f(a, [N])\n    return {'k': N}",
			"dN = (\n    N,\n    '''two\nlines N''',\n)",
			"@wrap(N)\nclass dN(Base):\n    def mN(self):\n        return (N)",
		},
	},
	{
		path: "a.py", open: "class C:\n", owner: "C.", replacement: "def dN(self): pass", strays: []string{"(", ")", "[", "\"", "\"\"\""},
		declarations: []string{
			"    def dN(self):\n        \"\"\"Doc N.\"\"\"\n        return f([N])",
			"    dN = g(\"N\")",
		},
	},
	{
		path: "a.ts", replacement: "function dN() {}", strays: []string{"(", ")", "{", "}", "[", "\"", "`", "/*"},
		declarations: []string{
			"export function dN(a: number) {\n  if (a > N) {\n    return f(a, \"N\")\n  }\n}",
			"/** Doc N. */\nconst dN = `line ${N}\nat the margin`;",
			"class dN {\n  mN() {\n    return [N]\n  }\n}",
			"const dN = () => ({ k: N })",
		},
	},
	{
		path: "a.ts", open: "class C {\n", close: "}\n", owner: "C.", replacement: "dN() {}", strays: []string{"(", ")", "{", "}", "\"", "`"},
		declarations: []string{
			"  dN(a: number) {\n    if (a) {\n      f(`N`)\n    }\n  }",
			"  dN = { k: \"N\" };",
		},
	},
}

func numbered(text string, n int) string { return strings.ReplaceAll(text, "N", fmt.Sprint(n)) }

// damage adds a stray token, drops a bracket or a quote, or adds conflict markers.
func (d dialect) damage(random *rand.Rand, text string) string {
	// Indentation and the name are spared: with them gone, it is another declaration.
	var places, breaks, marks []int
	for at := strings.Index(text, " d") + len(" d0"); at < len(text); at++ {
		if text[at] == '\n' {
			breaks = append(breaks, at+1)
		}
		if text[at-1] > ' ' {
			places = append(places, at)
		}
		if strings.IndexByte("()[]{}\"'`", text[at]) >= 0 {
			marks = append(marks, at)
		}
	}
	pick := func(offsets []int) int { return offsets[random.IntN(len(offsets))] }
	switch kind := random.IntN(3); {
	case kind == 0 && len(marks) > 0:
		at := pick(marks)
		return text[:at] + text[at+1:]
	case kind == 1 && len(breaks) > 0:
		at := pick(breaks)
		return text[:at] + "<<<<<<< ours\n=======\n>>>>>>> theirs\n" + text[at:]
	}
	at := pick(places)
	return text[:at] + d.strays[random.IntN(len(d.strays))] + text[at:]
}

// TestEditOfDamagedFileSparesTheOthers damages one declaration and edits one,
// often the same. Whatever is written must hold every other, byte for byte.
func TestEditOfDamagedFileSparesTheOthers(t *testing.T) {
	const rounds, count = 1000, 5
	random := rand.New(rand.NewPCG(11, 0))
	for _, d := range dialects {
		made := 0
		for range rounds {
			texts := make([]string, count)
			for i := range texts {
				texts[i] = numbered(d.declarations[random.IntN(len(d.declarations))], i)
			}
			damaged := random.IntN(count)
			texts[damaged] = d.damage(random, texts[damaged])
			edited := []int{damaged, random.IntN(count)}[random.IntN(2)]
			action := []Action{Replace, Delete, InsertBefore, InsertAfter}[random.IntN(4)]
			newText := numbered(d.replacement, 9)
			if action == Delete {
				newText = ""
			}

			before := d.header + d.open + strings.Join(texts, "\n\n") + "\n" + d.close
			after, err := apply(draft(d.path, before), d.owner+numbered("dN", edited), action, newText)
			if err != nil {
				continue
			}
			made++
			if action == Replace || action == Delete {
				texts = slices.Delete(texts, edited, edited+1)
			}
			for _, text := range append(texts, d.header, d.open) {
				if !strings.Contains(after, text) {
					t.Fatalf("%s of d%d lost %q\n--- before\n%s--- after\n%s", action, edited, text, before, after)
				}
			}
		}
		// Declining everything would pass the rest of this test.
		if made < rounds/4 {
			t.Errorf("%s%s: only %d of %d edits were made", d.owner, d.path, made, rounds)
		}
		t.Logf("%s%s: %d of %d edits were made", d.owner, d.path, made, rounds)
	}
}
