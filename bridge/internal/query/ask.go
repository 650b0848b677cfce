package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/lex"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// The languages that have rules of their own.
const (
	golang     = "go"
	python     = "python"
	typescript = "typescript"
	clang      = "c"
	rust       = "rust"
)

// maxServedSize is tsserver's limit, past which it treats a file as empty.
const maxServedSize = 4 << 20

var (
	errUnbuildable  = errors.New("no build configuration that was tried includes the file")
	errManyVariants = fmt.Errorf("a question loads at most %d further Go build configurations; set build_tags to cover more", servers.MaxVariants)
	errHugeScript   = fmt.Errorf("a script over %d MB is not given to a language server", maxServedSize>>20)
)

// site is a place in a file.
type site struct {
	*workspace.Source
	at int
}

func language(s *workspace.Source) string {
	if s.Syntax == nil {
		return ""
	}
	return s.Syntax.Language
}

// word returns the identifier that starts at the site.
func (s site) word() string {
	_, end := lex.NameAt(s.Bytes()[s.at:], 0)
	return string(s.Bytes()[s.at : s.at+end])
}

func (s site) isCode() bool { return s.Syntax != nil && s.Lex().At(s.at).Class == lex.Code }

func compareSites(a, b site) int {
	if c := strings.Compare(a.Path, b.Path); c != 0 {
		return c
	}
	return a.at - b.at
}

