package attempt

import (
	"errors"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// UnknownType is what an answer says in place of a type that no server knows.
const UnknownType = "unknown"

// TypeAt returns the type of the name at a site, or "" if that is unknown.
func (a *Attempt) TypeAt(at Site) string {
	return a.hoveredType(at, at.Offset, at.Word())
}

// TypesOfVariables returns the type that each variable or field has wherever it is read,
// or "". Each is given by the sites that bind it, of which the first declares it. It may
// call [Attempt.Show].
func (a *Attempt) TypesOfVariables(variables [][]Site) []string {
	types := Map(variables, a.typeOfVariable)
	// TypeScript's servers say "any" at the very "this.x = 1" that declares x, and know better elsewhere.
	var classes []Site
	fields := map[Site][]int{}
	for i, sites := range variables {
		if d := a.DeclAt(sites[0]); d.Assigned && d.Parent.Is(source.Class) && types[i] == sites[0].Traits().UncheckedType {
			class := sites[0].Moved(d.Parent.At)
			classes, fields[class] = append(classes, class), append(fields[class], i)
		}
	}
	for _, class := range Unique(classes) {
		prober, ok := class.Language.(lang.MemberProber)
		if !ok {
			continue
		}
		names := Map(fields[class], func(i int) string { return variables[i][0].Word() })
		probe := prober.MemberProbe(class.Path, class.Bytes(), a.DeclAt(class), names)
		a.Show(class.Source, probe, func(shown *Shown) {
			Each(probe.Names, func(n, offset int) { types[fields[class][n]] = shown.TypeAt(offset) })
		})
	}
	return types
}

func (a *Attempt) typeOfVariable(sites []Site) string {
	widener, needsWidening := sites[0].Language.(lang.Widener)
	if !needsWidening || a.DeclAt(sites[0]).Is(source.Method) {
		return a.TypeAt(sites[0])
	}
	for _, at := range Keep(sites, a.StatesType) {
		if at.Has(source.Parameter) {
			return a.TypeAt(at)
		}
		if annotation := widener.Annotation(at.Syntax(), at.Bytes(), at.Offset); annotation != "" {
			return annotation
		}
	}
	return widener.Widen(Map(sites, a.TypeAt))
}

// StatesType reports whether the declaration at a site spells out its type.
func (a *Attempt) StatesType(at Site) bool {
	language, ok := at.Language.(lang.Typed)
	return ok && language.StatesType(at.Syntax(), at.Bytes(), a.DeclAt(at))
}

// TypeOfExpression returns the type of an expression, or "" if that is unknown.
func (a *Attempt) TypeOfExpression(s *workspace.Source, expression source.Span) string {
	found := ""
	if s.Traits().HoversRanges {
		found = a.hoveredType(SiteAt(s, expression.Start), expression.End, "")
	}
	language, ok := s.Language.(lang.Typed)
	if found != "" || !ok {
		return found
	}
	probe := language.ExpressionProbe(s.Bytes(), expression)
	a.Show(s, probe, func(shown *Shown) { found = shown.TypeAt(probe.Names[0]) })
	return found
}

func (a *Attempt) hoveredType(at Site, end int, name string) string {
	language, ok := at.Language.(lang.Typed)
	if !ok {
		return ""
	}
	lease, err := a.server(at.Source)
	if err == nil {
		err = a.checkProject(lease, at.Source)
	}
	hover := ""
	if err == nil {
		hover, err = lease.Hover(a.ctx, servers.Document(at.Source), at.Offset, end)
	}
	if err != nil && !meansNotFound(err, at) && !errors.Is(err, lspclient.ErrUnsupported) {
		a.fail(at.Path, withoutStack(err))
	}
	return language.TypeInHover(hover, name)
}
