// Package edit is the one way in which a question changes files. [Commit] checks
// a plan, writes it, and reports the errors that it caused. The package also
// plans the edits of one declaration: replace, insert and delete.
package edit

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/autoimport"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Plan is an edit that has been worked out and not yet made.
type Plan struct {
	Changes map[*workspace.Source]*Change
	// Affected are unchanged files in which the edit may cause errors.
	Affected []*workspace.Source
	// IsRename means that one name takes the place of another, and nothing else changes.
	IsRename bool
	// AmendsImports means that each file gets the imports that it then needs, and loses those that it does not.
	AmendsImports bool
	// ClearedByServer is as in [diagnostics.Edit].
	ClearedByServer bool
	// Reword turns the text of an old error into what it would be afterwards. It may be nil.
	Reword func(string) string
	// MayBreak is false of a dependent file in which the edit cannot cause an error. It may be nil.
	MayBreak func(path string) bool
	// NewPath returns the file that a line is in afterwards. It is nil unless code moves.
	NewPath func(path string, line int) string
	// Request is kept in the history, so that a later call can recognise this one. It may be "".
	Request string
}

// Options are what every edit can be asked.
type Options struct {
	// DryRun gives a diff, and writes nothing.
	DryRun bool
	// Force overrides a decline for the review list or for an incomplete search, and no other.
	Force bool
}

// IsBlockedByGaps reports whether an edit must decline because its search was incomplete.
func (o Options) IsBlockedByGaps(a *attempt.Attempt) bool { return a.HasGaps() && !o.Force }

// Change is what a plan does to one file, and what it is entitled to.
type Change struct {
	Edits []text.Edit
	// Targets are the declarations that the edit is about. All others must stay as they are.
	Targets []source.Span
	// OldName is set by a rename. Each edit must then replace that name.
	OldName string
	// Repairs means that a target's extent was told from indentation alone, so the
	// result must have no syntax error at all.
	Repairs bool
	// NewPath is where the file moves to, or "".
	NewPath string
}

// To returns the change to a file, which starts out empty.
func (p *Plan) To(s *workspace.Source) *Change {
	if p.Changes == nil {
		p.Changes = map[*workspace.Source]*Change{}
	}
	if p.Changes[s] == nil {
		p.Changes[s] = &Change{}
	}
	return p.Changes[s]
}

// NewAnswer returns the answer to an edit that has not happened yet.
func NewAnswer(op format.Op, subject string) *format.Answer {
	return &format.Answer{Op: op, Subject: subject, Edit: &format.Edit{Files: []format.ChangedFile{}, NewErrors: []format.Hit{}, Review: []format.Hit{}}}
}

// IncompleteSearch is the reason to decline when an attempt has gaps.
const IncompleteSearch = "the search was incomplete, so an edit could miss uses"

// Decline gives the reason why nothing is changed, and the hits that stand in the way.
func Decline(answer *format.Answer, hits []format.Hit, reason string, args ...any) *format.Answer {
	answer.Edit.Declined = fmt.Sprintf(reason, args...)
	answer.Edit.Summary = ""
	if len(answer.Results) == 0 {
		answer.Results = []format.Result{{}}
	}
	answer.Results[0].Hits = hits
	return answer
}

// Commit declines a plan that would do more than it is entitled to. Otherwise it
// writes the plan and reports the errors that this caused, or with dryRun gives its diff.
func Commit(a *attempt.Attempt, answer *format.Answer, plan *Plan, dryRun bool) (*format.Answer, error) {
	var rewrites []workspace.Rewrite
	var files []format.ChangedFile
	var lines []format.Hit
	changed := slices.SortedFunc(maps.Keys(plan.Changes), func(x, y *workspace.Source) int { return strings.Compare(x.Path, y.Path) })
	for _, s := range changed {
		change := plan.Changes[s]
		data, problem := verify(s, change, func(draft []byte) ([]lspclient.Diagnostic, bool) { return a.DraftErrors(s, draft) })
		if problem != nil {
			return Decline(answer, nil, "%v", problem), nil
		}
		file := describeChange(s, change)
		if plan.AmendsImports {
			if amended := amendImports(a, s, change, data); !bytes.Equal(amended, data) {
				data = amended
				file = Describe(workspace.Rewrite{Path: s.Path, Old: s.Bytes(), New: data})
			}
		}
		if formatted := KeepFormat(s, data); !bytes.Equal(formatted, data) {
			data = formatted
			file.Removed, file.Added = countLines(s.Bytes(), []text.Edit{{End: len(s.Bytes()), Text: string(data)}})
		}
		written, problem := plan.rewritesOf(a, s, data)
		if problem != nil {
			return Decline(answer, nil, "%v", problem), nil
		}
		if change.NewPath != "" {
			file.Path, file.From, file.Created = change.NewPath, s.Path, true
		}
		files, rewrites = append(files, file), append(rewrites, written...)
		if plan.IsRename && !dryRun {
			lines = append(lines, changedLines(a, s, change, data)...)
		}
	}
	answer.Edit.Files = append(answer.Edit.Files, files...)
	answer, err := Write(a, answer, plan, rewrites, dryRun)
	if err == nil && answer.Edit.Applied {
		answer.Edit.Changed = lines
	}
	return answer, err
}

// rewritesOf returns one rewrite for a file, or two if it moves.
func (p *Plan) rewritesOf(a *attempt.Attempt, s *workspace.Source, content []byte) ([]workspace.Rewrite, error) {
	to := p.Changes[s].NewPath
	if to == "" {
		return []workspace.Rewrite{{Path: s.Path, Old: s.Bytes(), New: content}}, nil
	}
	if a.IsOnDisk(to) {
		return nil, fmt.Errorf("%s must become %s, which is there already", s.Path, to)
	}
	_, mode, err := s.ReadAny()
	p.NewPath = func(path string, _ int) string {
		if path == s.Path {
			return to
		}
		return path
	}
	return []workspace.Rewrite{
		{Path: s.Path, Old: s.Bytes(), Presence: workspace.Presence{Removes: true, Twin: to, Mode: mode}},
		{Path: to, New: content, Presence: workspace.Presence{Creates: true, Twin: s.Path, Mode: mode}},
	}, err
}

func amendImports(a *attempt.Attempt, s *workspace.Source, change *Change, content []byte) []byte {
	edits := make([]source.Edit, len(change.Edits))
	for i, e := range change.Edits {
		edits[i] = source.Edit{Span: source.Span{Start: e.Start, End: e.End}, Text: e.Text}
	}
	result := autoimport.Amend(a, s, edits, content)
	for _, note := range result.Notes {
		a.Note("%s", note)
	}
	return result.Content
}

// KeepFormat formats new content if the file was in its language's standard format.
func KeepFormat(before *workspace.Source, after []byte) []byte {
	formatter, ok := before.Language.(lang.Formatter)
	if !ok {
		return after
	}
	old, oldErr := formatter.Format(before.Bytes())
	formatted, err := formatter.Format(after)
	if oldErr != nil || err != nil || !bytes.Equal(old, before.Bytes()) {
		return after
	}
	return formatted
}
