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
	for _, marked := range []string{
		"def f(\n    a,\n):\n    x\n\n    y‸\n\ndef g():",
		"func f() {\n\tif x {\n}‸\n\tstray()\n",
		"  f()\n  {\n    x\n  }‸\r\n}",
		"  f() {\n    x‸\n}",
		"func f() {\n\tx‸\n>>>>>>> theirs\n}",
		"x = 1‸",
	} {
		src := []byte(strings.Replace(marked, "‸", "", 1))
		if got := IndentedEnd(src, 2); got != strings.Index(marked, "‸") {
			t.Errorf("%q: got %q", marked, src[:got])
		}
	}
}

func TestMend(t *testing.T) {
	// The parser has lost the class to an error, and takes its second method for a function.
	stray := &Decl{Name: "second", Kind: Function, Callable: true, At: 54, Span: Span{50, 70}}
	file := &File{Parsed: true, Outline: Outline{stray}, Errors: []Span{{0, 40}}}
	class := &Decl{Name: "A", Kind: Class, At: 6, Span: Span{0, 70}}
	method := func(name string, start int) *Decl {
		return &Decl{Name: name, Kind: Method, Callable: true, Owner: "A", Parent: class, At: start + 4, Span: Span{start, start + 20}}
	}
	mended := file.Mend(Outline{class, method("first", 10), method("second", 50)})
	var got []string
	for _, d := range mended.Members(mended[0]) {
		got = append(got, string(d.Kind)+" "+d.Qualified())
	}
	if want := []string{"method A.first", "method A.second"}; !slices.Equal(got, want) || len(mended) != 3 {
		t.Errorf("got %q among %d", got, len(mended))
	}
	if stray.Owner != "" {
		t.Error("the file's own outline was changed")
	}
}
