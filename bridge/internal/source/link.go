package source

import "sort"

// Link ties a name to the syntax that gives it its meaning.
type Link struct {
	From int32
	// To is, for an argument's label, the name that is called. For a key it is the
	// start of its object literal, and End the end of that. For a parameter
	// the two bound its function, which may have no name and so be in no outline.
	To, End int32
}

// AddLink records a link from the name at an offset.
func (f *File) AddLink(from int, to Span) {
	f.Links = append(f.Links, Link{int32(from), int32(to.Start), int32(to.End)})
}

func (f *File) firstLinkFrom(offset int) int {
	return sort.Search(len(f.Links), func(i int) bool { return int(f.Links[i].From) >= offset })
}

func (f *File) linkAt(offset int) (Link, bool) {
	if i := f.firstLinkFrom(offset); i < len(f.Links) && int(f.Links[i].From) == offset {
		return f.Links[i], true
	}
	return Link{}, false
}

// CalleeOf returns the offset of the f in "f(label=1)", given that of the label.
func (f *File) CalleeOf(label int) (int, bool) {
	link, ok := f.linkAt(label)
	return int(link.To), ok && f.RoleAt(label).Has(ArgumentLabel)
}

// ScopeOf returns the code that can see the parameter at an offset, if that is known.
func (f *File) ScopeOf(parameter int) (Span, bool) {
	link, ok := f.linkAt(parameter)
	return Span{int(link.To), int(link.End)}, ok && f.RoleAt(parameter).Has(Parameter)
}

// KeysBeside returns the offsets of all keys of the object literal that has a key
// at an offset, or nil if there is no such key.
func (f *File) KeysBeside(key int) []int {
	own, ok := f.linkAt(key)
	if !ok || f.RoleAt(key).Has(ArgumentLabel|Parameter) {
		return nil
	}
	var keys []int
	for _, link := range f.Links[f.firstLinkFrom(int(own.To)):f.firstLinkFrom(int(own.End))] {
		if link.To == own.To && link.End == own.End {
			keys = append(keys, int(link.From))
		}
	}
	return keys
}
