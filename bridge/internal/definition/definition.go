// Package definition answers with the whole declaration of a symbol.
package definition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// summarizedAbove is the size in bytes from which a type also gets a summary.
const summarizedAbove = 300

// Answer returns the declarations of each symbol that the specs mean.
func Answer(a *attempt.Attempt, subject string, specs []resolve.Spec) (*format.Answer, error) {
	answer := &format.Answer{Op: format.Definition, Subject: subject}
	seen := map[attempt.Site]bool{}
	var typed []typeRequest
	for _, spec := range specs {
		place, hasColumn := column(a, spec)
		isExpression := hasColumn && addResult(a, answer, place, expressionAt)
		if isExpression && !touchesName(place) {
			continue
		}
		symbols, near, err := meanings(a, spec)
		if err != nil {
			return nil, err
		}
		if len(symbols) == 0 && (isExpression || hasColumn && addResult(a, answer, place, undeclaredAt)) {
			continue
		}
		if len(symbols) == 0 {
			if len(specs) > 1 {
				a.Note("no definition of %s", spec.Text)
			}
			answer.Suggestions = append(answer.Suggestions, near...)
			explainMiss(a, answer, spec)
		}
		for _, sym := range symbols {
			result := format.Result{Symbol: sym.Describe()}
			for _, at := range attempt.Keep(sym.Declarations(), func(at attempt.Site) bool { return !seen[at] }) {
				seen[at] = true
				if request, ok := typeRequestFor(a, spec, sym, at); ok {
					request.result, request.hit = len(answer.Results), len(result.Hits)
					typed = append(typed, request)
				}
				result.Hits = append(result.Hits, hit(a, at))
			}
			if len(result.Hits) > 0 {
				answer.Results = append(answer.Results, result)
			}
		}
	}
	addTypes(a, answer, typed)
	return answer, nil
}

// addResult reports whether there was one to add.
func addResult(a *attempt.Attempt, answer *format.Answer, at attempt.Site, find func(*attempt.Attempt, attempt.Site) (format.Result, bool)) bool {
	result, ok := find(a, at)
	if ok {
		answer.Results = append(answer.Results, result)
	}
	return ok
}

func meanings(a *attempt.Attempt, spec resolve.Spec) (symbols []*symbol.Symbol, near []string, err error) {
	if spec.IsWildcard() {
		symbols, err = resolve.Wildcard(a, spec)
		return symbols, nil, err
	}
	return resolve.Anywhere(a, spec)
}

func explainMiss(a *attempt.Attempt, answer *format.Answer, spec resolve.Spec) {
	answer.Suggestions = append(answer.Suggestions, resolve.Suggest(a, spec)...)
	for _, result := range refs.TextHits(a, spec.Name, nil, format.Possible) {
		if a.HasGaps() { // With no server to ask, text hits are the best guide there is.
			result.Hits = attempt.Keep(result.Hits, func(h format.Hit) bool { return h.Verdict == format.Possible })
			answer.Results = append(answer.Results, result)
		} else if len(spec.Qualifiers) == 0 {
			a.Note("the word %s occurs %d times, but no server finds a definition; references or search will list them", spec.Name, len(result.Hits))
		}
	}
}

func hit(a *attempt.Attempt, at attempt.Site) format.Hit {
	d := a.DeclAt(at)
	if at.Syntax().ErrorIn(d.Span) && !at.Ignored && a.IsBroken(at.Source) {
		a.Note("%s has a syntax error, so it may not end where it is shown to", d.Qualified())
	}
	h := a.Hit(at, format.Declaration)
	h.Before, h.After = nil, nil
	h.Container, h.Kind, h.Abstract = d.Owner, string(d.Kind), d.Abstract
	h.StartLine = at.OffsetLine(at.Syntax().DocStart(at.Bytes(), d))
	h.EndLine = at.OffsetLine(max(d.End-1, d.At))
	if at.IsBundle() {
		h.Text = string(at.Bytes()[d.Start:d.End])
		return h
	}
	var lines []string
	for line := h.StartLine; line <= h.EndLine; line++ {
		lines = append(lines, string(at.Line(line)))
	}
	h.Text = strings.Join(lines, "\n")
	if len(h.Text) > summarizedAbove && (d.IsType() || d.Is(source.Namespace, source.Module)) {
		h.Summary = summary(a, at, d)
	}
	return h
}

// summary puts abstract members first, since they are what a subclass must know
// and the end may be cut.
func summary(a *attempt.Attempt, at attempt.Site, d *source.Decl) []string {
	signature := func(d *source.Decl) string { return at.Syntax().Signature(at.Bytes(), d) }
	parent, heading := d, signature(d)
	if at.WholeFile {
		parent, heading = nil, "module "+d.Name
	}
	var abstract, methods, fields []string
	for _, member := range a.Outline(at.Source).Members(parent) {
		number := fmt.Sprintf("  %d: ", at.OffsetLine(member.At))
		switch {
		case member.Rank == source.Local:
		case member.Abstract && !d.Is(source.Interface):
			abstract = append(abstract, number+"[abstract] "+signature(member))
		case member.Callable:
			methods = append(methods, number+signature(member))
		default:
			fields = append(fields, number+signature(member))
		}
	}
	members := slices.Concat(abstract, methods, fields)
	if len(members) == 0 {
		return nil
	}
	return append([]string{heading}, members...)
}
