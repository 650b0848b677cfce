package source

import (
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	if got := Words([]byte("f ff f_ éf f1 $f 😀f.f"), "f"); !slices.Equal(got, []int{0, 16, 22, 24}) {
		t.Errorf("got %v", got)
	}
}

func TestIndentedEnd(t *testing.T) {
	// Each declaration starts on the first line, and should end at "‸".
	for marked, wantSure := range map[string]bool{
		"def f(\n    a,\n):\n    x\n\n    y‸\n\ndef g():": true,
		"func f() {\n\tif x {\n}‸\n\tstray()\n":           true,
		"  f()\n  {\n    x\n  }‸\r\n}":                    true,
		"  f() {\n    x‸\n}":                              true,
		"func f() {\n\tx‸\n>>>>>>> theirs\n}":             true,
		"x = 1‸":                                          true,
		"x = 1\n y = 2‸":                                  false,
		"  def f():\n      x\n   def g(): ...‸":           false,
		"\tf() {\n\t\tx\n    g() {}‸":                     false,
	} {
		src := []byte(strings.Replace(marked, "‸", "", 1))
		if got, sure := new(File).IndentedEnd(src, 2); got != strings.Index(marked, "‸") || sure != wantSure {
			t.Errorf("%q: got %q, sure %v", marked, src[:got], sure)
		}
	}
}

func TestCorrectedOutline(t *testing.T) {
	// The parser has lost the class to an error, and takes its second method for a function.
	stray := &Decl{Name: "second", Kind: Function, Callable: true, At: 54, Span: Span{50, 70}}
	file := &File{Parsed: true, Outline: Outline{stray}, Errors: []Span{{0, 40}}}
	class := &Decl{Name: "A", Kind: Class, At: 6, Span: Span{0, 70}}
	method := func(name string, start int) *Decl {
		return &Decl{Name: name, Kind: Method, Callable: true, Owner: "A", Parent: class, At: start + 4, Span: Span{start, start + 20}}
	}
	corrected := file.CorrectedOutline(Outline{class, method("first", 10), method("second", 50)})
	var got []string
	for _, d := range corrected.Members(corrected[0]) {
		got = append(got, string(d.Kind)+" "+d.Qualified())
	}
	if want := []string{"method A.first", "method A.second"}; !slices.Equal(got, want) || len(corrected) != 3 {
		t.Errorf("got %q among %d", got, len(corrected))
	}
	if stray.Owner != "" {
		t.Error("the file's own outline was changed")
	}
}
