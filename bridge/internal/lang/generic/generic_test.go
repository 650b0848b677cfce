package generic

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/langtest"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var script = New("script", Lexicon{
	LineComment: "//", BlockComments: true, RegularExpressions: true, FormatPrefixes: "f", ImportMarks: []string{"import "},
	Quotes: append([]Quote{{Mark: "`", Multiline: true, Hole: "${"}}, PlainQuotes...),
}, lang.Traits{BasesInHeader: true, DecoratorMarks: []string{"@"}})

var (
	withLifetimes = New("lifetimes", Lexicon{
		LineComment: "//", Quotes: []Quote{{Mark: `"`, Multiline: true}, {Mark: `'`}}, Lifetimes: true, Keywords: []string{"impl", "for"},
	}, lang.Traits{DecoratorMarks: []string{"#["}})
	withTemplates = New("templates", Lexicon{Quotes: PlainQuotes}, lang.Traits{DecoratorMarks: []string{"template"}})
)

func TestText(t *testing.T) {
	langtest.Run(t, script, langtest.Code, []langtest.Case{
		{Source: "yes1 // no1\n/* no2 */ 'no3\\'' yes2", Want: "yes1 yes2"},
		{Source: "`no1 ${yes1({}) + 'no2'} no3` f'no4 {yes2} {{no5}}'", Want: "yes1 yes2"},
		{Source: "x = /no1'[/]/; yes1 / yes2 / 2", Want: "yes1 yes2"},
		{Source: "<p>don't {yes1}</p>\nyes2", Want: "yes1 yes2"},
	})
	langtest.Run(t, withLifetimes, langtest.Code, []langtest.Case{
		{Source: "fn f<'a>(yes1: &'a T) { ('\"', yes2, r#\"no1 \" no2\"#, \"no3\nno4\", yes3) }", Want: "yes1 yes2 yes3"},
	})
	langtest.Run(t, withTemplates, langtest.Code, []langtest.Case{{Source: "1'000 + yes1 + 2'000", Want: "yes1"}})
	langtest.Run(t, Known()[".rb"], langtest.Code, []langtest.Case{{Source: "# no1\n\"#{yes1}\"", Want: "yes1"}})
}

func TestRoles(t *testing.T) {
	langtest.Run(t, script, langtest.Having(source.Imported), []langtest.Case{{Source: "import {\n a as b,\n}\nc as d", Want: "import a b"}})
	langtest.Run(t, script, langtest.Aliases, []langtest.Case{{Source: "import { a as b }\nC = d.E\nf = g()\nh == i\n", Want: "a>b E>C"}})
	langtest.Run(t, script, langtest.Having(source.Member), []langtest.Case{{Source: "a.b(...c, d->e, f.#g)", Want: "b e g"}})
}

func TestDamage(t *testing.T) {
	langtest.Run(t, script, langtest.Damage, []langtest.Case{
		{Source: "f(')', [{}]) // (", Want: "sound"},
		{Source: "f({)}", Want: "damaged"},
		{Source: "f(", Want: "damaged"},
		{Source: "`open", Want: "damaged"},
		{Source: "/* open", Want: "damaged"},
	})
}

// symbol is a server's entry that runs from one text to the end of another.
func symbol(src, name, kind, from, selected, to string, children ...source.Symbol) source.Symbol {
	span := source.Span{Start: strings.Index(src, from), End: strings.LastIndex(src, to) + len(to)}
	return source.Symbol{Name: name, Kind: kind, Span: span, At: span.Start + strings.Index(src[span.Start:], selected), Children: children}
}

func TestServerOutline(t *testing.T) {
	const (
		class = "import { x }\n@sealed\nexport class A<T extends U> extends m.B<{ c: 1 }> {\n  run() { go(() => { let y }) }\n}"
		rust  = "/// Docs.\n#[inline]\nimpl Shape for Square {\n    fn area() {}\n}"
		cpp   = "template <class T>\nint Square::area() { return 4; }"
	)
	for _, c := range []struct {
		language Language
		src      string
		symbols  []source.Symbol
		want     string
	}{
		{script, class, []source.Symbol{
			symbol(class, "x", "variable", "x }", "x", "{ x"),
			symbol(class, "A", "class", "class A", "A", "}",
				symbol(class, "run", "function", "run", "run", ") }",
					symbol(class, "go() callback", "function", "() =>", "()", "y }", symbol(class, "y", "variable", "y }", "y", "let y")))),
		}, "2-5 class A <B @sealed\n4-4 method A.run\n4-4 variable A.run.y local"},
		{withLifetimes, rust, []source.Symbol{
			symbol(rust, "impl Shape for Square", "object", "///", "Square", "}", symbol(rust, "area", "function", "fn", "area", "{}")),
		}, "2-5 impl Square <Shape @#[inline]\n4-4 method Square.area"},
		// The range that the server gives ends before the name.
		{withLifetimes, "#[inline]\nfn area() {}", []source.Symbol{{Name: "area", Kind: "function", At: 13}}, "1-2 function area @#[inline]"},
		{withTemplates, cpp, []source.Symbol{symbol(cpp, "Square::area", "method", "int", "area", "}")}, "1-2 method Square.area @template <class T>"},
	} {
		src := []byte(c.src)
		if got := langtest.Decls(c.language.ServerOutline(c.language.Parse("", src), src, c.symbols), src); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.src, got, c.want)
		}
	}
}

func TestTextsNeverOverlap(t *testing.T) {
	pieces := []string{"'", "\"", "`", "${", "{", "}", "/", "*", "\\", "\n", "f", "r#", "é", "(", "=", " "}
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		src := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		for _, language := range []Language{script, withLifetimes} {
			end := 0
			for _, text := range language.Parse("", []byte(src)).Texts {
				if text.Start < end || text.End < text.Start || text.End > len(src) {
					t.Fatalf("%q: text %v after %d", src, text, end)
				}
				end = text.End
			}
		}
	})
}
