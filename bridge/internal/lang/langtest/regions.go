package langtest

import (
	"math/rand/v2"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Inside lists the words that begin with "yes" or "no" and lie in a region of some kind.
func Inside(kind source.RegionKind) View {
	return func(file *source.File, src []byte) string {
		return markedWords(src, func(at int) bool { return file.IsIn(kind, at) })
	}
}

// ReadsAnything parses seeded mixtures of some pieces, and checks that all facts lie inside the file.
func ReadsAnything(t *testing.T, language lang.Language, paths, pieces []string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		var src []byte
		for range random.IntN(25) {
			src = append(src, pieces[random.IntN(len(pieces))]+[]string{" ", " ", "\n", ""}[random.IntN(4)]...)
		}
		file, whole := language.Parse(paths[random.IntN(len(paths))], src), source.Span{End: len(src)}
		end := 0
		for _, text := range file.Texts {
			if text.Start < end || !whole.Covers(text.Span) {
				t.Fatalf("%q: text %v after %d", src, text, end)
			}
			end = text.End
		}
		for _, d := range file.Outline {
			if !whole.Covers(d.Span) || d.Head < d.Start || !d.Contains(d.At) {
				t.Fatalf("%q: %+v", src, d)
			}
			file.Signature(src, d)
		}
	}
}