func (q *Query) view(s *workspace.Source) servers.View {
	if language(s) != golang {
		return servers.View{}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	view, ok := q.views[s]
	if !ok {
		view = q.Servers.View(q.snapshot, s)
		q.views[s] = view
	}
	return view
}

func (q *Query) lease(language string, variant servers.Variant) (*servers.Lease, error) {
	key := leaseKey{language, variant}
	q.mu.Lock()
	acquire := q.leases[key]
	if acquire == nil {
		variants := 0
		for k := range q.leases {
			if k.variant != (servers.Variant{}) {
				variants++
			}
		}
		if variant != (servers.Variant{}) && variants >= servers.MaxVariants {
			q.mu.Unlock()
			return nil, errManyVariants
		}
		acquire = sync.OnceValues(func() (*servers.Lease, error) {
			lease, err := q.Servers.Acquire(q.ctx, q.snapshot, language, variant)
			if err == nil {
				q.mu.Lock()
				q.held = append(q.held, lease)
				q.mu.Unlock()
			}
			return lease, err
		})
		q.leases[key] = acquire
	}
	q.mu.Unlock()
	return acquire()
}

// server returns the server that can resolve names in a file, with the file
// open if it needs that.
func (q *Query) server(s *workspace.Source) (*servers.Lease, error) {
	view := q.view(s)
	if view.Unbuildable {
		return nil, errUnbuildable
	}
	// gopls loads a nested module or a loose file only while it is open.
	return q.serverFor(s, view.Variant, language(s) == golang && !s.Outside && (view.Module != "." || view.Loose))
}

func (q *Query) serverFor(s *workspace.Source, variant servers.Variant, open bool) (*servers.Lease, error) {
	if language(s) == typescript && s.Size() > maxServedSize {
		return nil, errHugeScript
	}
	lease, err := q.lease(language(s), variant)
	if err == nil && (open || lease.Profile().NeedsOpenFiles || !s.ValidUTF8()) {
		err = lease.Hold(q.ctx, s)
	}
	return lease, err
}

// locate turns a server's location into a site, at name if the range holds it.
func (q *Query) locate(lease *servers.Lease, l lspclient.Location, name string) (site, bool) {
	q.mu.Lock()
	s, known := q.located[l.Path]
	q.mu.Unlock()
	if !known {
		f, err := q.Workspace.Resolve(q.snapshot, l.Path)
		if errors.Is(err, workspace.ErrChanged) {
			q.Servers.DependencyChanged(l.Path)
			q.failed(l.Path, err)
		} else if err == nil {
			s = q.load(f)
		}
		q.mu.Lock()
		q.located[l.Path] = s
		q.mu.Unlock()
	}
	if s == nil {
		return site{}, false
	}
	at := site{s, s.PositionOffset(l.Range.Start, lease.Dialect())}
	if end := s.PositionOffset(l.Range.End, lease.Dialect()); at.word() != name && end > at.at {
		if found := lex.Words(s.Lex().Mask[at.at:min(end, at.at+400)], name); found != nil {
			at.at += found[0]
		}
	}
	return at, true
}

type request func(*lspclient.Client, context.Context, lspclient.Document, int) ([]lspclient.Location, error)

type memoKey struct {
	method string
	file   *workspace.File
	at     int
}

// ask sends a request about a site. An empty method name means that the reply
// depends on which files are open, and must not be remembered.
func (q *Query) ask(ctx context.Context, method string, send request, at site) ([]site, error) {
	lease, err := q.server(at.Source)
	if err != nil {
		return nil, err
	}
	key := memoKey{method, at.File, at.at}
	remembered, ok := lease.Memo.Load(key)
	if !ok {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if remembered, err = send(lease.Client, ctx, servers.Document(at.Source), at.at); err != nil {
			return nil, err
		}
		if method != "" {
			lease.Memo.Store(key, remembered)
		}
	}
	var found []site
	name := at.word()
	for _, l := range remembered.([]lspclient.Location) {
		if s, ok := q.locate(lease, l, name); ok {
			found = append(found, s)
		}
	}
	slices.SortFunc(found, compareSites)
	return slices.Compact(found), nil
}

// tryDefinition returns no sites for a name that the server cannot resolve.
func (q *Query) tryDefinition(ctx context.Context, at site) ([]site, error) {
	found, err := q.ask(ctx, "definition", (*lspclient.Client).Definition, at)
	if err != nil && isUnresolved(err) {
		return nil, nil
	}
	// TypeScript stops at an import that it cannot follow.
	return slices.DeleteFunc(found, func(s site) bool { return language(s.Source) == typescript && s.isImport() }), err
}

// isUnresolved knows the errors with which gopls says "nothing here".
func isUnresolved(err error) bool {
	return slices.ContainsFunc([]string{"no identifier found", "no object found", "no type information"}, func(text string) bool {
		return strings.Contains(err.Error(), text)
	})
}

func (q *Query) definition(at site) []site {
	found, err := q.tryDefinition(q.ctx, at)
	if err != nil {
		q.failed(at.Path, err)
	}
	return found
}

func (q *Query) implementations(at site) []site {
	method := ""
	if language(at.Source) == golang { // Callers filter by view, so open files do not matter.
		method = "implementation"
	}
	found, err := q.ask(q.ctx, method, (*lspclient.Client).Implementations, at)
	if err != nil && !errors.Is(err, lspclient.ErrUnsupported) && !isUnresolved(err) {
		q.failed(at.Path, err)
	}
	return found
}

// openAll opens the files of a language in which name occurs, since some servers
// search no others.
func (q *Query) openAll(lang, name string) {
	for _, m := range q.matches(name) {
		if language(m.Source) != lang || lang == golang && (m.ValidUTF8() || q.view(m.Source) != servers.View{Module: "."}) {
			continue
		}
		if _, err := q.server(m.Source); err != nil && hasCode(m) {
			q.failed(m.Path, err)
		}
	}
}

func hasCode(m workspace.Match) bool {
	return slices.ContainsFunc(m.Offsets, func(at int) bool { return site{m.Source, at}.isCode() })
}

// codeSites returns the occurrences of name in the code of one language, or of
// all if lang is "".
func (q *Query) codeSites(lang, name string) []site {
	var sites []site
	for _, m := range q.matches(name) {
		if lang != "" && language(m.Source) != lang {
			continue
		}
		for _, at := range m.Offsets {
			if s := (site{m.Source, at}); s.isCode() && s.isWhole(name) {
				sites = append(sites, s)
			}
		}
	}
	return sites
}
