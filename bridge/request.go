package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/calls"
	"github.com/lspbridge/lspbridge/bridge/internal/changes"
	"github.com/lspbridge/lspbridge/bridge/internal/definition"
	"github.com/lspbridge/lspbridge/bridge/internal/diagnostics"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/impls"
	"github.com/lspbridge/lspbridge/bridge/internal/outline"
	"github.com/lspbridge/lspbridge/bridge/internal/raw"
	"github.com/lspbridge/lspbridge/bridge/internal/rename"
	"github.com/lspbridge/lspbridge/bridge/internal/search"
	"github.com/lspbridge/lspbridge/bridge/internal/undo"
	"github.com/lspbridge/lspbridge/bridge/internal/unused"
	"github.com/lspbridge/lspbridge/format"
)

const (
	maxContext = 50
	// MaxEditText is the longest text of a symbol edit, in bytes.
	MaxEditText = 1 << 20
)

func (r *Request) takesSymbol() bool {
	return slices.Contains([]format.Op{format.References, format.Definition, format.Implementations, format.Calls, format.Rename, format.EditSymbol}, r.Op)
}

func (r *Request) plansEdit() bool {
	return r.Op == format.Rename || r.Op == format.EditSymbol || r.Op == format.Move
}

// normalize fills in defaults and refuses what makes no sense.
func (r *Request) normalize() error {
	if r.Op != format.Rename {
		r.Also = nil
	}
	if err := r.checkSizes(); err != nil {
		return err
	}
	r.Timeout, r.JudgeTime = cmp.Or(r.Timeout, DefaultTimeout), cmp.Or(r.JudgeTime, DefaultJudgeTime)
	if r.Context < 0 || r.Context > maxContext {
		return fmt.Errorf("context must be from 0 to %d", maxContext)
	}
	if r.takesSymbol() && strings.TrimSpace(r.Symbol) == "" {
		return fmt.Errorf("symbol is required: a name (Close), a qualified name (Server.Close) or a place (src/a.py:42)")
	}
	switch r.Op {
	case format.References, format.Definition, format.Search, format.Outline, format.Diagnostics, format.ReviewChanges, format.Undo, format.Recheck:
	case format.Implementations:
		return choose("direction", &r.Direction, "down", "up")
	case format.Calls:
		if r.Depth = cmp.Or(r.Depth, 1); r.Depth < 1 || r.Depth > calls.MaxDepth {
			return fmt.Errorf("depth must be from 1 to %d", calls.MaxDepth)
		}
		return choose("direction", &r.Direction, "callers", "callees")
	case format.Read, format.RawRequest:
		if r.Path == "" {
			return fmt.Errorf("path is required")
		}
	case format.Rename:
		r.JudgeTime, r.Context = -1, 0
		places, err := splitPlaces(r.Also)
		if err != nil {
			return err
		}
		r.Also = places
		return choose("mentions", &r.Mentions, "auto", "all", "none")
	case format.EditSymbol:
		r.JudgeTime, r.Context = -1, 0
		return choose("action", &r.Action, "replace", "insert_before", "insert_after", "delete")
	case format.Move:
		r.JudgeTime, r.Context = -1, 0
		if strings.TrimSpace(r.Source) == "" || strings.TrimSpace(r.Destination) == "" {
			return fmt.Errorf("a move needs a source (a file, a folder or a symbol) and a destination (a path)")
		}
	default:
		return fmt.Errorf("there is no operation %q", r.Op)
	}
	return nil
}

// choose defaults to the first choice.
func choose(name string, value *string, choices ...string) error {
	*value = cmp.Or(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(*value)), "-", "_"), choices[0])
	if !slices.Contains(choices, *value) {
		return fmt.Errorf("%s must be one of %s, not %q", name, strings.Join(choices, ", "), *value)
	}
	return nil
}

func (r *Request) editOptions() edit.Options { return edit.Options{DryRun: r.DryRun, Force: r.Force} }

// dispatch hands a request to the package for its kind of question.
func (r *Request) dispatch(a *attempt.Attempt, at routing) (*format.Answer, error) {
	switch r.Op {
	case format.References:
		return references(a, at.specs[0], r.Only, at.in)
	case format.Definition:
		return definition.Answer(a, r.Symbol, at.specs)
	case format.Implementations:
		return impls.Answer(a, at.specs[0], r.Direction == "up")
	case format.Calls:
		return calls.Answer(a, at.specs[0], r.Direction == "callees", r.Depth)
	case format.Search:
		return search.Answer(a, search.Pattern{Text: r.Pattern, Literal: r.Literal, IgnoreCase: r.IgnoreCase}, at.place.Path)
	case format.Outline:
		if r.Unused {
			return unused.Answer(a, cmp.Or(at.place.Path, "."))
		}
		return outlineOf(a, r.Path, at)
	case format.Read:
		return outline.Read(a, at.place)
	case format.Undo:
		return undo.Answer(a, at.place.Path, r.DryRun)
	case format.Diagnostics:
		if r.SinceHead {
			return diagnostics.Answer(a, "")
		}
		return diagnostics.Answer(a, at.place.Path)
	case format.ReviewChanges:
		return changes.Answer(a, r.Base)
	case format.Rename:
		return rename.Answer(a, at.specs[0], r.NewName, rename.Options{Options: r.editOptions(), Mentions: rename.Mentions(r.Mentions), Also: r.Also})
	case format.Move:
		return moveCode(a, at, r.editOptions())
	case format.EditSymbol:
		return edit.Symbol(a, at.specs[0], edit.Action(r.Action), r.Text, r.editOptions())
	}
	return raw.Answer(a, r.Method, r.Params, at.place)
}
