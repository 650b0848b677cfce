package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// piece is one generated line, and the verdict of each "item" in it for the
// method Box.item.
type piece struct{ line, verdicts string }

type generator struct {
	// STEM in the head stands for the name of each file.
	library, head, foot string
	pieces              []piece
	// inLibrary are the verdicts there, unless they are the usual ones.
	inLibrary []format.Verdict
}

var generators = map[string]generator{
	".py": {
		library: "class Box:\n    def item(self): pass\nclass Sub(Box):\n    def item(self): pass\nclass Bag:\n    def item(self): pass\n",
		head:    "from lib.lib import Box, Sub, Bag\ndef f(box: Box, sub: Sub, bag: Bag, what):\n    pass\n",
		pieces: []piece{
			{"    box.item()", "reference"}, {"    sub.item(); bag.item()", "related other"}, {"    what.item()", "possible"},
			{"    # item, not items or my_item", "mention"}, {`    print("é item", f"item {box.item()}")`, "mention mention reference"},
			{"    print('''\n    box.item()''')", "mention"},
		},
	},
	".ts": {
		library: "export class Box {\n  item() {} }\nexport class Sub extends Box {\n  item() {} }\nexport class Bag { x = 1;\n  item() {} }\n",
		head:    "import { Box, Sub, Bag } from '../lib/lib';\nexport function f(box: Box, sub: Sub, bag: Bag, what: any) {\n",
		foot:    "}\n",
		pieces: []piece{
			{"box.item();", "reference"}, {"sub.item(); bag.item();", "related other"}, {"what.item();", "possible"},
			{"/* item */ what.item$;", "mention other"}, {"`item ${box.item()}`.match(/item'/);", "mention reference mention"},
		},
	},
	".go": {
		library: "package lib\ntype Box struct{}\nfunc (Box) item() {}\ntype Any interface{ item() }\ntype Bag struct{ item int }\n",
		head:    "package lib\nfunc _(box Box, sub Any, bag Bag) {\n",
		foot:    "}\n",
		pieces: []piece{
			{"box.item()", "reference"}, {"sub.item(); _ = bag.item", "related other"}, {"missing.item()", "possible"},
			{"_ = `item` // item", "mention mention"}, {"{ item := 1; _ = item }", "other other"},
		},
	},
}

var wholeWord = regexp.MustCompile(`\bitem\b`)

// generate writes a random file, and returns the verdict for each "path:line:column".
func (g generator) generate(p *project, random *rand.Rand, file string) map[string]string {
	content, verdicts := strings.ReplaceAll(g.head, "STEM", strings.TrimSuffix(path.Base(file), path.Ext(file))), []string{}
	for range random.IntN(6) {
		chosen := g.pieces[random.IntN(len(g.pieces))]
		content, verdicts = content+chosen.line+"\n", append(verdicts, strings.Fields(chosen.verdicts)...)
	}
	if content += g.foot; random.IntN(3) == 0 {
		content = strings.ReplaceAll(content, "\n", "\r\n")
	}
	p.write(file, content)
	want := map[string]string{}
	for i, at := range wholeWord.FindAllStringIndex(content, -1) {
		before := strings.Split(content[:at[0]], "\n")
		want[fmt.Sprintf("%s:%d:%d", file, len(before), len([]rune(before[len(before)-1]))+1)] = verdicts[i]
	}
	return want
}

// The generator knows each occurrence's verdict, so this checks the invariant,
// and that no cache outlives an edit. The last answer must equal a cold one.
func TestEveryOccurrenceHasItsOneVerdict(t *testing.T) { eachServer(t, givesEachVerdict) }

func givesEachVerdict(t *testing.T, l language) {
	g, random := generators[l.ending], rand.New(rand.NewPCG(7, 11))
	if g.inLibrary == nil {
		g.inLibrary = []format.Verdict{"declaration", "related", "other"}
	}
	p := l.project(t)
	p.write("lib/lib"+l.ending, g.library)
	p.write(".hidden/notes.md", "an item\n")
	folder := map[bool]string{true: "lib", false: "app"}[l.ending == ".go"]
	files := map[string]map[string]string{"": {".hidden/notes.md:1:4": "mention"}}
	p.want(0, "complete", "refs", "Box.item") // starts the daemon
	for range 15 {
		for range random.IntN(4) {
			file := fmt.Sprintf("%s/f%d%s", folder, random.IntN(6), l.ending)
			if files[file] = g.generate(p, random, file); random.IntN(4) == 0 {
				p.must(os.Remove(p.path(file)))
				delete(files, file)
			}
		}
		want, got := map[string]string{}, map[string]string{}
		for _, verdicts := range files {
			maps.Copy(want, verdicts)
		}
		a := p.askDaemon(bridge.ReferencesParams{Symbol: "Box.item", JudgeTime: -1})
		var inLibrary []format.Verdict
		for _, h := range a.Results[0].Hits {
			if strings.HasPrefix(h.Path, "lib/lib.") {
				inLibrary = append(inLibrary, h.Verdict)
			} else {
				got[fmt.Sprintf("%s:%d:%d", h.Path, h.Line, h.Column)] += string(h.Verdict)
			}
		}
		if !maps.Equal(got, want) || !a.Complete || !slices.Equal(inLibrary, g.inLibrary) {
			t.Fatalf("got  %v\nwant %v\nin the library %v; notes %q", got, want, inLibrary, a.Notes)
		}
	}
	args := []string{"refs", "item", "--check-all", "--json"}
	p.run(args...)
	if cached, cold := p.run(args...), p.run(append(args, "--no-daemon", "--no-watch")...); cached != cold {
		t.Errorf("cached:\n%+v\ncold:\n%+v", cached, cold)
	}
}
