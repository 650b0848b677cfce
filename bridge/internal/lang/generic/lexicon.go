package generic

import (
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
)

// Lexicon describes the tokens of a language. With the zero value, all of a file is code.
type Lexicon struct {
	LineComment string
	// BlockComments are /* these */.
	BlockComments bool
	// Blocks are the openers and closers of other stretches that hold no code.
	Blocks [][2]string
	// Quotes has the longest first. With none, only a comment that fills its line
	// is recognised, since its mark might stand in a string.
	Quotes []Quote
	// FormatPrefixes are the letters before a quote that make {this} code.
	FormatPrefixes string
	// RegularExpressions are /these/.
	RegularExpressions bool
	// Lifetimes means that 'a opens no string, and that r#"this"# is one.
	Lifetimes bool

	// Elements are tags such as <This />.
	Elements bool

	Keywords []string
	// Modifiers are the words before a declaration that a server may leave out of its range.
	Modifiers []string
	// FunctionMarks are what a function literal has outside its brackets.
	FunctionMarks []string
	// ImportMarks are what a line with an import begins with.
	ImportMarks []string
	// Indented means that a colon and indentation make a body, in place of braces.
	Indented bool
	// AbstractEnd is what a method with no implementation ends in.
	AbstractEnd string
}

// Quote is one way to write a string.
type Quote struct {
	Mark      string
	Multiline bool
	// Hole opens code that runs to the matching "}".
	Hole string
}

// PlainQuotes are the two that most languages have.
var PlainQuotes = []Quote{{Mark: `"`}, {Mark: `'`}}

// Known returns the languages that have no package of their own, by file ending.
func Known() map[string]Language {
	known := map[string]Language{}
	add := func(language Language, endings string) {
		for ending := range strings.FieldsSeq(endings) {
			known["."+ending] = language
		}
	}

	for _, name := range []string{"vue", "svelte", "astro"} {
		add(New(name, Lexicon{LineComment: "//", Blocks: [][2]string{{"<style", "</style>"}, {"<!--", "-->"}}}, lang.Traits{}), name)
	}

	// Each entry is a language and its endings, under the mark of its comments.
	for mark, entries := range map[string][]string{
		"//": {
			"kotlin kt kts", "scala scala", "groovy groovy", "c# cs", "f# fs", "swift swift", "dart dart",
			"php php", "zig zig", "objective-c m mm", "solidity sol", "cuda cu",
		},
		"#":  {"ruby rb", "perl pl pm", "elixir ex exs", "julia jl", "r r R", "nim nim", "cython pyx pxd"},
		"--": {"lua lua", "haskell hs", "elm elm"},
		"%":  {"erlang erl"},
		";":  {"clojure clj cljs cljc"},
		"":   {"ocaml ml mli"},
	} {
		for _, entry := range entries {
			name, endings, _ := strings.Cut(entry, " ")
			add(New(name, Lexicon{LineComment: mark}, lang.Traits{}), endings)
		}
	}
	return known
}
