package attempt

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// Each request here records its own failure as a gap. One that also returns a
// bool says whether the server answered.

// request is one that takes a position and returns locations.
type request struct {
	// name is "" if the reply depends on which files are open, and so must not be remembered.
	name string
	send func(*lspclient.Client, context.Context, lspclient.Document, int) ([]lspclient.Location, error)
}

type memoKey struct {
	request string
	file    *workspace.File
	offset  int
}

// Definition returns no sites for a name that the server cannot resolve.
func (a *Attempt) Definition(at Site) ([]Site, bool) {
	if target, ok := a.definitionInProcess(at); ok {
		return []Site{target}, true
	}
	if spelling, _ := at.Spelling(); spelling.Binding > 0 {
		at = at.Moved(spelling.Binding)
	}
	definition := request{"definition", (*lspclient.Client).Definition}
	isImport := func(s Site) bool { return s.Has(source.Imported) }
	found, ok := a.ask(definition, at)
	found = a.evenOut(at, found)
	isImported := isImport(at) || slices.ContainsFunc(found, isImport)
	// A server stops at an import that it cannot follow. tsserver also stops at
	// that of a whole module, and goes on when asked there.
	if len(found) == 1 && isImport(found[0]) && found[0] != at {
		found, ok = a.ask(definition, found[0])
	}
	found = slices.DeleteFunc(found, func(s Site) bool { return isImport(s) || s == at && at.isAttribute() })
	if ok && isImported && len(found) == 0 {
		a.explainFailedImport(at)
	}
	return a.withoutLentSignatures(at, found), ok
}

// withoutLentSignatures drops the method from the definitions of a call of a variable.
// After "const f = x.f.bind(x)", TypeScript's servers give both for "f()".
func (a *Attempt) withoutLentSignatures(call Site, targets []Site) []Site {
	if len(targets) < 2 || !call.Has(source.Call) || call.Has(source.Member) {
		return targets
	}
	isVariable := func(t Site) bool { return a.DeclAt(t).Is(source.Variable, source.Constant) && !t.Has(source.Shorthand) }
	if !slices.ContainsFunc(targets, isVariable) {
		return targets
	}
	return Keep(targets, func(t Site) bool { return !a.DeclAt(t).Is(source.Method) })
}

// Targets is [Attempt.Definition] for a caller to whom a failure and an
// unresolved name are the same.
func (a *Attempt) Targets(at Site) []Site {
	found, _ := a.Definition(at)
	return found
}

// Meaning is [Attempt.Targets] without the constructor that comes with a class.
func (a *Attempt) Meaning(at Site) []Site {
	targets := a.Targets(at)
	if len(targets) > 1 && at.Traits().Nominal {
		targets = Keep(targets, func(t Site) bool { return !a.DeclAt(t).Namesake })
	}
	if named := Keep(targets, func(t Site) bool { return t.Word() == at.Word() }); len(named) > 0 {
		return named
	}
	if len(targets) > 1 {
		return Keep(targets, func(t Site) bool { return !a.DeclAt(t).Constructs })
	}
	return targets
}

// Declaration returns where a name is declared, as in a header or a stub. It is
// empty if the server has no such notion.
func (a *Attempt) Declaration(at Site) []Site {
	if !a.Offers(at.Source, Declarations) {
		return nil
	}
	found, _ := a.ask(request{"declaration", (*lspclient.Client).Declaration}, at)
	return found
}

// TypeOf returns where the type of a name is declared. It is empty if the server has no such request.
func (a *Attempt) TypeOf(at Site) []Site {
	if !a.Offers(at.Source, TypeDefinitions) {
		return nil
	}
	found, _ := a.ask(request{"typeDefinition", (*lspclient.Client).TypeDefinition}, at)
	return found
}

// References returns the uses and declarations of a name that the server knows.
func (a *Attempt) References(at Site) ([]Site, bool) {
	return a.ask(request{"", (*lspclient.Client).References}, at)
}

// Implementations returns what implements, or is implemented by, a name.
func (a *Attempt) Implementations(at Site) []Site {
	r := request{"implementation", (*lspclient.Client).Implementations}
	if a.OpensFiles(at.Source) {
		r.name = ""
	}
	found, _ := a.ask(r, at)
	return found
}

// Supertypes returns the direct bases of a type.
func (a *Attempt) Supertypes(at Site) []Site {
	found, _ := a.ask(request{"supertypes", (*lspclient.Client).Supertypes}, at)
	return found
}

// Subtypes returns the types that directly extend a type.
func (a *Attempt) Subtypes(at Site) []Site {
	found, _ := a.ask(request{"", (*lspclient.Client).Subtypes}, at)
	return found
}

func (a *Attempt) ask(r request, at Site) ([]Site, bool) {
	lease, locations, err := a.send(r, at)
	if err != nil && meansNotFound(err, at) {
		return nil, true
	}
	if err != nil {
		a.fail(at.Path, err)
		return nil, false
	}
	var found []Site
	name := at.Word()
	for _, location := range locations {
		if site, ok := a.locate(lease, location, name); ok {
			found = append(found, site)
		}
	}
	return Unique(found), true
}

func (a *Attempt) send(r request, at Site) (*servers.Lease, []lspclient.Location, error) {
	lease, err := a.server(at.Source)
	if err != nil {
		return nil, nil, err
	}
	key := memoKey{r.name, at.File, at.Offset}
	if remembered, ok := lease.Memo.Load(key); ok {
		return lease, remembered.([]lspclient.Location), nil
	}
	if err := a.ctx.Err(); err != nil {
		return nil, nil, err
	}
	if err := a.checkProject(lease, at.Source); err != nil {
		return nil, nil, err
	}
	locations, err := r.send(lease.Client, a.ctx, servers.Document(at.Source), at.Offset)
	if err == nil && r.name != "" {
		lease.Memo.Store(key, locations)
	}
	return lease, locations, withoutStack(err)
}

