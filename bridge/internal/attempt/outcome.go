package attempt

import (
	"context"
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Outcome is an answer, and what it takes to reuse it.
type Outcome struct {
	Answer   *format.Answer
	Snapshot *workspace.Snapshot
	// Reusable answers hold until a file of code changes, as long as they survive other changes.
	Reusable bool
	// AboutFiles means that the answer depends on every file, and not just on some names.
	AboutFiles bool

	outside []*workspace.File
	// mentioned are the names that were sought in all texts, and texts the files that had one.
	mentioned []string
	texts     map[string]bool
}

// Survives reports whether the answer still holds, now that some files other than code have changed.
func (o Outcome) Survives(ctx context.Context, current *workspace.Snapshot, changed []string) bool {
	if o.AboutFiles && len(changed) > 0 || slices.ContainsFunc(o.outside, func(f *workspace.File) bool { return !f.Fresh() }) {
		return false
	}
	var files []*workspace.File
	for _, path := range changed {
		if o.texts[path] {
			return false
		}
		if f := current.File(path); f != nil {
			files = append(files, f)
		}
	}
	return !slices.ContainsFunc(o.mentioned, func(name string) bool {
		found, skipped, err := workspace.Words(ctx, files, name)
		return err != nil || len(found)+len(skipped) > 0
	})
}

func (a *Attempt) finish(answer *format.Answer) Outcome {
	answer.Root, answer.Complete = a.Workspace.Root(), len(a.gaps) == 0
	answer.Notes = append(a.gapNotes(), a.notes...)
	if a.Snapshot.GitRefusal != "" {
		answer.Notes = append(answer.Notes, "git refuses this folder, so tracked files that .gitignore matches are left out; to allow it, run: "+a.Snapshot.GitRefusal)
	}
	if answer.Results == nil {
		answer.Results = []format.Result{}
	}
	for i := range answer.Results {
		if answer.Results[i].Hits == nil {
			answer.Results[i].Hits = []format.Hit{}
		}
	}
	outcome := Outcome{
		Answer: answer, Snapshot: a.Snapshot, Reusable: answer.Complete && !a.timingDependent,
		mentioned: slices.Collect(maps.Keys(a.mentions)), texts: a.skippedTexts,
	}
	for f := range a.sources {
		if f.Outside {
			outcome.outside = append(outcome.outside, f)
		} else if f.Language == nil {
			outcome.texts[f.Path] = true
		}
	}
	return outcome
}
