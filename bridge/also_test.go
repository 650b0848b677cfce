package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestSplitPlaces(t *testing.T) {
	for _, c := range []struct{ items, want []string }{
		{[]string{"", " , "}, nil},
		{[]string{"a.py:1", "b.py:2:3"}, []string{"a.py:1", "b.py:2:3"}},
		{[]string{"a.py:1,b.py:2:3 , review, c.py:4,"}, []string{"a.py:1", "b.py:2:3", "review", "c.py:4"}},
		{[]string{"a,b.py:1,preview,c.py:2"}, []string{"a,b.py:1", "preview,c.py:2"}},
		{[]string{"a.py:1", "a.py:1"}, []string{"a.py:1"}},
	} {
		got, err := splitPlaces(c.items)
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, %v", c.items, got, err)
		}
	}
}

func TestLimitsOfAlso(t *testing.T) {
	var places []string
	for line := range MaxAlso + 1 {
		places = append(places, fmt.Sprint("a.py:", line+1))
	}
	if _, err := splitPlaces(places[:MaxAlso]); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	for item, want := range map[string]string{
		strings.Join(places, ","):            "at most 200 places",
		strings.Repeat("a", maxPlaceBytes+1): "at most 1000 bytes",
	} {
		if _, err := splitPlaces([]string{item}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPlacesBecomeRelativeToTheRoot(t *testing.T) {
	root, err := realDir(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(root, fstest.MapFS{"app/a.py": {}}); err != nil {
		t.Fatal(err)
	}
	b := &Bridge{opts: Options{Dir: filepath.Join(root, "app")}}
	got, err := b.relativePlaces(root, []string{"app/a.py:1", "./a.py:2:3", filepath.Join(root, "app", "a.py") + ":4", AlsoReview})
	if want := []string{"app/a.py:1", "app/a.py:2:3", "app/a.py:4", AlsoReview}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
