package measure

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

const repeats = 5

// needles are words to search for. They are planted in a file that is not code:
// for a hit in code, lspbridge would ask a language server what encloses it.
var needles = strings.Fields("lspbenchAlder lspbenchBirch lspbenchCedar lspbenchElm lspbenchFir lspbenchHazel lspbenchLarch lspbenchOak")

// scale measures lspbridge on the corpus and on a multiple of it, with and without its watcher.
func (b *Bench) scale(ctx context.Context, s *stage, p plan, times int) {
	for _, name := range []string{arm.Inline, arm.NoWatch} {
		if !slices.Contains(b.Arms, name) {
			continue
		}
		b.logf("%s: %s: scaling to %d copies", s.original.Name, name, times)
		t := trial{Bench: b, stage: s, plan: p, result: results.Arm{Name: name}}
		scaling := results.Scaling{Corpus: s.original.Name, Arm: name, Run: b.run}
		var err error
		if scaling.Small, err = t.measureAt(ctx, 1); err == nil {
			scaling.Large, err = t.measureAt(ctx, times)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			scaling.NotRun = s.anonymize(err)
		}
		b.Results.Scaling = append(b.Results.Scaling, scaling)
	}
}

func (t *trial) measureAt(ctx context.Context, times int) (results.Scale, error) {
	at := results.Scale{Times: times}
	defer t.stop(ctx)
	err := t.prepare(ctx, times)
	if err != nil {
		return at, err
	}
	if at.Size, err = t.scratch.Size(ctx); err != nil {
		return at, err
	}
	if err := os.WriteFile(t.scratch.Path("lspbench-needles.txt"), []byte(strings.Join(needles, "\n")), 0o600); err != nil {
		return at, err
	}
	limit := 4 * t.CallTimeout
	at.FirstSearchMS, err = timed(ctx, limit, func(ctx context.Context) error {
		if err := t.connect(ctx); err != nil {
			return err
		}
		return t.search(ctx, needles[0])
	})
	if err != nil {
		return at, err
	}

	// Only the first references question reaches the server. It is asked before the
	// timed searches so that they do not share the processor with a server that is loading.
	for i := range 1 + repeats {
		ms, err := timed(ctx, limit, func(ctx context.Context) error {
			_, err := t.session.Ask(ctx, t.plan.opening)
			return err
		})
		if err != nil {
			return at, err
		}
		if i == 0 {
			at.ReferencesMS = ms
		} else {
			at.RepeatMS = append(at.RepeatMS, ms)
		}
	}
	for _, needle := range needles[1:] {
		ms, err := timed(ctx, limit, func(ctx context.Context) error { return t.search(ctx, needle) })
		if err != nil {
			return at, err
		}
		at.SearchMS = append(at.SearchMS, ms)
	}
	at.Memory = t.session.Memory(ctx)
	return at, nil
}

func (t *trial) search(ctx context.Context, needle string) error {
	searcher, ok := t.session.(arm.Searcher)
	if !ok {
		return fmt.Errorf("%s cannot search text", t.result.Name)
	}
	answer, err := searcher.Search(ctx, needle)
	if err == nil && len(answer.Hits) == 0 {
		return fmt.Errorf("a search for %s found nothing", needle)
	}
	return err
}
