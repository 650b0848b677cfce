package definition

import (
	"cmp"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file tells the types of values.

// maxTyped bounds the values of one answer whose types a server is asked for.
const maxTyped = 100

// typeRequest is a hit that needs a type.
type typeRequest struct {
	result, hit int
	// bindings are the hit's declaration, and the later assignments in its file.
	bindings []attempt.Site
	// use is the place that was asked about, unless that is the declaration. A type may be
	// narrower there, and that of a generic function has its arguments.
	use attempt.Site
}

// typeRequestFor is false of a declaration that needs no type.
func typeRequestFor(a *attempt.Attempt, spec resolve.Spec, sym *symbol.Symbol, declared attempt.Site) (request typeRequest, ok bool) {
	language, isTyped := declared.Language.(lang.Typed)
	if !isTyped || declared.WholeFile {
		return request, false
	}
	isLater := func(at attempt.Site) bool { return at.Source == declared.Source && at != declared }
	request.bindings = append([]attempt.Site{declared}, attempt.Keep(sym.Sites, isLater)...)
	if asked := cmp.Or(sym.Use, sym.Matched[0]); spec.Place.Line > 0 && !slices.Contains(sym.Declarations(), asked) {
		request.use = asked
	}
	d := a.DeclAt(declared)
	isUseOfFunction := spec.Place.Column > 0 && d.Callable && request.use.Exists() && declared == sym.Site
	return request, language.IsValue(d) || isUseOfFunction
}

func addTypes(a *attempt.Attempt, answer *format.Answer, requests []typeRequest) {
	if len(requests) > maxTyped {
		a.Note("types are given for the first %d values; ask for the others by name", maxTyped)
		requests = requests[:maxTyped]
	}
	atUses := attempt.Keep(requests, func(r typeRequest) bool { return r.use.Exists() })
	declared := attempt.Keep(requests, func(r typeRequest) bool { return !r.use.Exists() })
	types := attempt.Map(atUses, func(r typeRequest) string { return a.TypeAt(r.use) })
	types = append(types, a.TypesOfVariables(attempt.Map(declared, func(r typeRequest) []attempt.Site { return r.bindings }))...)
	for i, r := range slices.Concat(atUses, declared) {
		answer.Results[r.result].Hits[r.hit].Type = cmp.Or(types[i], attempt.UnknownType)
		if at := r.bindings[0]; !a.StatesType(at) {
			noteIfUnchecked(a, at, at.Word(), types[i])
		}
	}
}

func noteIfUnchecked(a *attempt.Attempt, at attempt.Site, subject, found string) {
	if found != "" && found == at.Traits().UncheckedType {
		a.Note("the type of %s is unknown: %s is what the server gives to a value that it cannot check", subject, found)
	}
}

// column returns the site at a spec's column, if it has one in a language with types.
func column(a *attempt.Attempt, spec resolve.Spec) (attempt.Site, bool) {
	if spec.Place.Column == 0 || spec.Name != "" {
		return attempt.Site{}, false
	}
	s, err := a.Source(spec.Place.Path) // An error is reported when the place is resolved.
	if err != nil || spec.Place.Line > s.LineCount() {
		return attempt.Site{}, false
	}
	_, isTyped := s.Language.(lang.Typed)
	at := attempt.SiteAt(s, s.ColumnOffset(spec.Place.Line, spec.Place.Column))
	return at, isTyped && at.Offset < len(s.Bytes())
}

// nameTouching returns the name that holds a site or ends there.
func nameTouching(at attempt.Site) (attempt.Site, bool) {
	start, _ := source.NameAt(at.Bytes(), at.Offset)
	name := at.Moved(start)
	word := name.Word()
	return name, word != "" && !name.IsKeyword() && (word[0] < '0' || word[0] > '9')
}

func touchesName(at attempt.Site) bool {
	_, ok := nameTouching(at)
	return ok
}

// expressionAt answers for a place on a bracket, an operator or a literal.
func expressionAt(a *attempt.Attempt, at attempt.Site) (format.Result, bool) {
	text, _ := at.Syntax().TextAt(at.Offset)
	if touchesName(at) && at.Word() != "" || at.Bytes()[at.Offset] <= ' ' || text.IsComment() {
		return format.Result{}, false
	}
	span, ok := at.Language.(lang.Typed).ExpressionAt(at.Path, at.Bytes(), at.Offset)
	if !ok {
		return format.Result{}, false
	}
	return expression(a, at.Moved(span.Start), span.End, a.TypeOfExpression(at.Source, span)), true
}

// undeclaredAt answers for a name that has a type and no declaration, such as a key of a mapped type.
func undeclaredAt(a *attempt.Attempt, at attempt.Site) (format.Result, bool) {
	name, ok := nameTouching(at)
	if !ok || !name.IsCode() {
		return format.Result{}, false
	}
	found := a.TypeAt(name)
	if found == "" || found == at.Traits().UncheckedType {
		a.Note("the type of %s is unknown", name.Word())
		return format.Result{}, false
	}
	return expression(a, name, name.Offset+len(name.Word()), found), true
}

func expression(a *attempt.Attempt, start attempt.Site, end int, found string) format.Result {
	const longest = 300
	noteIfUnchecked(a, start, "the expression", found)
	h := a.Hit(start, format.Declaration)
	h.Before, h.After = nil, nil
	h.Kind, h.Type = format.ExpressionKind, cmp.Or(found, attempt.UnknownType)
	h.Text = start.Syntax().OneLine(start.Bytes(), source.Span{Start: start.Offset, End: end}, longest)
	h.StartLine, h.EndLine = h.Line, start.OffsetLine(end-1)
	return format.Result{Symbol: format.Symbol{Kind: h.Kind, Path: h.Path, Line: h.Line, Column: h.Column}, Hits: []format.Hit{h}}
}
