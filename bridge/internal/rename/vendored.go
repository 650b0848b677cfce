package rename

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/format"
)

// isForeign reports whether a site is one that no edit changes.
func isForeign(a *attempt.Attempt, at site) bool { return at.Ignored || isVendored(a, at) }

func isVendored(a *attempt.Attempt, at site) bool {
	return at.Language != nil && edit.IsVendored(a, at.Traits(), at)
}

// leaveVendored takes the vendored copies of dependencies out of the rename, their
// comments and documents too. It says so if code there may mean the symbol.
func (r *renaming) leaveVendored() {
	traits := r.Symbol.Traits()
	var left []site
	for _, at := range r.Sites() {
		if !edit.IsVendored(r.a, traits, at) {
			continue
		}
		verdict := r.Verdicts[at].Verdict
		if r.chosen[at] != "" {
			r.InIgnoredFiles = append(r.InIgnoredFiles, at)
		}
		if verdict != format.Other && verdict != format.Mention {
			left = append(left, at)
		}
		delete(r.Verdicts, at)
		delete(r.chosen, at)
	}
	if len(left) > 0 {
		r.a.Note("vendored code keeps the old name, as at %s; vendor again with: %s", left[0], traits.VendorCommand)
	}
}
