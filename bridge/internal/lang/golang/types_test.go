package golang

import "testing"

func TestTypeInHover(t *testing.T) {
	for code, want := range map[string]string{
		"var f *os.File":                                "*os.File",
		"const Max untyped int = 10":                    "untyped int",
		"field ID int `json:\"id\"` // size=8":          "int",
		"field In <-chan struct{X int `a:\"b\"`} // 8":  "<-chan struct{X int `a:\"b\"`}",
		"func (b Base) Hello() string // through *Base": "func() string",
		"func os.Open(name string) (*os.File, error)":   "func(name string) (*os.File, error)",
		"var bad invalid type":                          "",
		"type T int":                                    "",
	} {
		if got := New().TypeInHover("```go\n"+code+"\n```\n\n---\n\nSome `prose`.", "x"); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
	for prose, want := range map[string]string{
		"(\\*os.File, error)\n": "(*os.File, error)", "func() error\n": "func() error", "\\[]int\n": "[]int", "": "",
		"16, U+0010, control\n": "", "-2\n": "", "\\\"a\\\"\n": "",
	} {
		if got := New().TypeInHover(prose, ""); got != want {
			t.Errorf("%s: got %q, want %q", prose, got, want)
		}
	}
}
