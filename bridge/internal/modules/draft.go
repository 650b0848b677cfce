package modules

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Draft collects the changes to one file, and makes them together. Offsets, bindings
// and clauses are all those of the file as it was.
type Draft struct {
	// File is the file as it was, and Path is where it will be.
	File *lang.File
	Path string
	// IsNeeded is true of an import that must stay even if the file no longer uses it. It may be nil.
	IsNeeded func(*source.Binding) bool

	edits   []source.Edit
	changes []importChange
	offers  []offer
	// withdrawn are the names to take out of the list of what the file offers.
	withdrawn []string
	// remarks has the comment for the import of a name that is added.
	remarks map[string]string
}

// importChange adds an import, removes one, or puts one in place of another.
type importChange struct {
	old *source.Binding
	// spec is nil for a removal.
	spec *source.ImportSpec
	// near is the clause that an added import stands beside, or nil for the leading ones.
	near *source.Clause
}

type offer struct {
	name      string
	wasListed bool
}

// Edit changes text other than whole imports. The same edit twice counts once.
func (d *Draft) Edit(edits ...source.Edit) {
	for _, e := range edits {
		if !slices.Contains(d.edits, e) {
			d.edits = append(d.edits, e)
		}
	}
}

// Add gives the file an import. Of two for one name, that which is there at run time wins.
func (d *Draft) Add(spec source.ImportSpec, near *source.Clause) {
	for _, c := range d.changes {
		if c.old == nil && c.near == near && isSameImport(*c.spec, spec) {
			c.spec.TypesOnly = c.spec.TypesOnly && spec.TypesOnly
			c.spec.Aliased = c.spec.Aliased || spec.Aliased
			return
		}
	}
	d.changes = append(d.changes, importChange{spec: &spec, near: near})
}

// Replace puts one import in place of another.
func (d *Draft) Replace(old *source.Binding, spec source.ImportSpec) {
	d.changes = append(d.changes, importChange{old: old, spec: &spec, near: old.Clause})
}

// Remove takes an import out.
func (d *Draft) Remove(old *source.Binding) {
	if !d.Changes(old) {
		d.changes = append(d.changes, importChange{old: old})
	}
}

// Changes reports whether an import is to be replaced or removed.
func (d *Draft) Changes(b *source.Binding) bool {
	return slices.ContainsFunc(d.changes, func(c importChange) bool { return c.old == b })
}

// Offer lets other modules import one of the file's top-level names.
func (d *Draft) Offer(name string, wasListed bool) {
	d.offers = append(d.offers, offer{name, wasListed})
}

// Withdraw takes a name out of the list in which the file names what it offers.
func (d *Draft) Withdraw(name string) { d.withdrawn = append(d.withdrawn, name) }

// Imports returns those that will hold in the whole file. One that it has already comes
// with its clause, and a new one has none.
func (d *Draft) Imports() []*source.Binding {
	var all []*source.Binding
	for b := range d.File.Scope.Bindings() {
		if !b.Clause.Lazy && !b.Passes && !d.Changes(b) {
			all = append(all, b)
		}
	}
	for _, c := range d.changes {
		if c.spec != nil && !c.spec.Passes && (c.near == nil || !c.near.Lazy) {
			all = append(all, &source.Binding{ImportSpec: *c.spec})
		}
	}
	return all
}

// IsEmpty reports whether nothing is to change.
func (d *Draft) IsEmpty() bool {
	return len(d.edits)+len(d.changes)+len(d.offers)+len(d.withdrawn) == 0
}

func isSameImport(x, y source.ImportSpec) bool {
	return x.Module == y.Module && x.Name == y.Name && x.Local == y.Local && x.Passes == y.Passes
}
