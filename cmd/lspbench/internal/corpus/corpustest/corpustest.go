// Package corpustest makes small corpora for tests.
package corpustest

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

// New writes a txtar archive into a temporary folder and opens it as a corpus.
func New(t *testing.T, archive string) corpus.Corpus {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), dir); err != nil {
		t.Fatal(err)
	}
	c, err := corpus.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return c
}
