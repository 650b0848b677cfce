package format

import (
	"fmt"
	"strings"
	"testing"
)

func largeReview() *Answer {
	hits := func(folder string, verdict Verdict) (found []Hit) {
		for i := range 40 {
			found = append(found, Hit{Path: fmt.Sprintf("%s/%d.py", folder, i), Line: 1, Column: 1, Verdict: verdict, Age: AgeNew, Text: "f()", Note: "wrong"})
		}
		return found
	}
	c := &Changes{Files: []FileChange{{Path: "a.py", Change: Changed}}, NewErrors: hits("error", Error), Leftovers: hits("left", Mention), Unused: hits("unused", Declaration)}
	for i := range 20 {
		c.Symbols = append(c.Symbols, SymbolChange{
			Symbol: Symbol{Name: fmt.Sprint("f", i), Path: "a.py"}, Change: Changed, SignatureChanged: true, Users: hits(fmt.Sprint("user", i), Reference),
		})
	}
	c.Tests = Tests{Total: 2, Sure: true, Chosen: []TestCase{{Path: "t.py"}}, Commands: []string{"run t.py", "run '\x1b[2J'", strings.Repeat("long ", 1000)}}
	return &Answer{Op: ReviewChanges, Subject: "HEAD", Complete: true, Checked: 1, Changes: c}
}

func TestReviewIsPagedWithoutLoss(t *testing.T) {
	a := largeReview()
	var pages []string
	for offset, hasMore := 0, true; hasMore; {
		page := Text(a, Options{Offset: offset})
		if len(page) > DefaultMaxBytes {
			t.Errorf("the page at %d has %d bytes", offset, len(page))
		}
		pages = append(pages, page)
		var rest string
		_, rest, hasMore = strings.Cut(page, "repeat with offset=")
		if _, err := fmt.Sscan(rest, &offset); hasMore && err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{"error/0.py", "left/0.py", "user0/0.py", "\nrun t.py\n"} {
		if !strings.Contains(pages[0], want) {
			t.Errorf("the first page lacks %q", want)
		}
	}
	whole := strings.Join(pages, "")
	for _, h := range a.Changes.places() {
		if n := strings.Count(whole, h.Path+":"); n != 1 {
			t.Errorf("%s is shown %d times", h.Path, n)
		}
	}
	if strings.Count(whole, "# this command cannot be shown") != 2 || strings.Contains(whole, "long long") || strings.Contains(whole, "\x1b") {
		t.Error("a command was cut, or holds a terminal code")
	}
}
