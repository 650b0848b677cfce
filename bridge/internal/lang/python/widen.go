package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// At "x: int | None = None", pyright 1.1.414 says that x is None. This file finds the
// type that a variable has everywhere else.

var _ lang.Widener = Language{}

// Annotation passes over one that leaves the type to the value, such as a bare Final.
func (Language) Annotation(file *source.File, src []byte, name int) string {
	const longest = 600
	tree, err := grammar.Parse(src)
	if err != nil {
		return ""
	}
	target := tree.Root.Innermost(name)
	if target.IsField("attribute", "attribute") {
		target = target.Parent
	}
	if !target.IsField("left", "assignment") {
		return ""
	}
	annotation := target.Parent.Child("type").Item()
	isBare := annotation.Is("identifier", "attribute") && slices.Contains([]string{"Final", "ClassVar", "TypeAlias"}, lastName(annotation).Text(src))
	switch {
	case annotation == nil || isBare:
		return ""
	case annotation.Is("string"):
		return strings.Join(strings.Fields(annotation.Find("string_content").Text(src)), " ")
	}
	return file.OneLine(src, annotation.Span, longest)
}

// Widen makes a union, with "int" in place of "Literal[1]".
func (Language) Widen(assigned []string) string {
	var union []string
	for _, rest := range assigned {
		for rest = cmp.Or(rest, "Unknown"); rest != ""; {
			part := rest
			if bar := generic.IndexOutside(rest, " | "); bar >= 0 && generic.IndexOutside(rest, " -> ") < 0 {
				part = rest[:bar]
			}
			rest = strings.TrimPrefix(rest[len(part):], " | ")
			if part = withoutLiteral(part); !slices.Contains(union, part) {
				union = append(union, part)
			}
		}
	}
	if i := slices.Index(union, "None"); i >= 0 {
		union = append(slices.Delete(union, i, i+1), "None")
	}
	if slices.Equal(union, []string{"Unknown"}) {
		return ""
	}
	return strings.Join(union, " | ")
}

// withoutLiteral leaves a choice of several literals as it is, since somebody declared that.
func withoutLiteral(t string) string {
	value, isLiteral := strings.CutPrefix(strings.TrimSuffix(t, "]"), "Literal[")
	switch {
	case !isLiteral || value == "" || generic.IndexOutside(value, ",") >= 0:
		return t
	case value == "True" || value == "False":
		return "bool"
	case value[0] == '\'' || value[0] == '"':
		return "str"
	case strings.HasPrefix(value, "b'") || strings.HasPrefix(value, `b"`):
		return "bytes"
	case strings.Contains(value, "."): // a member of an enum
		return value[:strings.LastIndex(value, ".")]
	}
	return "int"
}
