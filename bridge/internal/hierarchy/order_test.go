package hierarchy

import (
	"strings"
	"testing"
)

func TestLinearize(t *testing.T) {
	// Each class is a letter, and is followed by its bases.
	for classes, want := range map[string]string{
		"ALR LD":      "ALDR",
		"ALR LD RD":   "ALRD",
		"ABC BDE CDF": "ABCDEF",
		"AXY XPQ YQP": "",
		"AB BA":       "",
	} {
		basesOf := func(class byte) []byte {
			for entry := range strings.FieldsSeq(classes) {
				if entry[0] == class {
					return []byte(entry[1:])
				}
			}
			return nil
		}
		got, ok := linearize('A', basesOf, nil)
		if ok != (want != "") || ok && string(got) != want {
			t.Errorf("%s: got %s, %v", classes, got, ok)
		}
	}
}