func meansNotFound(err error, at Site) bool {
	return slices.ContainsFunc(at.Traits().NotFoundErrors, func(text string) bool { return strings.Contains(err.Error(), text) })
}

// locate turns a server's location into a site, at name if the range holds it.
func (a *Attempt) locate(lease *servers.Lease, location lspclient.Location, name string) (Site, bool) {
	s := a.locatedSource(location.Path)
	if s == nil {
		return Site{}, false
	}
	span := source.Span{
		Start: s.PositionOffset(location.Range.Start, lease.Dialect()),
		End:   s.PositionOffset(location.Range.End, lease.Dialect()),
	}
	return siteIn(s, span, name), true
}

func (a *Attempt) locatedSource(path string) *workspace.Source {
	a.mu.Lock()
	s, known := a.located[path]
	a.mu.Unlock()
	if known {
		return s
	}
	// Any other error means a file that exists only inside the server.
	f, err := a.Workspace.Resolve(a.Snapshot, path)
	if errors.Is(err, workspace.ErrChanged) {
		a.Servers.DependencyChanged(path)
		a.fail(path, err)
	} else if err == nil {
		s = a.Load(f)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.located[path] = s
	return s
}

// siteIn finds the name that a server means by a range.
func siteIn(s *workspace.Source, span source.Span, name string) Site {
	const searched = 400
	at := SiteAt(s, span.Start)
	// pyright gives a module as an empty range at its start, and TypeScript as all of it.
	firstLine, _ := s.LineSpan(1)
	isEmptyAtStart := span.End <= firstLine
	isAll := span.End == len(s.Bytes()) && span.End > span.Start+len(at.Word()) && span.Start <= s.Syntax().NextCode(s.Bytes(), firstLine)
	if isEmptyAtStart || isAll && s.Syntax().Parsed {
		return Site{Source: s, WholeFile: true}
	}
	if at.Word() == name || span.End <= span.Start {
		return at
	}
	if d := unnamedClassAt(at); d != nil {
		return at.Moved(d.At)
	}
	found := source.Words(s.Bytes()[span.Start:min(span.End, span.Start+searched)], name)
	for _, offset := range found {
		if inside := at.Moved(span.Start + offset); inside.IsCode() {
			return inside
		}
	}
	if !at.IsCode() && len(found) > 0 { // the last part of an import path
		return at.Moved(span.Start + found[len(found)-1])
	}
	return at
}

// Proposal is one change of a server's rename.
type Proposal struct {
	Site
	Text string
}

// ProposeRename returns the changes that the server would make, or its objection.
// A server that cannot rename proposes nothing.
func (a *Attempt) ProposeRename(at Site, newName string) (proposals []Proposal, objection error) {
	lease, err := a.server(at.Source)
	if err != nil {
		a.fail(at.Path, err)
		return nil, err
	}
	if at.Has(source.Private) {
		newName = "#" + newName
	}
	edits, err := lease.Rename(a.ctx, servers.Document(at.Source), at.Offset, newName)
	if errors.Is(err, lspclient.ErrUnsupported) {
		return nil, nil
	}
	if errors.Is(err, lspclient.ErrDown) || a.ctx.Err() != nil {
		a.fail(at.Path, errors.Join(err, a.ctx.Err()))
	}
	for _, e := range edits {
		site, ok := a.locate(lease, e.Location, at.Word())
		if ok && site.Word() == at.Word() {
			proposals = append(proposals, Proposal{site, strings.TrimPrefix(e.NewText, "#")})
		}
	}
	return proposals, withoutStack(err)
}

// Diagnostics returns the problems of a file.
func (a *Attempt) Diagnostics(s *workspace.Source) ([]lspclient.Diagnostic, bool) {
	return a.diagnostics(s, true)
}

func (a *Attempt) diagnostics(s *workspace.Source, isForReader bool) ([]lspclient.Diagnostic, bool) {
	lease, err := a.serverHolding(s)
	var found []lspclient.Diagnostic
	if err == nil {
		err = a.checkProject(lease, s)
	}
	if err == nil {
		found, err = lease.Diagnostics(a.ctx, servers.Document(s))
	}
	if err == nil && lease.Profile().DiagnosticsNote != "" && isForReader {
		a.Note("%s", lease.Profile().DiagnosticsNote)
	}
	if err != nil {
		a.fail(s.Path, withoutStack(err))
	}
	if why := servers.HiddenPackages(s); why != "" && slices.ContainsFunc(found, servers.IsMissingPackage) {
		a.Gap(why, s.Path)
	}
	return found, err == nil
}

// Raw sends any request to the server of a file. The parameters are made once
// the server is known, since it decides how positions are counted.
func (a *Attempt) Raw(s *workspace.Source, method string, params func(*lspclient.Client) (json.RawMessage, error)) (reply json.RawMessage, err error) {
	defer func() {
		if err != nil {
			a.fail(s.Path, err)
		}
	}()
	lease, err := a.serverHolding(s)
	if err != nil {
		return nil, err
	}
	sent, err := params(lease.Client)
	if err != nil {
		return nil, err
	}
	return lease.Raw(a.ctx, method, sent)
}

// unnamedClassAt returns the class of "export default class {}" if that begins at a site, or else nil.
func unnamedClassAt(at Site) *source.Decl {
	if at.Traits().DefaultName == "" || !at.IsKeyword() {
		return nil
	}
	return at.Syntax().Outline.Around(at.Offset, func(d *source.Decl) bool {
		return d.IsType() && d.Name == at.Traits().DefaultName && at.Offset < d.At
	})
}
