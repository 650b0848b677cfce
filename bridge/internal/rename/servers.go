package rename

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file reconciles the verdicts with the servers' own renames.

// reconcileWithServers fills in chosen. Its error is a server's objection.
func (r *renaming) reconcileWithServers() error {
	if err := r.askServers(); err != nil {
		return errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	for at := range r.proposed {
		if at.Ignored {
			r.InIgnoredFiles = append(r.InIgnoredFiles, at)
			delete(r.proposed, at)
		}
	}
	if !r.Symbol.Site.Syntax().Parsed {
		return r.takeProposals()
	}
	if err := r.checkShorthands(); err != nil {
		return err
	}
	r.chooseFromVerdicts()
	r.followBindings()
	r.leaveVendored()
	return nil
}

func (r *renaming) isForeignInterfaceMethod(member *symbol.Symbol) bool {
	return isForeign(r.a, member.Site) && member.Parent.Is(source.Interface)
}

func (r *renaming) askServers() error {
	traits := r.Symbol.Traits()
	if traits.Nominal && r.Symbol.Site.Syntax().Parsed { // The verdicts say all, and the check for errors objects.
		return nil
	}
	for _, alias := range r.aliases {
		// An alias is plain enough without a server, which may take it for its symbol.
		if traits.Shorthands {
			if err := r.askServer(alias); err != nil {
				return err
			}
		}
	}
	needsSpelling := traits.Shorthands || !r.Symbol.Site.Syntax().Parsed
	for i, member := range r.members {
		_, covered := r.proposed[member.Site]
		isWorthAsking := i == 0 || traits.ImplicitInterfaces || needsSpelling && !covered
		if isForeign(r.a, member.Site) || !isWorthAsking {
			continue
		}
		err := r.askServer(member.Site)
		if err != nil && !r.isAnsweredByFamily(err) {
			return err
		}
		r.overruledServer = r.overruledServer || err != nil
	}
	return nil
}

// isAnsweredByFamily is true when a server objects to renaming one method of a
// family, not knowing that the interface will change too.
func (r *renaming) isAnsweredByFamily(objection error) bool {
	text := r.Symbol.Traits().BrokenInterfaceError
	if text == "" || len(r.members) == 1 || !strings.Contains(objection.Error(), text) {
		return false
	}
	blamesOurs := slices.ContainsFunc(r.members, func(m *symbol.Symbol) bool {
		return !isForeign(r.a, m.Site) && m.Parent.Is(source.Interface) && source.Words([]byte(objection.Error()), m.Owner) != nil
	})
	return blamesOurs || !slices.ContainsFunc(r.members, r.isForeignInterfaceMethod)
}

func (r *renaming) askServer(at site) error {
	// Asked at the f of "return {f}", a server renames the variable, and not the key.
	if r.renamesKey() && at.Has(source.Shorthand) && at.Syntax().KeysBeside(at.Offset) != nil {
		return nil
	}
	proposals, objection := r.a.ProposeRename(at, r.new)
	for _, p := range proposals {
		if _, known := r.proposed[p.Site]; !known {
			r.proposed[p.Site] = p.Text
		}
	}
	return objection
}

// chooseFromVerdicts takes the sites from the verdicts. From the servers it takes
// only how to spell a shorthand, and the sites that references leave out.
func (r *renaming) chooseFromVerdicts() {
	reachable := r.certain()
	if r.Symbol.Traits().Shorthands {
		reachable = r.withOwnName(reachable)
	}
	for _, at := range reachable {
		if r.proposed[at] == "" && at.Has(source.Shorthand) && !at.Traits().FieldShorthands {
			r.proposed[at] = r.writtenOut(at)
		}
	}
	keepsVariable := map[string]bool{}
	for at, proposal := range r.proposed {
		verdict := r.Verdicts[at].Verdict
		if at.Has(source.Shorthand) && proposal != r.new && verdict != format.Other && verdict != format.Possible {
			r.chosen[at] = proposal
			keepsVariable[at.Path] = keepsVariable[at.Path] || source.WordAt([]byte(proposal), 0) == r.new
		}
	}
	changing := slices.Concat(
		attempt.Keep(r.certain(), func(at site) bool { return r.proposed[at] != "" }),
		attempt.Keep(reachable, func(at site) bool { return !keepsVariable[at.Path] || at.Has(source.Member|source.Imported) }),
	)
	for _, at := range changing {
		r.chosen[at] = cmp.Or(r.chosen[at], r.new)
	}
	if r.aliases == nil && r.Symbol.IsType() && !r.Symbol.Traits().Nominal {
		r.followEmbeddedFields()
	}
}

// followEmbeddedFields renames the uses of a field that takes its name from the type.
func (r *renaming) followEmbeddedFields() {
	if !r.changesField() {
		return
	}
	for _, at := range r.Sites(format.Other) {
		target := r.Verdicts[at].Target
		// The search did not need to know what such a name means.
		if r.a.DependsOnLibrary(at) && r.a.MayImport(at, r.Symbol.Site) {
			if targets := r.a.Targets(at); len(targets) == 1 {
				target = targets[0]
			}
		}
		if target.Exists() && r.chosen[target] != "" && r.a.DeclAt(target).Is(source.Field) {
			r.chosen[at] = r.new
		}
	}
}

func (r *renaming) changesField() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(r.chosen)), func(at site) bool {
		return at.IsCode() && at.Has(source.Declares) && r.a.DeclAt(at).Is(source.Field, source.Property)
	})
}

// isClearedByServer reports whether the server has already looked for all that the rename
// could break where the name is not spelled. gopls 0.23 looks for a broken interface, but
// stops at its first objection, and misses one that breaks by a clash of promoted methods.
// It does not see that two struct types differ once a field has another name.
func (r *renaming) isClearedByServer() bool {
	mayClash := func(member *symbol.Symbol) bool {
		return member.IsMember() && member.Traits().ImplicitInterfaces && hierarchy.MayShareMethods(r.a, member)
	}
	return len(r.members) > 0 && !r.overruledServer && !r.changesField() && !slices.ContainsFunc(r.members, mayClash)
}

// takeProposals is for a file with no tree, where only the server knows a shorthand.
func (r *renaming) takeProposals() error {
	keepsOldName := false
	for at, proposal := range r.proposed {
		if at.IsCode() || r.Verdicts[at].Verdict == format.Reference {
			r.chosen[at] = proposal
			keepsOldName = keepsOldName || proposal != r.new
		}
	}
	left := attempt.Keep(r.certain(), func(at site) bool { return r.chosen[at] == "" })
	switch {
	case len(left) == 0 || keepsOldName:
		return nil
	case r.Symbol.Traits().Shorthands:
		return errors.New("the server's rename leaves out " + left[0].String() + ", and without a parser there is no telling how to change it")
	}
	for _, at := range left {
		r.chosen[at] = r.new
	}
	return nil
}
