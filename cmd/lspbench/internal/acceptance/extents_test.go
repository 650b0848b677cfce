//go:build corpus

package acceptance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

// extent is a declaration's name, the line of that name, and its first and last lines.
type extent struct {
	Name             string
	Line, Start, End int
}

// declaration is what a language's own parser says about one declaration.
type declaration struct {
	extent
	Kind string
	// Local means that it is inside a function or a block.
	Local bool
	// UnnamedOwner means that it is a member of a type that has no name.
	UnnamedOwner bool
}

// holdsCode is false of variables, fields and the methods of interfaces.
func (d declaration) holdsCode() bool {
	return slices.Contains([]string{"function", "lambda", "class", "type"}, d.Kind)
}

// The exceptions. Each is something that an outline leaves out by design.
// None excuses a wrong line, or an entry that the language's parser lacks.
const (
	rejectedFile  = "files that the language's parser rejects"
	localMember   = "fields and signatures of a type inside a function"
	unnamedMember = "fields and signatures of a type with no name"
	embeddedField = "embedded fields"
	blankName     = "declarations of Go's blank name"
)

// exceptionFor returns why an outline may lack a declaration, or "".
func exceptionFor(d declaration, language corpus.Language) string {
	switch {
	case d.holdsCode():
		return ""
	case d.UnnamedOwner:
		return unnamedMember
	case d.Local:
		return localMember
	case d.Kind == "embedded":
		return embeddedField
	case d.Name == "_" && language == corpus.Go:
		return blankName
	}
	return ""
}

// tally counts what was compared in a corpus.
type tally struct {
	files, equal int
	exceptions   map[string]int
}

// The corpora are pinned, so the counts are too: an exception cannot grow unnoticed.
func TestExtentsEqualTheLanguagesOwnParser(t *testing.T) {
	for name, want := range map[string]tally{
		"django": {files: 2817, equal: 56857, exceptions: map[string]int{rejectedFile: 1, localMember: 3134}},
		"zod":    {files: 256, equal: 5454, exceptions: map[string]int{localMember: 155, unnamedMember: 769}},
		"gotools": {files: 1314, equal: 15609, exceptions: map[string]int{
			rejectedFile: 12, localMember: 175, unnamedMember: 878, embeddedField: 172, blankName: 172,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			got := compareExtents(t, must(corpus.Fetch(t.Context(), name)))
			t.Logf("%d files, %d equal declarations; exceptions: %v", got.files, got.equal, got.exceptions)
			if got.files != want.files || got.equal != want.equal || !maps.Equal(got.exceptions, want.exceptions) {
				t.Errorf("the counts changed:\n got %+v\nwant %+v", got, want)
			}
		})
	}
}

// compareExtents reports every difference that no exception covers, in both directions.
func compareExtents(t *testing.T, c corpus.Corpus) tally {
	// With no PATH and an empty cache, no server can stand in for a parser.
	b := must(bridge.New(bridge.Options{
		Dir: c.Root, Roots: []string{c.Root}, Env: []string{"PATH="}, CacheDir: t.TempDir(), NoInstall: true,
	}))
	defer b.Close()

	counts := tally{exceptions: map[string]int{}}
	reference := referenceDeclarations(t, c)
	for _, file := range slices.Sorted(maps.Keys(reference)) {
		if reference[file] == nil {
			counts.exceptions[rejectedFile]++
			continue
		}
		counts.files++
		unmatched := outlineExtents(t, b, file)
		for _, d := range reference[file] {
			if i := slices.Index(unmatched, d.extent); i >= 0 {
				unmatched = slices.Delete(unmatched, i, i+1)
				counts.equal++
			} else if exception := exceptionFor(d, c.Language); exception != "" {
				counts.exceptions[exception]++
			} else {
				t.Errorf("%s:%d: the outline lacks %s %+v", file, d.Line, d.Kind, d.extent)
			}
		}
		for _, extra := range unmatched {
			t.Errorf("%s:%d: only the outline has %+v", file, extra.Line, extra)
		}
	}
	return counts
}

// outlineExtents leaves out re-exports and test titles, which declare nothing.
func outlineExtents(t *testing.T, b *bridge.Bridge, file string) []extent {
	answer, err := b.Outline(t.Context(), bridge.OutlineParams{Path: file})
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	if !answer.Complete {
		t.Errorf("%s: the outline is incomplete: %q", file, answer.Notes)
	}
	var extents []extent
	for _, h := range answer.Results[0].Hits {
		if h.Kind != "re-export" && h.Kind != "test" {
			name := strings.TrimPrefix(h.Target, h.Container+".")
			extents = append(extents, extent{Name: name, Line: h.Line, Start: h.StartLine, End: h.EndLine})
		}
	}
	return extents
}

// referenceDeclarations asks the language's own parser about each source file.
// A file that it rejects has nil.
func referenceDeclarations(t *testing.T, c corpus.Corpus) map[string][]declaration {
	files := slices.DeleteFunc(must(c.Files(t.Context())), func(file string) bool { return corpus.LanguageOf(file) != c.Language })
	switch c.Language {
	case corpus.Python:
		return runScript[declaration](t, c, files, "python_extents.py")
	case corpus.TypeScript:
		return runScript[declaration](t, c, files, "typescript_extents.cjs")
	}
	found := map[string][]declaration{}
	for _, file := range files {
		found[file] = goDeclarations(c.Path(file))
	}
	return found
}
