package format

import (
	"fmt"
	"slices"
	"strings"
)

// Use says what a reference does with its symbol. It is "" for one that only reads it.
type Use string

// The uses.
const (
	// UseWrite gives it a value or deletes it, also as a field in a literal or a constructor's call.
	UseWrite Use = "write"
	// UsePartWrite does that to an element or a field of its value.
	UsePartWrite Use = "part_write"
	// UseAddress takes its address, through which other code may write.
	UseAddress Use = "address"
	UseCall    Use = "call"
	// UseReceiver calls a method of its value.
	UseReceiver Use = "receiver"
	UseImport   Use = "import"
)

// writeTags mark the uses that change a symbol. The source line shows the others well enough.
var writeTags = map[Use]string{UseWrite: "write", UsePartWrite: "writes a part", UseAddress: "address taken, may write"}

func (h *Hit) writeTag() string { return when(h.Verdict != Declaration, writeTags[h.Use]) }

// Filter is what a search for references was narrowed to.
type Filter struct {
	Only []string `json:"only,omitempty"`
	// In is a path or a glob from the root.
	In string `json:"in,omitempty"`
	// Hidden counts the occurrences that were left out.
	Hidden Counts `json:"hidden"`
}

// Counts has a number of occurrences for each verdict.
type Counts struct {
	Declaration int `json:"declaration"`
	Reference   int `json:"reference"`
	Related     int `json:"related"`
	Possible    int `json:"possible"`
	Mention     int `json:"mention"`
	Unchecked   int `json:"unchecked"`
	Other       int `json:"other"`
}

func (c *Counts) byVerdict() map[Verdict]*int {
	return map[Verdict]*int{
		Declaration: &c.Declaration, Reference: &c.Reference, Related: &c.Related, Possible: &c.Possible,
		Mention: &c.Mention, Unchecked: &c.Unchecked, Other: &c.Other,
	}
}

func (f *Filter) clone() *Filter {
	if f == nil {
		return nil
	}
	return &Filter{Only: slices.Clone(f.Only), In: f.In, Hidden: f.Hidden}
}

// Narrow keeps the hits that pass a test, and sets a's Filter to f with a count of the rest.
func (a *Answer) Narrow(f Filter, keeps func(Hit) bool) {
	before := occurrencesOf(familiesOf(a))
	isKept := map[place]bool{}
	for i := range a.Results {
		hits := slices.DeleteFunc(slices.Clone(a.Results[i].Hits), func(h Hit) bool { return !keeps(h) })
		for _, h := range all(hits) {
			isKept[h.place()] = true
		}
		a.Results[i].Hits = hits
	}
	hidden := f.Hidden.byVerdict()
	for _, h := range all(before) {
		if !isKept[h.place()] {
			*hidden[h.Verdict]++
		}
	}
	a.Filter = &f
}

// summary reads like "2 of 9 occurrences (only writes): 2 references; the filter hides 7 references".
// It never says "0 references", which a reader would take for dead code.
func (f *Filter) summary(kept []Hit) string {
	total, counts := len(kept), f.Hidden.byVerdict()
	var shown, hidden []string
	for _, verdict := range verdictsByStrength {
		total += *counts[verdict]
		shown = append(shown, countVerdict(len(pick(kept, verdict)), verdict))
		hidden = append(hidden, countVerdict(*counts[verdict], verdict))
	}
	asked := tags(when(len(f.Only) > 0, "only "+strings.Join(f.Only, ",")), when(f.In != "", "in "+clip(Escape(f.In), 120)))
	switch len(kept) {
	case total:
		return fmt.Sprintf("%s (%s): %sthe filter hides nothing", plural(total, "occurrence"), asked, when(total > 0, tags(shown...)+"; "))
	case 0:
		return fmt.Sprintf("the filter (%s) hides all of %s: %s", asked, plural(total, "occurrence"), tags(hidden...))
	}
	return fmt.Sprintf("%d of %d occurrences (%s): %s; the filter hides %s", len(kept), total, asked, tags(shown...), tags(hidden...))
}
