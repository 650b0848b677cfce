package java

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// An overload is written as the compiler erases it: "(List,int[],?T)". A question mark
// begins a type variable, which an heir may replace by any class.
const (
	noParameters = "()"
	variableMark = "?"
)

func (r *reader) overloadOf(method *node) string {
	if method.Is("compact_constructor_declaration") {
		method = method.Parent.Parent
	}
	var types []string
	for _, parameter := range method.Child("parameters").Items() {
		switch parameter.Kind {
		case "formal_parameter":
			types = append(types, r.erased(parameter.Child("type"))+r.brackets(parameter))
		case "spread_parameter":
			items := parameter.Items()
			types = append(types, r.erased(items[max(len(items)-2, 0)])+"[]")
		}
	}
	return "(" + strings.Join(types, ",") + ")"
}

func (r *reader) erased(typ *node) string {
	if typ.Is("array_type") {
		return r.erased(typ.Child("element")) + r.brackets(typ)
	}
	name := cmp.Or(lastName(typ), typ).Text(r.src)
	if r.isTypeVariable(name, typ) {
		return variableMark + name
	}
	return name
}

func (r *reader) brackets(n *node) string {
	return strings.Repeat("[]", strings.Count(n.Child("dimensions").Text(r.src), "["))
}

func (r *reader) isTypeVariable(name string, use *node) bool {
	for scope := use; scope != nil; scope = scope.Parent {
		for _, parameter := range scope.Child("type_parameters").Items() {
			if parameter.Find("type_identifier").Text(r.src) == name {
				return true
			}
		}
	}
	return false
}

var primitives = strings.Fields("boolean byte char double float int long short")

// CompareOverloads implements [lang.Overloader].
func (Language) CompareOverloads(d, other *source.Decl) lang.Likeness {
	ours, theirs := parameterTypes(d), parameterTypes(other)
	mayBeOne := func(own, their string) bool {
		element := strings.TrimRight(own, "[]")
		isPrimitive := slices.Contains(primitives, element) && dimensions(own) == dimensions(their)
		return own == their || strings.HasPrefix(their, variableMark) && dimensions(own) >= dimensions(their) && !isPrimitive
	}
	if slices.EqualFunc(ours, theirs, mayBeOne) {
		return lang.MaybeAlike
	}
	return lang.Unlike
}

func parameterTypes(d *source.Decl) []string {
	return strings.FieldsFunc(d.Overload, func(r rune) bool { return r == '(' || r == ',' || r == ')' })
}

func dimensions(typ string) int { return strings.Count(typ, "[") }
