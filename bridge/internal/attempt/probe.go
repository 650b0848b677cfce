package attempt

import (
	"errors"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Shown is a probe while a server takes it for its file. Its offsets are the probe's.
type Shown struct {
	a     *Attempt
	lease *servers.Lease
	file  *workspace.Source
	doc   lspclient.Document
}

// Show has a file's server read a probe in its place while ask runs. No other question
// sees the probe, and no reply is remembered. Meanwhile this question must send
// no request but through shown.
func (a *Attempt) Show(s *workspace.Source, probe lang.Probe, ask func(shown *Shown)) {
	if len(probe.Names) == 0 {
		return
	}
	lease, err := a.server(s)
	if err == nil {
		err = a.checkProject(lease, s)
	}
	if err == nil {
		shown := &Shown{a, lease, s, lspclient.Document{Path: s.Abs(), Content: text.New(probe.Src)}}
		err = lease.Probe(a.ctx, s, shown.doc.Content, func() { ask(shown) })
	}
	if err != nil {
		a.fail(s.Path, err)
	}
}

func (p *Shown) check(err error) {
	if err != nil && !errors.Is(err, lspclient.ErrUnsupported) {
		p.a.fail(p.file.Path, withoutStack(err))
	}
}

// TypeAt is [Attempt.TypeAt] in the probe.
func (p *Shown) TypeAt(offset int) string {
	hover, err := p.lease.Hover(p.a.ctx, p.doc, offset, offset)
	p.check(err)
	return p.file.Language.(lang.Typed).TypeInHover(hover, source.WordAt(p.doc.Content.Bytes(), offset))
}

// Completions returns the names that could stand at an offset.
func (p *Shown) Completions(offset int) []string {
	names, err := p.lease.Completions(p.a.ctx, p.doc, offset)
	p.check(err)
	return names
}

// Targets is [Attempt.Targets] in the probe. It leaves out what the probe itself declares.
func (p *Shown) Targets(offset int) []Site {
	locations, err := p.lease.Definition(p.a.ctx, p.doc, offset)
	p.check(err)
	return p.sites(locations, offset)
}

// Declaration is [Attempt.Declaration] in the probe.
func (p *Shown) Declaration(offset int) []Site {
	locations, err := p.lease.Declaration(p.a.ctx, p.doc, offset)
	p.check(err)
	return p.sites(locations, offset)
}

func (p *Shown) sites(locations []lspclient.Location, offset int) []Site {
	name := source.WordAt(p.doc.Content.Bytes(), offset)
	var found []Site
	for _, location := range locations {
		site, ok := p.a.locate(p.lease, location, name)
		if ok && site.Source == p.file {
			site, ok = p.inFile(location, name)
		}
		if ok && !site.Has(source.Imported) {
			found = append(found, site)
		}
	}
	return Unique(found)
}

// inFile finds a location of the probe in the real file, which lacks one stretch of it.
func (p *Shown) inFile(location lspclient.Location, name string) (Site, bool) {
	actual, probe := p.file.Bytes(), p.doc.Content.Bytes()
	added := source.Span{}
	for added.Start < len(actual) && actual[added.Start] == probe[added.Start] {
		added.Start++
	}
	added.End = added.Start + len(probe) - len(actual)
	offset := func(position text.Position) int { return p.doc.Content.PositionOffset(position, p.lease.Dialect()) }
	span := source.Span{Start: offset(location.Range.Start), End: offset(location.Range.End)}
	if added.Contains(span.Start) {
		return Site{}, false
	}
	if span.Start >= added.End {
		span.Start, span.End = span.Start-added.End+added.Start, span.End-added.End+added.Start
	}
	span.End = min(span.End, len(actual))
	return siteIn(p.file, span, name), true
}
