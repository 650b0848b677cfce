package measure

import (
	"context"
	"fmt"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

// This file times the questions that need no language server, each with nothing running.

// askWithNothingRunning asks for a few definitions of each kind, and the outlines of their files.
func (t *trial) askWithNothingRunning(ctx context.Context) error {
	asked := map[oracle.Stratum]int{}
	for _, q := range t.plan.questions {
		if q.Kind != oracle.Definition || asked[q.Stratum] == t.Starts {
			continue
		}
		asked[q.Stratum]++
		if err := t.askColdDefinition(ctx, q); err != nil {
			return err
		}
		if err := t.askColdOutline(ctx, q.Symbol.Path); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) askColdDefinition(ctx context.Context, q oracle.Question) error {
	t.stop(ctx)
	if err := t.prepare(ctx, 1); err != nil {
		return err
	}
	sample, err := t.launch(ctx, q)
	if err == nil {
		t.result.ColdDefinitions = append(t.result.ColdDefinitions, sample)
	}
	return err
}

func (t *trial) askColdOutline(ctx context.Context, file string) error {
	t.stop(ctx)
	if err := t.prepare(ctx, 1); err != nil {
		return err
	}
	var text string
	ms, err := timed(ctx, t.CallTimeout, func(ctx context.Context) (err error) {
		if err := t.connect(ctx); err != nil {
			return err
		}
		text, err = t.outline(ctx, file)
		return err
	})
	if err == nil {
		t.result.ColdOutlines = append(t.result.ColdOutlines, results.Outline{Path: file, MS: ms})
		t.coldOutlines = append(t.coldOutlines, text)
	}
	return err
}

// compareOutlines asks for the cold outlines again, now that the workspace is warm.
func (t *trial) compareOutlines(ctx context.Context) {
	for i, cold := range t.coldOutlines {
		outline := &t.result.ColdOutlines[i]
		warm, err := t.outline(ctx, outline.Path)
		outline.SameAsWarm = err == nil && warm == cold
	}
}

func (t *trial) outline(ctx context.Context, file string) (string, error) {
	outliner, ok := t.session.(arm.Outliner)
	if !ok {
		return "", fmt.Errorf("%s has no outlines", t.result.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, t.CallTimeout)
	defer cancel()
	return outliner.Outline(ctx, file)
}
