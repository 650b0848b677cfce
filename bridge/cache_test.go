package bridge

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/format"
)

func TestOnlyAFileThatMattersEmptiesTheCache(t *testing.T) {
	for _, c := range []struct {
		path, content string
		kept          bool
	}{
		{"server.log", "started", true},
		{"server.log", "called fetch", false},
		{"README.md", "no longer mentioned", false},
		{"b.py", "", false},
		{"pyproject.toml", "", false},
	} {
		root := t.TempDir()
		write := func(path, content string) {
			if err := os.WriteFile(filepath.Join(root, path), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		write("README.md", "Call fetch.")
		s, err := newSession(root, Options{CacheDir: t.TempDir()}, ProjectConfig{})
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := s.Run(t.Context(), nil, time.Now().Add(time.Minute), attempt.Limits{}, func(a *attempt.Attempt) (*format.Answer, error) {
			a.MatchesEverywhere("fetch")
			return &format.Answer{}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
		s.answers.put("key", outcome, 0)
		write(c.path, c.content)
		snapshot, err := s.Barrier(t.Context())
		if kept := s.answers.get(t.Context(), "key", snapshot, 0) != nil; err != nil || kept != c.kept {
			t.Errorf("%s with %q: kept is %v; %v", c.path, c.content, kept, err)
		}
		s.close()
	}
}
