package diagnostics

import (
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/format"
)

func TestNewErrors(t *testing.T) {
	// An error is written "path message line".
	inspection := func(errors string) Inspection {
		found := Inspection{Checked: map[string]bool{"a": true}}
		for e := range strings.SplitSeq(errors, ",") {
			if parts := strings.Fields(e); len(parts) == 3 {
				found.Errors = append(found.Errors, format.Hit{Path: parts[0], Note: parts[1], Text: parts[2]})
			}
		}
		return found
	}
	for _, c := range []struct{ why, before, after, want string }{
		{"new", "", "a bad x", "x"},
		{"old, on a changed line", "a bad x", "a bad y", ""},
		{"a second of the same", "a bad x", "a bad y, a bad x", "y"},
		{"old, under the new name", "a no-old x", "a no-new x", ""},
		{"old, in another order", "a p|q x", "a q|p x", ""},
		{"old, with a type that is now unknown", "a Dict|None x", "a Unknown|None x", ""},
		{"about another type", "a Dict|None x", "a List|None x", "x"},
		{"another in its place", "a bad x", "a wrong x", "x"},
		{"a second at that place", "a bad x", "a bad x, a wrong x", "x"},
		{"in a file that was not checked before", "", "b bad x", ""},
	} {
		var got []string
		for _, h := range NewErrors(inspection(c.before), inspection(c.after), strings.NewReplacer("old", "new").Replace) {
			got = append(got, h.Text)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q", c.why, got)
		}
	}
}
