package typescript

import "testing"

func TestTypeInHover(t *testing.T) {
	for code, want := range map[string]string{
		"let set: {\n    a: number;\n}":                     "{ a: number; }",
		"(property) Subset<T>.set?: string | undefined":     "string | undefined",
		"(property) (Anonymous class)<T>.set: number":       "number",
		"(method) Map<K, V>.set<U>(k: K): U (+2 overloads)": "<U>(k: K) => U",
		"(method) A.set(): 1\n(method) A.set(a: 2): 2":      "(() => 1) & ((a: 2) => 2)",
		"(alias) const set: (a: 1) => void\nimport set":     "(a: 1) => void",
		"(enum member) Op.set = 0":                          "Op.set",
		"type set = { a: 1 }":                               "",
		"any":                                               "any",
	} {
		if got := New().TypeInHover("```typescript\n"+code+"\n```\n", "set"); got != want {
			t.Errorf("%s: got %q, want %q", code, got, want)
		}
	}
}

func TestNameProbeTakesNoPathOrCode(t *testing.T) {
	for _, written := range []string{"../secret.a", "/etc/a.b", "a/../../b.c", "file:///a.b", "a\";b.c", "a.b()"} {
		if probe := New().NameProbe("a.ts", nil, written); len(probe.Names) > 0 {
			t.Errorf("%q became %q", written, probe.Src)
		}
	}
}
