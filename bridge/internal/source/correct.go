package source

// CorrectedOutline returns the outline of a file with syntax errors, corrected by a server's,
// whose parser recovers better and knows newer syntax. The file's own outline
// stays as it is.
func (f *File) CorrectedOutline(fromServer Outline) Outline {
	corrected := make(Outline, 0, len(f.Outline))
	copies := map[*Decl]*Decl{}
	byName := map[int]*Decl{}
	for _, d := range f.Outline {
		copies[d] = new(*d)
		byName[d.At] = copies[d]
		corrected = append(corrected, copies[d])
	}
	for _, d := range corrected {
		d.Parent = copies[d.Parent]
	}

	for _, theirs := range fromServer {
		if theirs.Rank != Named || theirs.Parent != nil && !theirs.Parent.IsType() {
			continue
		}
		hasBody := theirs.Callable || theirs.IsType()
		ours := byName[theirs.At]
		switch {
		case ours == nil && (hasBody || f.ErrorIn(theirs.Span)):
			ours = new(*theirs)
			byName[ours.At] = ours
			corrected = append(corrected, ours)
		case ours == nil || ours.Assigned || !ours.IsSymbol():
			continue
		case hasBody && (f.ErrorIn(ours.Span) || f.ErrorIn(theirs.Span)):
			ours.End, ours.CommentsEnd = theirs.End, 0
		}
		if ours.Owner != theirs.Owner && ours.At > f.Errors[0].Start {
			ours.Kind, ours.Owner, ours.Rank, ours.Parent = theirs.Kind, theirs.Owner, Named, nil
		}
		if theirs.Parent != nil && ours.Owner == theirs.Owner {
			ours.Parent = byName[theirs.Parent.At]
		}
	}
	corrected.Sort()
	return corrected
}
