package source

import "slices"

// Region is a stretch of a file that a server may be unable to resolve.
type Region struct {
	Span
	Kind RegionKind
}

// RegionKind tells the kinds of region apart.
type RegionKind uint8

// The kinds of region.
const (
	// MacroBody is text that means something only where its macro is used.
	MacroBody RegionKind = iota + 1
	// Conditional is code that only some builds include.
	Conditional
	// Example is code in a comment, which a test runner compiles.
	Example
)

// AddRegion records a region.
func (f *File) AddRegion(span Span, kind RegionKind) {
	f.Regions = append(f.Regions, Region{span, kind})
}

// IsIn reports whether an offset lies in a region of some kind.
func (f *File) IsIn(kind RegionKind, offset int) bool {
	return slices.ContainsFunc(f.Regions, func(r Region) bool { return r.Kind == kind && r.Contains(offset) })
}

// HasErrorsOnlyInFunctions reports whether each syntax error lies inside a
// function and apart from its name, where it hides no symbol.
func (f *File) HasErrorsOnlyInFunctions() bool {
	return !slices.ContainsFunc(f.Errors, func(e Span) bool {
		holdsIt := func(d *Decl) bool {
			isAfterName := d.At+len(d.Name) < e.Start && e.End < d.End
			return d.Callable && (isAfterName || e.End < d.Head) || d.Is(Test) && e.End < d.End
		}
		return f.Outline.Around(e.Start, holdsIt) == nil
	})
}
