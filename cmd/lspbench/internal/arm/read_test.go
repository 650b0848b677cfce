package arm

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

var flush = oracle.Symbol{Name: "flush", Container: "Store", Place: oracle.Place{Path: "a.py", Line: 14}}

func show(hits []Hit) string {
	var places []string
	for _, hit := range hits {
		place := fmt.Sprintf("%s:%d", hit.Path, hit.Line)
		if hit.End > 0 {
			place += fmt.Sprintf("-%d", hit.End)
		}
		places = append(places, place)
	}
	return strings.Join(places, " ")
}

func TestReadBridgePage(t *testing.T) {
	for _, test := range []struct {
		name       string
		kind       oracle.Kind
		text, want string
		next       int
	}{
		{"sections are not claimed", oracle.References, `method Store.flush: 1 reference, complete
a.py:14: def flush(self): [declaration]
b.py-30- x = y[a:1:]
b.py:31: print("9 more lines: offset=3") [in f]
related, overrides and their uses (1):
c.py:22: def flush(self):
4 more lines: repeat with offset=3
`, "a.py:14 b.py:31", 0},
		{"cut", oracle.References, `method Store.flush: 9 references, complete
m/2018-07-22_x.py:14:5 [declaration]
8 more lines: repeat with offset=1
they are in: b.py (8)
`, "m/2018-07-22_x.py:14", 1},
		{"several symbols", oracle.References, `flush: 2 symbols, complete
function flush: 0 references
a.py:2: def flush(): [declaration]
method Store.flush: 0 references
a.py:14: def flush(self): [declaration]
7 more mentions: repeat with offset=2
`, "a.py:14", 0},
		{"definition", oracle.Definition, `Store.flush: 1 definition, complete
a.py:14: method Store.flush, lines 13-16
def flush(self): """
b.py:3: in a string
`, "a.py:13-16", 0},
	} {
		page := Workspace{}.readBridgePage(test.text, oracle.Question{Stratum: oracle.Stratum{Kind: test.kind}, Symbol: flush})
		if got := show(page.hits); got != test.want || page.next != test.next {
			t.Errorf("%s: got %q and offset %d, want %q and %d", test.name, got, page.next, test.want, test.next)
		}
	}
}

func TestReadSerena(t *testing.T) {
	w := Workspace{Corpus: corpus.Corpus{Language: corpus.Go}}
	hits, err := w.readSerenaReferences(`{"a.go": {"Method": [{"content_around_reference": "... 8: x > 1:\n  >   9: flush()\n...  10:"}]}}`)
	if got := show(hits); got != "a.go:10" || err != nil {
		t.Errorf("references are %q, %v", got, err)
	}
	hits, err = w.readSerenaSymbols(`[
		{"relative_path": "a.go", "body_location": {"start_line": 3, "end_line": 5}, "body": "func (s *Store[T]) flush() {}"},
		{"relative_path": "b.go", "body_location": {"start_line": 0, "end_line": 0}, "body": "func (t Toilet) flush(s Store) {}"}]`, flush)
	if got := show(hits); got != "a.go:4-6" || err != nil {
		t.Errorf("definitions are %q, %v", got, err)
	}
	if _, err := w.readSerenaReferences("The answer is too long"); err == nil {
		t.Error("a refusal was read as an empty answer")
	}
}

func TestReadCCLSPKeepsTheWantedSymbol(t *testing.T) {
	w := Workspace{Corpus: corpus.Corpus{Root: t.TempDir()}}
	text := fmt.Sprintf("Results for flush_all (method) at a.py:3:9:\n%[1]s:4:1\n\nResults for flush (method) at a.py:14:9:\n%[1]s:31:7",
		filepath.Join(w.Root, "app", "b.py"))
	if got := show(w.readCCLSP(text, flush)); got != "app/b.py:31" {
		t.Errorf("got %q", got)
	}
}
