package edit

import (
	"slices"
	"time"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/diagnostics"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Write makes rewrites that have been checked, and reports the errors that they caused.
// With dryRun it gives their diff. It does not look at the plan's Changes.
func Write(a *attempt.Attempt, answer *format.Answer, plan *Plan, rewrites []workspace.Rewrite, dryRun bool) (*format.Answer, error) {
	if dryRun {
		answer.Edit.Diff = workspace.Patch(rewrites)
		if !utf8.ValidString(answer.Edit.Diff) {
			answer.Edit.DiffBytes = []byte(answer.Edit.Diff)
		}
		return answer, nil
	}
	changed, created := sourcePaths(a, rewrites)
	paths := slices.Compact(slices.Sorted(slices.Values(append(checkedPaths(plan.Affected), changed...))))
	made := diagnostics.Edit{Changed: changed, IsRename: plan.IsRename, ClearedByServer: plan.ClearedByServer}
	// Half of the time that is left goes to each check, before and after.
	before := diagnostics.Inspect(a, made, paths, dependents(a, plan, rewrites), time.Now().Add(time.Until(a.Deadline())/2))
	if err := a.Write(workspace.Edit{Summary: answer.Edit.Summary, Request: plan.Request, Rewrites: rewrites}); err != nil {
		return nil, err
	}
	answer.Edit.Applied = true
	after := diagnostics.Inspect(a, made, slices.Concat(before.Tried, created), nil, a.Deadline())
	for _, note := range append(before.Notes, after.Notes...) {
		if !a.HasNote(note) {
			a.Note("while checking for new errors: %s", note)
		}
	}
	answer.Edit.Verified = before.Complete && after.Complete
	for _, built := range a.Servers.BuiltPackages(a.Snapshot, made.Changed, before.Tried) {
		a.Note("%s", built.Advice())
		answer.Edit.Verified = false
	}
	reword := plan.Reword
	if reword == nil {
		reword = func(text string) string { return text }
	}
	answer.Edit.NewErrors = diagnostics.NewErrors(plan.followed(before, created), after, reword)
	return answer, nil
}

// followed puts old errors where their code is now. A file that is created had no others.
func (p *Plan) followed(before diagnostics.Inspection, created []string) diagnostics.Inspection {
	if p.NewPath == nil || before.Checked == nil {
		return before
	}
	for i, h := range before.Errors {
		before.Errors[i].Path = p.NewPath(h.Path, h.Line)
	}
	for _, path := range created {
		before.Checked[path] = true
	}
	return before
}

// sourcePaths returns the source files that some rewrites touch, and those of them that they create.
func sourcePaths(a *attempt.Attempt, rewrites []workspace.Rewrite) (changed, created []string) {
	for _, r := range rewrites {
		f := a.Snapshot.File(r.Path)
		switch {
		case r.Creates && a.Servers.Language(r.Path) != nil:
			changed, created = append(changed, r.Path), append(created, r.Path)
		case f != nil && f.Language != nil && !f.Ignored:
			changed = append(changed, r.Path)
		}
	}
	return changed, created
}

func checkedPaths(files []*workspace.Source) []string {
	var paths []string
	for _, s := range files {
		if s.Language != nil && !s.Ignored {
			paths = append(paths, s.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// dependents returns the other files in which an edit may cause errors, nearest first.
func dependents(a *attempt.Attempt, plan *Plan, rewrites []workspace.Rewrite) []string {
	var changes []imports.Change
	for _, r := range rewrites {
		changes = append(changes, imports.Change{Path: r.Path, Language: a.Servers.Language(r.Path), Before: r.Old, After: r.New})
	}
	var paths []string
	for _, f := range imports.Dependents(a.Snapshot, changes) {
		if plan.MayBreak == nil || plan.MayBreak(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
