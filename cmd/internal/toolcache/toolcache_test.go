package toolcache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestFillRetriesUntilItSucceedsOnce(t *testing.T) {
	t.Setenv("LSPBRIDGE_CACHE_DIR", t.TempDir())
	dir, err := Dir("tool")
	if err != nil {
		t.Fatal(err)
	}
	partial, interrupted := filepath.Join(dir, "partial"), errors.New("interrupted")
	err = Fill(t.Context(), dir, func() error { return errors.Join(os.WriteFile(partial, nil, 0o600), interrupted) })
	if !errors.Is(err, interrupted) {
		t.Fatalf("got %v", err)
	}
	fills := 0
	for range 2 {
		if err := Fill(t.Context(), dir, func() error { fills++; return nil }); err != nil {
			t.Fatal(err)
		}
	}
	if fills != 1 || exists(partial) {
		t.Errorf("filled %d times, want 1; the failed attempt's file remains: %v", fills, exists(partial))
	}
}
