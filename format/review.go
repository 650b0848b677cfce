package format

import (
	"fmt"
	"slices"
)

// reviewCount starts the first line, so that it is read before any good news.
func (e *Edit) reviewCount() string {
	return when(len(e.Review) > 0, plural(len(e.Review), "place")+" to review; ")
}

// addReview appends the review list, each place tagged with its reason.
func (d *document) addReview(e *Edit) {
	heading := fmt.Sprintf("to review (%d):", len(e.Review))
	d.add(all(e.Review), [2]string{heading}, func(h *Hit) string { return h.Reason })
}

// withoutReview returns the hits that the review list does not show already.
func (e *Edit) withoutReview(hits []*Hit) []*Hit {
	listed := map[place]bool{}
	for _, h := range all(e.Review) {
		listed[h.place()] = true
	}
	return slices.DeleteFunc(slices.Clone(hits), func(h *Hit) bool { return listed[h.place()] })
}

// reviewHint says how to act on the review list, or is "". Others are the hits that
// are not in that list.
func reviewHint(a *Answer, others []*Hit) string {
	isDeclined := a.Edit.Declined != ""
	// Force does not override a resolved use, so it is not offered while one remains.
	isUsed := slices.ContainsFunc(others, func(h *Hit) bool { return h.Verdict == Reference || h.Verdict == Related })
	switch {
	case len(a.Edit.Review) == 0:
		return ""
	case a.Op == Rename && !isDeclined:
		return "to change places to review too, repeat with also=PATH:LINE, or also=review for all that spell the name"
	case a.Op == EditSymbol && isDeclined && !isUsed:
		return "if none of the places to review needs it, repeat with force=true"
	}
	return ""
}
