package edit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

func TestDescribe(t *testing.T) {
	var manyBefore, manyAfter strings.Builder
	var manyLines []int
	for i := range 400 {
		fmt.Fprintf(&manyBefore, "old(%d)\nsame(%d)\n", i, i)
		fmt.Fprintf(&manyAfter, "new(%d)\nsame(%d)\n", i, i)
		manyLines = append(manyLines, 2*i+1)
	}
	for _, c := range []struct {
		name, before, after string
		lines               []int
		removed, added      int
	}{
		{"no change", "a\n", "a\n", nil, 0, 0},
		{"neighbouring lines", "a\nb\nc\n", "a\nB\nC\n", []int{2, 3}, 2, 2},
		{"an insertion shifts later lines", "a\nb\nc\n", "x\ny\na\nb\nC\n", []int{1, 5}, 1, 3},
		{"a removal", "a\nb\nc\nd\n", "a\nd\n", []int{2}, 2, 0},
		{"an empty file", "", "a\nb\n", []int{1}, 0, 2},
		{"CRLF and no last newline", "a\r\nb", "a\r\nB", []int{2}, 1, 1},
		{"hundreds of changes", manyBefore.String(), manyAfter.String(), manyLines, 400, 400},
	} {
		got := Describe(workspace.Rewrite{Old: []byte(c.before), New: []byte(c.after)})
		if !slices.Equal(got.Lines, c.lines) || got.Removed != c.removed || got.Added != c.added {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}
