package lex

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// grammar gives the expansions of each capital letter; "S" is a statement. The
// first expansion of each ends the recursion. "~" stands for a backquote.
type grammar map[rune][]string

func (g grammar) with(more grammar) grammar {
	merged := maps.Clone(g)
	for symbol, rules := range more {
		merged[symbol] = slices.Concat(g[symbol], rules)
	}
	return merged
}

func (g grammar) program(r *rand.Rand, statements int) string {
	var out strings.Builder
	var expand func(rule string, depth int)
	expand = func(rule string, depth int) {
		for _, c := range rule {
			switch rules := g[c]; {
			case rules == nil:
				out.WriteRune(c)
			case depth > 4:
				expand(rules[0], depth+1)
			default:
				expand(rules[r.IntN(len(rules))], depth+1)
			}
		}
	}
	expand(strings.Repeat("S\n", statements), 0)
	src := strings.ReplaceAll(out.String(), "~", "`")
	if r.IntN(3) == 0 {
		return strings.ReplaceAll(src, "\n", "\r\n")
	}
	return src
}

var (
	python = grammar{
		'S': {"code = E", "code(E)  # note ' N", "if E: code = E"},
		'E': {"code", "E + E", "code(E, E)", "code[E]", `"T'"`, `'T"'`, "\"\"\"T\n' T\"\"\"", `r'T'`, `f"T {code} {{text}} {code.code!r} T"`},
		'T': {"text", "T T", `\\`, "# text", "é"},
		'N': {"note", `" N`, "''' N"},
	}
	script = grammar{
		'S': {"code = E;", "code(E); // note ' N", "if (E) { S\n}", "/* N\n N */ S"},
		'E': {"code", "E + E", "code(E, E)", "code / code / 2", "code[E] / code", `"T'"`, `'T"'`, "~T\n${code} ' T~", `code(/text'[/"]/)`},
		'T': {"text", "T T", `\\`, "// text", "/* text", "é"},
		'N': {"note", `" N`, "~ N"},
	}
	golang = grammar{
		'S': script['S'], 'T': script['T'], 'N': script['N'],
		'E': {"code", "E + E", "code(E, E)", "code / E", `"T'"`, `'"'`, `'\''`, "~T\n\" T\\~"},
	}

	// plain is what chroma lexes correctly; grammars adds what it does not.
	plain    = map[string]grammar{"a.py": python, "a.ts": script, "a.go": golang, "a.jsx": script.with(grammar{'E': {`(<code code="text" code={code} />)`}})}
	grammars = map[string]grammar{
		"a.go": golang,
		"a.py": python.with(grammar{'E': {`f"T{E}T"`, `f'{E:>{E}text}'`, "f'''{E # N\n}'''", "(lambda: E)", "( {E: E})"}}),
		"a.ts": script.with(nested),
		"a.tsx": script.with(nested).with(grammar{
			'E': {"(J)", "(code ? J : J)", "(<code,>(x: code) => E)", "code < code"},
			'J': {"<code />", "<code A A>C</code>", "<>C C</>", "<code<code> A/>"},
			'A': {"code", `code="T'"`, "code={E}", "{...E}", "/* N */"},
			'C': {"text", "text's T", "{E}", "J", "C\nC", "{/* N */}"},
		}),
	}
	nested = grammar{
		'S': {"if (E) /text'/.code(E);", "let code: <code>(x: code) => code;"},
		'E': {"~T${E}T~", "/text\"\\//g", "({code: E})", "(E)! / code", "(() => { S\nreturn E })"},
	}
)

func TestGeneratedPrograms(t *testing.T) {
	for file, g := range grammars {
		r := rand.New(rand.NewPCG(1, 1))
		for range 200 {
			checkProbes(t, file, g.program(r, 4))
		}
	}
}

func TestAgreesWithChroma(t *testing.T) {
	for file, g := range plain {
		r := rand.New(rand.NewPCG(2, 2))
		lexer := lexers.Get(map[string]string{"a.py": "python", "a.ts": "typescript", "a.go": "go", "a.jsx": "react"}[file])
		for range 12 {
			src := g.program(r, 4)
			// Without options, chroma turns CRLF into LF and so shifts the offsets.
			tokens, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, src)
			if err != nil {
				t.Fatal(err)
			}
			lexed, at := Scan(For(file), []byte(src)), 0
			for _, token := range tokens {
				want := Code
				if token.Type.InCategory(chroma.Comment) {
					want = Comment
				} else if token.Type.InSubCategory(chroma.LiteralString) {
					want = String
				}
				for _, found := range probe.FindAllStringIndex(token.Value, -1) {
					if lexed.At(at+found[0]).Class != want {
						t.Fatalf("%s: chroma has %v at offset %d of\n%s\nmasked as\n%s", file, token.Type, at+found[0], src, lexed.Mask)
					}
				}
				at += len(token.Value)
			}
			if at < len(src) {
				t.Fatalf("%s: chroma stopped at offset %d of\n%s", file, at, src)
			}
		}
	}
}
