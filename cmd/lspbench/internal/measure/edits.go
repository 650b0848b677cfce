package measure

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// callers holds a one-line function that calls another. Being on one line, it
// is found at the same place by tools that report calls and those that report callers.
var callers = map[corpus.Language]string{
	corpus.Go:         "func lspbenchProbe%d() { %s() }\n",
	corpus.Python:     "def lspbench_probe%d(): return %s()\n",
	corpus.TypeScript: "export function lspbenchProbe%d() { return %s(); }\n",
}

// askAfterEdits appends a call to a file and asks at once. Each edit replaces
// the call before it, further down, so an answer is stale if it lacks the new
// call or still has an old one.
func (t *trial) askAfterEdits(ctx context.Context) error {
	if t.Edits == 0 {
		return nil
	}
	q := t.plan.edited
	path := t.scratch.Path(q.CallableFrom)
	original, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// The tool first sees the file as it was, so that it has something to be stale about.
	if sample, _ := t.ask(ctx, q); sample.Error != "" {
		t.note("edits were skipped, because their question failed: %s", sample.Error)
		return nil
	}
	references := q.Truth.References
	for i := range t.Edits {
		content := slices.Concat(original, bytes.Repeat([]byte("\n"), 2+i))
		probe := oracle.Place{Path: q.CallableFrom, Line: 1 + bytes.Count(content, []byte("\n"))}
		if err := os.WriteFile(path, fmt.Appendf(content, callers[t.scratch.Language], i, q.Symbol.Name), 0o600); err != nil {
			return err
		}
		var notifyMS float64
		if listener, ok := t.session.(arm.EditListener); ok {
			notifyMS, err = timed(ctx, t.CallTimeout, func(ctx context.Context) error { return listener.Edited(ctx, probe.Path) })
			if err != nil {
				t.note("announcing an edit failed: %s", t.stage.anonymize(err))
			}
		}
		q.Truth.References = append(slices.Clone(references), probe)
		sample, answer := t.ask(ctx, q)
		sample.MS += notifyMS
		sample.Stale = isStale(answer.Hits, probe, 1+bytes.Count(original, []byte("\n")))
		t.result.Edits = append(t.result.Edits, sample)
	}
	return os.WriteFile(path, original, 0o600)
}

// isStale reports whether the hits past a file's original end are anything but the probe.
func isStale(hits []arm.Hit, probe oracle.Place, originalLines int) bool {
	found := false
	for _, hit := range hits {
		if hit.Place == probe {
			found = true
		} else if hit.Path == probe.Path && hit.Line > originalLines {
			return true
		}
	}
	return !found
}
