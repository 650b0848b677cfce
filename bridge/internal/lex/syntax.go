package lex

import (
	"path"
	"strings"
)

// Syntax is the table that drives the scanner for one language.
type Syntax struct {
	// Language is in lower case. JavaScript counts as "typescript", C++ as "c".
	Language string

	lineComment  string
	blockComment bool    // /* */
	quotes       []quote // longest first
	prefixes     bool    // Python's r, b, f and t before a quote
	regex, jsx   bool
	digitQuotes  bool // C: 1'000 is one number
	lifetimes    bool // Rust: 'a opens no literal, and r#"…"# is raw
}

type quote struct {
	mark      string
	multiline bool
	// hole opens code that runs to the matching "}".
	hole string
	// namedEscapes means that \N{…} is a character, not a hole.
	namedEscapes bool
}

var (
	plainQuotes  = []quote{{mark: `"`}, {mark: `'`}}
	scriptQuotes = append([]quote{{mark: "`", multiline: true, hole: "${"}}, plainQuotes...)

	goSyntax = &Syntax{Language: "go"}
	byEnding = endings()
)

func endings() map[string]*Syntax {
	table := map[string]*Syntax{".go": goSyntax}
	add := func(s Syntax, endings string) {
		for _, ending := range strings.Fields(endings) {
			table["."+ending] = &s
		}
	}
	slashes := func(language string) Syntax {
		return Syntax{Language: language, lineComment: "//", blockComment: true, quotes: plainQuotes}
	}
	add(Syntax{
		Language: "python", lineComment: "#", prefixes: true,
		quotes: append([]quote{{mark: `"""`, multiline: true}, {mark: `'''`, multiline: true}}, plainQuotes...),
	}, "py pyi")
	script := slashes("typescript")
	script.quotes, script.regex = scriptQuotes, true
	add(script, "ts mts cts")
	script.jsx = true
	add(script, "tsx js jsx mjs cjs")
	rust := slashes("rust")
	rust.quotes, rust.lifetimes = []quote{{mark: `"`, multiline: true}, {mark: `'`}}, true
	add(rust, "rs")
	c := slashes("c")
	c.digitQuotes = true
	add(c, "c h cc cpp cxx hh hpp hxx")

	// For the rest only whole comments are told apart, since their strings may hold code.
	for marker, languages := range map[string][]string{
		"//": {
			"java java", "kotlin kt kts", "scala scala", "groovy groovy", "c# cs", "f# fs", "swift swift", "dart dart",
			"php php", "zig zig", "objective-c m mm", "solidity sol", "cuda cu", "vue vue", "svelte svelte", "astro astro",
		},
		"#":  {"ruby rb", "perl pl pm", "elixir ex exs", "julia jl", "r r R", "nim nim", "cython pyx pxd"},
		"--": {"lua lua", "haskell hs", "elm elm"},
		"%":  {"erlang erl"},
		";":  {"clojure clj cljs cljc"},
		"":   {"ocaml ml mli"},
	} {
		for _, entry := range languages {
			language, endings, _ := strings.Cut(entry, " ")
			add(Syntax{Language: language, lineComment: marker}, endings)
		}
	}
	return table
}

// For returns the syntax of a file, or nil if it is not source code.
func For(file string) *Syntax { return byEnding[path.Ext(file)] }

// Opaque returns a syntax in which everything is code, for a language that
// lspbridge knows only by its server.
func Opaque(language string) *Syntax { return &Syntax{Language: language} }
