package rename

import (
	"fmt"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file handles a rename that is repeated with places to change too. The history
// of edits tells such a call from a first one.

// pastRename is what the history keeps of a rename.
type pastRename struct{ path, owner, old, new string }

const pastFormat = "rename %q %q %q %q"

func (p pastRename) String() string { return fmt.Sprintf(pastFormat, p.path, p.owner, p.old, p.new) }

func (p pastRename) isOf(sym *symbol.Symbol) bool {
	return sym.Site.Path == p.path && sym.Owner == p.owner
}

// alreadyRenamed returns the symbol of an earlier rename and its old name, if this
// call adds places to that. Symbols are what the spec means now.
func (r *renaming) alreadyRenamed(spec resolve.Spec, symbols []*symbol.Symbol) (*symbol.Symbol, string) {
	if len(r.options.Also) == 0 {
		return nil, ""
	}
	underNewName := symbols
	if spec.Name != "" {
		renamed := spec
		renamed.Name = r.new
		underNewName, _ = resolve.ForEdit(r.a, renamed) // the place has been checked
	}
	for _, request := range r.a.RecentRequests() {
		var past pastRename
		_, err := fmt.Sscanf(request, pastFormat, &past.path, &past.owner, &past.old, &past.new)
		isSame := err == nil && past.new == r.new && (spec.Name == "" || spec.Name == past.old)
		wasReverted := slices.ContainsFunc(symbols, func(sym *symbol.Symbol) bool { return past.isOf(sym) && sym.Asked == past.old })
		i := slices.IndexFunc(underNewName, func(sym *symbol.Symbol) bool { return past.isOf(sym) && sym.Asked == r.new })
		if isSame && !wasReverted && i >= 0 {
			return underNewName[i], past.old
		}
	}
	return nil, ""
}

// finishLeftovers changes the picked occurrences of the name that a symbol had before.
func (r *renaming) finishLeftovers(answer *format.Answer, renamed *symbol.Symbol, old string) (*format.Answer, error) {
	answer.Results = []format.Result{{Symbol: renamed.Describe()}}
	r.old, renamed.Asked = old, old
	r.Search = refs.Find(r.a, renamed)
	r.leaveVendored()
	return r.commit(answer, nil)
}

// request is how the history names this rename.
func (r *renaming) request() string {
	return pastRename{r.Symbol.Site.Path, r.Symbol.Owner, r.old, r.new}.String()
}
