package python

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var (
	_ lang.Typed  = Language{}
	_ lang.Prober = Language{}
)

// TypeInHover reads pyright's "(variable) x: int" and "(method) def f() -> int". ty gives the type alone.
func (Language) TypeInHover(hover, _ string) string {
	var overloads []string
	for _, entry := range generic.HoverEntries(hover) {
		if found := typeInEntry(entry); found != "" {
			overloads = append(overloads, found)
		}
	}
	if len(overloads) > 1 {
		return "Overload[" + strings.Join(overloads, ", ") + "]"
	}
	return strings.Join(overloads, "")
}

func typeInEntry(entry string) string {
	label, code := generic.CutHoverLabel(strings.TrimSuffix(entry, ": ..."))
	isFunction := strings.HasPrefix(code, "def ") || strings.HasPrefix(code, "async def ")
	switch colon := generic.IndexOutside(code, ": "); {
	case label == "module" || label == "class" || strings.HasPrefix(code, "class "):
		return ""
	case isFunction:
		code = code[max(strings.IndexAny(code, "(["), 0):]
	case label == "type":
		_, value, _ := strings.Cut(code, " = ")
		code = "type[" + value + "]"
	case colon >= 0:
		code = code[colon+len(": "):]
	}
	// Where a property is declared, its type is that of the getter.
	if arrow := generic.IndexOutside(code, " -> "); label == "property" && strings.HasPrefix(code, "(self") && arrow >= 0 {
		code = code[arrow+len(" -> "):]
	}
	if code == "Unknown" || code == "Unbound" {
		return ""
	}
	return code
}

// IsValue includes properties.
func (Language) IsValue(d *source.Decl) bool {
	isProperty := hasDecorator(d, func(name string) bool { return strings.HasSuffix(name, "property") })
	return isProperty || d.Is(source.Variable, source.Constant, source.Field, source.Property)
}

// StatesType looks for an annotation.
func (Language) StatesType(file *source.File, src []byte, d *source.Decl) bool {
	if d.Is(source.Method) {
		return strings.Contains(file.Signature(src, d), "->")
	}
	after := src[file.NextCode(src, d.At+len(d.Name)):]
	return len(after) > 1 && after[0] == ':' && after[1] != '='
}

var (
	expressions = strings.Fields(`call subscript await binary_operator boolean_operator comparison_operator unary_operator
		not_operator conditional_expression parenthesized_expression list tuple set dictionary list_comprehension
		set_comprehension dictionary_comprehension generator_expression lambda string integer float true false none`)
	// expressionParts hold the brackets and quotes of an expression around them.
	expressionParts = strings.Fields("argument_list slice pair string_start string_content string_end escape_sequence")
)

// ExpressionAt implements [lang.Typed].
func (Language) ExpressionAt(_ string, src []byte, offset int) (source.Span, bool) {
	tree, err := grammar.Parse(src)
	if err != nil {
		return source.Span{}, false
	}
	n := tree.Root.Innermost(offset)
	for n != nil && (!n.Named || n.Is(expressionParts...)) {
		n = n.Parent
	}
	if n.IsField("arguments", "call") { // The brackets of f(x for x in y) are the call's.
		n = n.Parent
	}
	if !n.Is(expressions...) {
		return source.Span{}, false
	}
	return n.Span, true
}

// ExpressionProbe assigns the expression where it stands, so that narrowing still applies.
func (Language) ExpressionProbe(src []byte, e source.Span) lang.Probe {
	text := fmt.Sprintf("%s(%s := (%s))%s", src[:e.Start], lang.ProbeName, src[e.Start:e.End], src[e.End:])
	return lang.Probe{Src: []byte(text), Names: []int{e.Start + len("(")}}
}

// NameProbe reads "a.b.c" as the file would, and then with a and a.b for modules.
func (l Language) NameProbe(_ string, src []byte, written string) lang.Probe {
	parts := strings.Split(written, ".")
	if slices.ContainsFunc(parts, func(part string) bool { return !generic.IsName(part) || l.IsKeyword(part) }) {
		return lang.Probe{}
	}
	p := lang.Probe{Src: slices.Clone(src)}
	use := func(code string) {
		p.Src = fmt.Appendf(p.Src, "\n\n%s\n", code)
		p.Names = append(p.Names, len(p.Src)-len(parts[len(parts)-1])-len("\n"))
	}
	use(written)
	for i := 1; i < len(parts); i++ {
		module := fmt.Sprint(lang.ProbeName, i)
		use(fmt.Sprintf("import %s as %s\n%s.%s", strings.Join(parts[:i], "."), module, module, strings.Join(parts[i:], ".")))
	}
	use("import " + written)
	return p
}

// Manifests implements [lang.Prober].
func (Language) Manifests() []string {
	return []string{"pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile"}
}

// markerBases say what kind of class it is, and give it no members worth listing.
// Other modules have ordinary classes of these names, such as asyncio.Protocol.
var markerBases = []string{"object", "Generic", "Protocol", "TypedDict", "ABC"}

// Shape implements [lang.Typed].
func (Language) Shape(_ string, src []byte, d *source.Decl) lang.Shape {
	text := src[d.Head:d.End]
	if d.HeaderEnd > 0 {
		text = slices.Concat(src[d.Head:d.HeaderEnd], []byte(": pass"))
	}
	tree, err := grammar.Parse(text)
	if err != nil || len(tree.Errors) > 0 {
		return lang.Shape{Computed: []source.Span{{Start: d.At, End: d.Head + len(text)}}}
	}
	var shape lang.Shape
	var add func(base *node, relation lang.Relation)
	add = func(base *node, relation lang.Relation) {
		switch name := lastName(base); {
		case base.Is("keyword_argument", "dictionary_splat"):
		case base.Is("call") && lastName(base.First).Text(text) == "with_metaclass":
			for i, argument := range base.Child("arguments").Items() {
				if i > 0 {
					add(argument, relation)
				}
			}
		case slices.Contains(markerBases, name.Text(text)):
			shape.Bases = append(shape.Bases, lang.Base{At: d.Head + name.Start, Relation: relation, MarkerIn: plainModules})
		case name != nil:
			shape.Bases = append(shape.Bases, lang.Base{At: d.Head + name.Start, Relation: relation})
		default:
			shape.Computed = append(shape.Computed, source.Span{Start: d.Head + base.Start, End: d.Head + base.End})
		}
	}
	statement := tree.Root.Item()
	if statement.Is("type_alias_statement") {
		add(statement.Child("right"), lang.Equals)
	}
	for _, base := range statement.Child("superclasses").Items() {
		add(base, lang.Inherits)
	}
	return shape
}

// IsPrivate is true only of the names that Python mangles.
func (Language) IsPrivate(_ []byte, d *source.Decl) bool {
	return strings.HasPrefix(d.Name, "__") && !isDunder(d.Name)
}
