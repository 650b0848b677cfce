package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/members"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// longestSignature is in bytes.
const longestSignature = 600

// OfType lists the members of the type that a spec means, or the candidates if there are
// several. If the spec means nothing it returns no answer, but near matches.
func OfType(a *attempt.Attempt, spec resolve.Spec) (answer *format.Answer, near []string, err error) {
	symbols, near, err := resolve.Types(a, spec)
	if len(symbols) == 0 || err != nil {
		return nil, near, err
	}
	types := attempt.Keep(symbols, func(sym *symbol.Symbol) bool { return members.CanHave(a, sym) })
	// A variable that holds a class, or an object, counts only where no type has the name.
	if declared := attempt.Keep(types, func(sym *symbol.Symbol) bool { return members.IsDeclaredType(a, sym) }); len(declared) > 0 {
		types = declared
	}
	if len(types) == 0 {
		return nil, nil, notAType(a, spec, symbols[0])
	}
	return describeTypes(a, spec.Text, types), nil, nil
}

// OfTypeAt is [OfType] for a line of a file. It returns nil if no type is declared there.
func OfTypeAt(a *attempt.Attempt, place resolve.Place) *format.Answer {
	s, err := a.Source(place.Path)
	if err != nil { // The outline of the path reports it.
		return nil
	}
	for _, d := range a.Outline(s) {
		if !d.IsSymbol() || s.OffsetLine(d.At) != place.Line {
			continue
		}
		if sym := symbol.At(a, attempt.SiteAt(s, d.At)); members.CanHave(a, sym) {
			a.NoteDeclaringFile(s)
			return describeTypes(a, d.Qualified(), []*symbol.Symbol{sym})
		}
	}
	return nil
}

func describeTypes(a *attempt.Attempt, subject string, types []*symbol.Symbol) *format.Answer {
	answer := &format.Answer{Op: format.Outline, Subject: subject, Members: len(types) == 1, Ambiguous: len(types) > 1}
	for _, sym := range types {
		result := format.Result{Symbol: sym.Describe(), Hits: []format.Hit{a.Hit(sym.Site, format.Declaration)}}
		if answer.Members {
			result.Symbol, result.Hits = describeType(a, sym), memberHits(a, sym)
		}
		answer.Results = append(answer.Results, result)
	}
	return answer
}

func notAType(a *attempt.Attempt, spec resolve.Spec, sym *symbol.Symbol) error {
	if sym.Site.WholeFile {
		return attempt.Miss("%s is a module; outline its file, %s", spec.Text, sym.Site.Path)
	}
	if language, ok := sym.Site.Language.(lang.Typed); ok && language.IsValue(sym.Decl) {
		if valueType := a.TypesOfVariables([][]attempt.Site{sym.Sites})[0]; valueType != "" {
			return attempt.Miss("%s is no path or type, but the %s at %s, of type %s", spec.Text, sym.Kind, sym.Site, valueType)
		}
	}
	return attempt.Miss("%s is no path or type, but the %s at %s", spec.Text, sym.Kind, sym.Site)
}

// describeType passes over a value that shares the type's name.
func describeType(a *attempt.Attempt, sym *symbol.Symbol) format.Symbol {
	shown := *sym
	if i := slices.IndexFunc(sym.Sites, func(at attempt.Site) bool { return a.DeclAt(at).IsType() }); i >= 0 && !sym.IsType() {
		shown.Site, shown.Decl = sym.Sites[i], a.DeclAt(sym.Sites[i])
	}
	described := shown.Describe()
	described.Signature = signature(symbol.Declared{Site: shown.Site, Decl: shown.Decl})
	return described
}

func memberHits(a *attempt.Attempt, sym *symbol.Symbol) []format.Hit {
	all := members.Of(a, sym)
	shown := attempt.Keep(all, func(m members.Member) bool { return !members.IsOutOfReach(m, sym) })
	if hidden := len(all) - len(shown); hidden > 0 {
		a.Note("members that are private to another package are left out: %d", hidden)
	}
	addUnwrittenTypes(a, shown)
	hits := make([]format.Hit, len(shown))
	for i, m := range shown {
		h := a.Hit(m.Site, format.Declaration)
		h.Before, h.After = nil, nil
		h.Container, h.Target, h.Kind, h.Text = m.Owner, m.Name, string(m.Kind), signature(m.Declared)
		h.Origin, h.Type, h.Abstract = string(m.Origin), m.Type, m.Abstract && m.Parent.Is(source.Class)
		h.StartLine, h.EndLine = h.Line, h.Line
		if m.End > 0 {
			h.StartLine, h.EndLine = m.OffsetLine(m.Start), m.OffsetLine(max(m.End-1, m.At))
		}
		if view := a.View(m.Source); !view.IsDefault() {
			h.Note = strings.TrimSpace("not in the default build " + view.Variant.String())
		}
		for _, overload := range m.Overloads {
			if text := signature(overload); text != h.Text && !slices.Contains(h.Summary, text) {
				h.Summary = append(h.Summary, text)
			}
		}
		hits[i] = h
	}
	return hits
}

// addUnwrittenTypes finds the type of each field whose signature does not show it.
func addUnwrittenTypes(a *attempt.Attempt, all []members.Member) {
	var fields []*members.Member
	var variables [][]attempt.Site
	for i, m := range all {
		language, ok := m.Language.(lang.Typed)
		if m.Type != "" || !ok || !language.IsValue(m.Decl) || a.StatesType(m.Site) {
			continue
		}
		bindings := []attempt.Site{m.Site}
		for _, d := range a.Outline(m.Source) {
			if d.Repeat && d.Parent == m.Parent && d.Name == m.Name {
				bindings = append(bindings, m.Moved(d.At))
			}
		}
		fields, variables = append(fields, &all[i]), append(variables, bindings)
	}
	for i, found := range a.TypesOfVariables(variables) {
		fields[i].Type = cmp.Or(found, attempt.UnknownType)
	}
}

// signature is a declaration on one line, up to its body or the start of a long value.
func signature(d symbol.Declared) string {
	const longestValue = 160
	syntax := d.Syntax()
	span, longest := source.Span{Start: d.Head, End: max(d.Head, cmp.Or(d.HeaderEnd, d.End))}, longestSignature
	if d.HeaderEnd == 0 && !d.Callable && !d.IsType() {
		longest = longestValue
	}
	text := cmp.Or(strings.TrimSuffix(syntax.OneLine(d.Bytes(), span, longest), " ="), d.Name)
	if len(d.Decorators) > 0 {
		return syntax.DecoratorText(d.Bytes(), d.Decl) + " " + text
	}
	return text
}
