package measure

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

// A stage is the scratch space for one corpus.
type stage struct {
	original  corpus.Corpus
	lspbridge string
	// tree is among the temporary files, away from any repository or node_modules
	// that a tool might find above it. state is in the cache.
	tree, state string
}

func newStage(c corpus.Corpus, lspbridge string) (*stage, error) {
	s := &stage{original: c, lspbridge: lspbridge}
	states, err := toolcache.Dir("bench-state")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(states, 0o750); err != nil {
		return nil, err
	}
	if s.state, err = os.MkdirTemp(states, ""); err != nil {
		return nil, err
	}
	if s.tree, err = os.MkdirTemp("", "lb"); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

// set prepares an arm with a fresh copy and a fresh home. The copy's path is
// the same each time, because gopls keys its cache by path.
func (s *stage) set(ctx context.Context, name string, times int) (arm.Arm, corpus.Corpus, error) {
	root, home := filepath.Join(s.tree, s.original.Name), filepath.Join(s.state, "home")
	if err := errors.Join(os.RemoveAll(root), os.RemoveAll(home)); err != nil {
		return arm.Arm{}, corpus.Corpus{}, err
	}
	scratch, err := s.original.Multiply(root, times)
	if err != nil {
		return arm.Arm{}, scratch, err
	}
	w, err := arm.NewWorkspace(ctx, scratch, home, filepath.Join(s.state, "gopls"), s.lspbridge)
	if err != nil {
		return arm.Arm{}, scratch, err
	}
	a, err := arm.New(ctx, name, w)
	return a, scratch, err
}

func (s *stage) remove() {
	_ = os.RemoveAll(s.tree)
	_ = os.RemoveAll(s.state)
}

// anonymize words an error for results that may be published, without this machine's paths.
func (s *stage) anonymize(err error) string {
	cache := filepath.Dir(filepath.Dir(s.state))
	return strings.NewReplacer(s.tree, "$SCRATCH", cache, "$CACHE", context.DeadlineExceeded.Error(), "timed out").Replace(err.Error())
}
