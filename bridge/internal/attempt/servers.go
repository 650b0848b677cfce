package attempt

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
)

// This file finds the server for a file.

// View says which build a file belongs to. One references request covers one view.
func (a *Attempt) View(s *workspace.Source) servers.View {
	if !servers.HasViews(s.File) {
		return servers.View{}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	view, ok := a.views[s]
	if !ok {
		view = a.Servers.View(a.Snapshot, s)
		a.views[s] = view
	}
	view.Variant = cmp.Or(a.build, view.Variant)
	return view
}

// InBuild returns the same attempt for looking at files in another build than their
// own. It is only for files of which [Attempt.IsAlsoIn] is true.
func (a *Attempt) InBuild(build servers.Variant) *Attempt { return &Attempt{a.state, a.ctx, build} }

// IsAlsoIn reports whether a file is part of a build other than its own.
func (a *Attempt) IsAlsoIn(build servers.Variant, s *workspace.Source) bool {
	return servers.HasViews(s.File) && a.View(s).Variant != build && a.Servers.Includes(build, s)
}

// reserve returns a function that waits for a server. Only the first few variants get one.
func (a *Attempt) reserve(language string, variant servers.Variant) func() (*servers.Lease, error) {
	key := servers.Request{Language: language, Variant: variant, OwnVersion: a.OwnVersion}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.leases[key] != nil {
		return a.leases[key]
	}
	if variant != (servers.Variant{}) && a.countVariantsLocked() >= servers.MaxVariants {
		return func() (*servers.Lease, error) { return nil, servers.ErrManyVariants }
	}
	a.leases[key] = sync.OnceValues(func() (*servers.Lease, error) {
		lease, err := a.Servers.Acquire(a.question, a.Snapshot, key)
		if err == nil {
			a.mu.Lock()
			a.held = append(a.held, lease)
			a.mu.Unlock()
			for _, note := range lease.BlindSpots() {
				a.Note("%s", note)
			}
			if trouble, failed := lease.Trouble(); failed {
				a.Gap(lease.Profile().Name + " could not load the project: " + trouble)
			}
		}
		return lease, err
	})
	return a.leases[key]
}

func (a *Attempt) countVariantsLocked() int {
	n := 0
	for key := range a.leases {
		if key.Variant != (servers.Variant{}) {
			n++
		}
	}
	return n
}

// ReserveVariants claims the build configurations of some sites in their order,
// so that which of them get a server does not depend on timing.
func (a *Attempt) ReserveVariants(sites []Site) {
	for _, at := range sites {
		a.reserve(at.LanguageName(), a.View(at.Source).Variant)
	}
}

// Prestart lets a language's server load while files are parsed. A failure is
// ignored here, because the first real request repeats and reports it.
func (a *Attempt) Prestart(language string) {
	if !a.Servers.Ready(language) && !a.ChecksInProcess(language) {
		acquire := a.reserve(language, servers.Variant{})
		a.background.Go(func() { _, _ = acquire() })
	}
}

// Start waits until a language's server has loaded, and reports whether it did.
func (a *Attempt) Start(language string) bool {
	_, err := a.reserve(language, servers.Variant{})()
	if err != nil {
		a.fail(language+" files", err)
	}
	return err == nil
}

// Unavailable says why a language cannot be served, without starting anything.
func (a *Attempt) Unavailable(language string) error {
	return Remember(a, unavailableKey{language}, func() failure { return failure{a.Servers.Available(a.question, language)} }).err
}

type unavailableKey struct{ language string }

// server returns the server that can resolve names in a file, with the file and
// those that give it its project open, if it needs that.
func (a *Attempt) server(s *workspace.Source) (*servers.Lease, error) {
	lease, err := a.serverForSyntax(s)
	if err != nil {
		return nil, err
	}
	return lease, Remember(a, companionsKey{s}, func() failure {
		return failure{lease.HoldCompanions(a.question, a.Snapshot, s)}
	}).err
}

type companionsKey struct{ *workspace.Source }

// failure lets [Remember] keep an error that is nil.
type failure struct{ err error }

// serverForSyntax is enough for a request whose reply depends on no other file.
func (a *Attempt) serverForSyntax(s *workspace.Source) (*servers.Lease, error) {
	view := a.View(s)
	if view.Unbuildable {
		return nil, servers.ErrUnbuildable
	}
	if err := servers.CheckSize(s.File); err != nil {
		return nil, err
	}
	lease, err := a.reserve(s.LanguageName(), view.Variant)()
	if err != nil {
		return nil, err
	}
	if err := lease.CheckReads(s.File); err != nil {
		return nil, err
	}
	if view.NeedsOpen(s.File) || lease.Profile().NeedsOpenFiles || !s.ValidUTF8() {
		err = lease.Hold(a.ctx, s)
	}
	return lease, err
}

// serverHolding is server with the file open in any case.
func (a *Attempt) serverHolding(s *workspace.Source) (*servers.Lease, error) {
	lease, err := a.server(s)
	if err != nil {
		return nil, err
	}
	return lease, lease.Hold(a.ctx, s)
}

// Open makes sure that a file's server knows it, and reports whether that worked.
func (a *Attempt) Open(s *workspace.Source) bool {
	err := a.openForSearch(s)
	if err != nil {
		a.fail(s.Path, err)
	}
	return err == nil
}

// openForSearch loads each project in which a search should look at a file.
func (a *Attempt) openForSearch(s *workspace.Source) error {
	lease, err := a.server(s)
	if err != nil {
		return err
	}
	return lease.HoldOtherProjects(a.ctx, a.Snapshot, s)
}

// OpenAll opens the files of a language in which a name occurs, since some
// servers search no others. Other builds are left until they are asked about.
func (a *Attempt) OpenAll(language, name string) {
	for _, m := range a.MatchesIn(language, name) {
		view := a.View(m.Source)
		if !view.IsDefault() || view.NeedsOpen(m.File) {
			continue
		}
		err := a.openForSearch(m.Source)
		// A file that has the name only in comments and strings is no loss.
		if err != nil && slices.ContainsFunc(Occurrences(m), Site.IsCode) {
			a.fail(m.Path, err)
		}
	}
}

// Feature is a request that not every server knows.
type Feature string

// The features, by their names in the protocol.
const (
	Declarations    Feature = "declarationProvider"
	Implementations Feature = "implementationProvider"
	TypeDefinitions Feature = "typeDefinitionProvider"
	TypeHierarchy   Feature = "typeHierarchyProvider"
)

// Offers reports whether the server of a file has a feature.
func (a *Attempt) Offers(s *workspace.Source, feature Feature) bool {
	lease, err := a.server(s)
	if err != nil {
		a.fail(s.Path, err)
		return false
	}
	return lease.Offers(string(feature)) && (feature != TypeHierarchy || a.knowsTypeHierarchy(lease, s))
}

// knowsTypeHierarchy tries the request once, since clangd 14 announces it but
// means an older one of its own. Any other failure is left to the real request.
func (a *Attempt) knowsTypeHierarchy(lease *servers.Lease, s *workspace.Source) bool {
	known, asked := lease.Memo.Load(TypeHierarchy)
	if !asked {
		_, err := lease.Supertypes(a.ctx, servers.Document(s), 0)
		known = !errors.Is(err, lspclient.ErrUnsupported)
		lease.Memo.Store(TypeHierarchy, known)
	}
	return known.(bool)
}

// ListsAllReferences reports whether the references that a file's server gives
// can be relied on to be complete.
func (a *Attempt) ListsAllReferences(s *workspace.Source) bool {
	profile := a.Servers.Profile(s.LanguageName())
	return profile != nil && !profile.PartialReferences && !a.View(s).Loose
}

// IsPassedOver reports whether a file's server leaves it out of every search.
func (a *Attempt) IsPassedOver(s *workspace.Source) bool {
	if !s.Traits().Nominal || !a.ListsAllReferences(s) {
		return false
	}
	lease, err := a.server(s)
	return err != nil || lease.CheckSourceFolder(a.ctx, s) != nil
}

// OpensFiles reports whether a file's server passes over files that are not open.
func (a *Attempt) OpensFiles(s *workspace.Source) bool {
	profile := a.Servers.Profile(s.LanguageName())
	return profile != nil && profile.NeedsOpenFiles
}
