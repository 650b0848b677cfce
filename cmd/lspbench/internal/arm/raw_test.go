package arm

import (
	"errors"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

func TestRawReportsAMissingServer(t *testing.T) {
	// Pyright needs node, so with an empty PATH nothing is installed either.
	t.Setenv("PATH", "")
	_, err := newRaw(t.Context(), Workspace{Corpus: corpus.Corpus{Language: corpus.Python, Root: t.TempDir()}})
	if _, ok := errors.AsType[*profile.MissingError](err); !ok {
		t.Errorf("got %v, want a missing server", err)
	}
}
