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
	// toFile returns where an offset of the probe is in the real file, or false if it is in added code.
	toFile func(offset int) (int, bool)
	// standsFor has, for some offsets in added code, the sites that they were copied from.
	standsFor map[int]Site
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
		doc := lspclient.Document{Path: s.Abs(), Content: text.New(probe.Src)}
		shown := &Shown{a: a, lease: lease, file: s, doc: doc, toFile: pastOneAddition(s.Bytes(), probe.Src)}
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

// inFile finds a location of the probe in the real file.
func (p *Shown) inFile(location lspclient.Location, name string) (Site, bool) {
	offset := func(position text.Position) int { return p.doc.Content.PositionOffset(position, p.lease.Dialect()) }
	start, end := offset(location.Range.Start), offset(location.Range.End)
	if origin, ok := p.standsFor[start]; ok {
		return origin, true
	}
	inFile, ok := p.toFile(start)
	if !ok {
		return Site{}, false
	}
	return siteIn(p.file, source.Span{Start: inFile, End: min(inFile+end-start, len(p.file.Bytes()))}, name), true
}

// pastOneAddition is [Shown.toFile] for a probe that is the file with one stretch added.
func pastOneAddition(actual, probe []byte) func(int) (int, bool) {
	added := source.Span{}
	for added.Start < min(len(actual), len(probe)) && actual[added.Start] == probe[added.Start] {
		added.Start++
	}
	added.End = added.Start + len(probe) - len(actual)
	return func(offset int) (int, bool) {
		if offset >= added.End {
			return offset - added.End + added.Start, true
		}
		return offset, offset < added.Start
	}
}
