package format

import "slices"

// Clone returns a copy that shares no memory with a, so that either can be
// changed. A nil slice stays nil and an empty one stays empty, so both answers
// give the same JSON. The clone of nil is nil.
func (a *Answer) Clone() *Answer {
	if a == nil {
		return nil
	}
	clone := *a
	clone.Notes = slices.Clone(a.Notes)
	clone.Results = cloneEach(a.Results, Result.clone)
	clone.Suggestions = slices.Clone(a.Suggestions)
	clone.Filter = a.Filter.clone()
	clone.Changes = a.Changes.clone()
	clone.Edit = a.Edit.clone()
	clone.Raw = slices.Clone(a.Raw)
	return &clone
}

func (r Result) clone() Result {
	r.Hits = cloneEach(r.Hits, Hit.clone)
	return r
}

func (h Hit) clone() Hit {
	h.Before = slices.Clone(h.Before)
	h.After = slices.Clone(h.After)
	h.Summary = slices.Clone(h.Summary)
	return h
}

func (e *Edit) clone() *Edit {
	if e == nil {
		return nil
	}
	clone := *e
	clone.Files = cloneEach(e.Files, ChangedFile.clone)
	clone.Changed = cloneEach(e.Changed, Hit.clone)
	clone.DiffBytes = slices.Clone(e.DiffBytes)
	clone.NewErrors = cloneEach(e.NewErrors, Hit.clone)
	clone.Review = cloneEach(e.Review, Hit.clone)
	return &clone
}

func (f ChangedFile) clone() ChangedFile {
	f.Lines = slices.Clone(f.Lines)
	return f
}

func cloneEach[T any](items []T, clone func(T) T) []T {
	if items == nil {
		return nil
	}
	clones := make([]T, len(items))
	for i, item := range items {
		clones[i] = clone(item)
	}
	return clones
}
