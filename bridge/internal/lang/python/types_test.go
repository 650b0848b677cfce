package python

import "testing"

func TestTypeInHover(t *testing.T) {
	for code, want := range map[string]string{
		"(variable) table: dict[str, list[int]]":                         "dict[str, list[int]]",
		"(parameter) raw: Unknown":                                       "",
		"(property) size: (self: Self@A) -> int":                         "int",
		"(method) def run(\n    a: int,\n    b: str\n) -> None":          "(a: int, b: str) -> None",
		"(variable)\ndef f(a: int) -> int: ...\n\ndef f() -> str: ...\n": "Overload[(a: int) -> int, () -> str]",
		"(type) Alias = Store":                                           "type[Store]",
		"(module) os":                                                    "",
		"list[int]":                                                      "list[int]",
	} {
		if got := New().TypeInHover("```python\n"+code+"\n```", "x"); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestWiden(t *testing.T) {
	for want, assigned := range map[string][]string{
		"bool":              {"Literal[False]", "Literal[True]"},
		"Store | None":      {"None", "Store | None"},
		"Unknown | None":    {"None", ""},
		"":                  {"", ""},
		"str | Color":       {"Literal['a, b | c']", "Literal[Color.RED]"},
		"Literal['a', 'b']": {"Literal['a', 'b']"},
		"() -> int | None":  {"() -> int | None"},
	} {
		if got := New().Widen(assigned); got != want {
			t.Errorf("%q: got %q, want %q", assigned, got, want)
		}
	}
}

func TestNameProbeTakesOnlyNames(t *testing.T) {
	for _, written := range []string{"a.b\nimport c", "a..b", "a/b.c", "class.a", "1a.b", ""} {
		if probe := New().NameProbe("a.py", nil, written); len(probe.Names) > 0 {
			t.Errorf("%q became %q", written, probe.Src)
		}
	}
}
