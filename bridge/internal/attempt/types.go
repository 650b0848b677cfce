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

// TypeOfExpression returns the type of an expression, or "" if that is unknown.
func (a *Attempt) TypeOfExpression(s *workspace.Source, expression source.Span) string {
	prober, needsName := s.Language.(lang.Prober)
	if !needsName {
		return a.hoveredType(SiteAt(s, expression.Start), expression.End, "")
	}
	found := ""
	probe := prober.ExpressionProbe(s.Bytes(), expression)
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
