package lex

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// In test sources a probe's name is its class: code, note (a comment) or text.
var (
	probe      = regexp.MustCompile(`code|note|text`)
	probeClass = map[string]Class{"code": Code, "note": Comment, "text": String}
)

func checkProbes(t *testing.T, file, src string) {
	t.Helper()
	lexed := Scan(For(file), []byte(src))
	for _, at := range probe.FindAllStringIndex(src, -1) {
		if lexed.At(at[0]).Class != probeClass[src[at[0]:at[1]]] {
			t.Fatalf("%s: wrong class at offset %d of\n%s\nmasked as\n%s", file, at[0], src, lexed.Mask)
		}
	}
}

func TestHardCases(t *testing.T) {
	// "~" stands for a backquote.
	for file, sources := range map[string][]string{
		"a.py": {
			`f"text {code} {{text}} {code!r:>{code}.{code}} text"`,
			`f"{f"{f'{code} text'} text"} text" + code`,
			`f"{code["text"]:#text} {code:'^9} {(lambda x: code)} {code[1:code]} { {1: code} }" + code`,
			`f"\N{text} \{code}" + rf"\N{code}" + Rb'\' text' + t"{code}" + code`,
			"f'''{code # note '\n}''' + code",
			`"""text " "" \""" text""" + '' + code # note's`,
			`code if"{text}"else code`,
			"'text \\\r\n text' + code",
			"'text\ncode",
			"# note\rcode = 'text\rcode",
			"\uFEFFf'{code} text'",
		},
		"a.ts": {
			"~text ${code + ~text ${{a: code}.a}~} \\${text} $text~ + code",
			"~${code /* note } */ + '}text'} // text~ + code",
			"code / code / code; (code) / code / 2; code[0] / code / 2; code++ / code / 2; code! / code / 2",
			"1./code/2; code.in / code / 2; this.#of / code / 2; code.if(1) / code / 2",
			`code = /text'[/"]\/text/g / code / 2; return /text'/, code; x => !/text'/.code`,
			"if (code(1)) /text'/.test(code); while (1) /text\"/.code",
			"{}\n/text'/.test(code)",
			"<code>code; code as Array<code>; /* note' */ code",
			"#!/usr/bin/env note's\ncode",
			"// note\u2028code // note\rcode",
		},
		"a.tsx": {
			`<code code="text's\" code={code} {...code}>text's "text" // text {code /* note */}</code>; code`,
			"<>text's<code.code /* note */ code // note'\n/>text's</>; code",
			"<code /* note */>text's</code>; <code / >; code",
			"code && <a>{code.map(x => <b>text's {~text ${code}~}</b>)}</a> / code / 2",
			"const f = <code,>(x: code) => code; <a>text's</a>; code",
			"const f = <code extends code>(x: code) => code; <a>text</a>",
			"interface I { <code>(x: code): code; f: <code>(x: code) => code }; <a>text</a>",
			"<code<(x: code) => code> code='text'>text's</code>; code",
			"code < code && code > code; code << code; code++ < code; <a>text</a>",
		},
		"a.go": {"~text\r\n\\~ + code + '\"' + code + \"text\\\"\" // note\r\ncode /* note\r\n */ code", "\"text\ncode"},
		"a.rs": {`fn code<'a>(x: &'a code) { ['é','"']; code; r#"text " text"#; '\''; code }`},
		"a.cc": {`code(1'000, code, '"', "text"); // note`},
		"a.rb": {"\uFEFF# note\n  # note\ncode \"#{code}\""},
		"a.md": {"note `note`"},
	} {
		for _, src := range sources {
			t.Run(file, func(t *testing.T) { checkProbes(t, file, strings.ReplaceAll(src, "~", "`")) })
		}
	}
}

func TestArbitraryBytes(t *testing.T) {
	fragments := append(strings.Fields("\" ' ` \"\"\" f\" r# \\ \\N{ ${ { } {{ ( ) [ ] / // /* */ # < > </ /> <a> => : ! . 1 if a é \xff \x00 "+bom), "\n", "\r", " ")
	r := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		var src []byte
		for range r.IntN(24) {
			src = append(src, fragments[r.IntN(len(fragments))]...)
		}
		for _, file := range []string{"a.py", "a.ts", "a.tsx", "a.go", "a.rs", "a.c", "a.rb"} {
			lexed, end := Scan(For(file), src), 0
			for _, span := range lexed.Spans {
				if span.Start < end || span.End <= span.Start || span.End > len(src) {
					t.Fatalf("%s: %q has the spans %v", file, src, lexed.Spans)
				}
				end = span.End
			}
			for start, end := range lexed.Names(0, len(src)) {
				if !bytes.Equal(lexed.Mask[start:end], src[start:end]) || lexed.At(start).Class != Code {
					t.Fatalf("%s: %q has a name at %d", file, src, start)
				}
			}
		}
	}
}

// awkward units, when repeated, make the scanner guess wrong again and again.
var awkward = []string{"=/[", "=<a<", "=<a>{", "=<a>x", "=<a b={", "`${", "("}

// In quadratic time this would take minutes; BenchmarkScan has the figures.
func TestWrongGuessesLeaveCodeAlone(t *testing.T) {
	for _, unit := range awkward {
		src := append(bytes.Repeat([]byte(unit), 200<<10/len(unit)), "\ncode"...)
		if Scan(For("a.tsx"), src).At(len(src)-1).Class != Code {
			t.Errorf("%q hides the code after it", unit)
		}
	}
}

const minified = "function code(a){return a/code/2+/text'/.test(`text${code}`)?<b c='text'>text's</b>:code<a}"

func TestMinifiedLine(t *testing.T) {
	checkProbes(t, "a.js", strings.Repeat(minified, 200<<10/len(minified)))
}

func TestWords(t *testing.T) {
	if got := Words([]byte("f ff f_ éf f1 $f 😀f.f"), "f"); !slices.Equal(got, []int{0, 16, 22, 24}) {
		t.Errorf("got %v", got)
	}
}

func TestNeighbours(t *testing.T) {
	const src = "g(é /* ( */ . x, [')', y], z)"
	s, x := Scan(For("a.ts"), []byte(src)), strings.Index(src, "x")
	dot, at := s.Before(x)
	name, _ := s.Before(at)
	comma, _ := s.After(x + 1)
	if got := name + dot + comma; got != "é.," {
		t.Errorf("tokens: %q", got)
	}
	if open, next := s.Opener(len(src)-1, len(src)), s.Find(x+2, ","); open != 1 || next != strings.LastIndex(src, ",") {
		t.Errorf("opener at %d, next comma at %d", open, next)
	}
}

func BenchmarkScan(b *testing.B) {
	run := func(name, file, unit string) {
		src := bytes.Repeat([]byte(unit), 200<<10/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(src)))
			for b.Loop() {
				Scan(For(file), src)
			}
		})
	}
	for file, g := range grammars {
		run(file, file, g.program(rand.New(rand.NewPCG(1, 1)), 100))
	}
	run("minified", "a.js", minified)
	for _, unit := range awkward {
		run(unit, "a.tsx", unit)
	}
}
