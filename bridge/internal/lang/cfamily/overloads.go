package cfamily

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// An overload is written as "(char const *;string &) const": the types of the parameters
// with no names, defaults or namespaces, and then what follows them.
const (
	// anyParameters is for C, where a name has one function.
	anyParameters = "(?)"
	typeOverload  = "type"
)

func (r *reader) overloadOf(function *node) string {
	if r.isC {
		return anyParameters
	}
	var types []string
	for _, parameter := range function.Child("parameters").Items() {
		if typ := r.typeOf(parameter); typ != "void" {
			types = append(types, typ)
		}
	}
	overload := "(" + strings.Join(types, ";") + ")"
	for _, item := range function.Items() {
		if item.Is("type_qualifier", "ref_qualifier") {
			overload += " " + item.Text(r.src)
		}
	}
	return overload
}

func (r *reader) typeOf(parameter *node) string {
	span := parameter.Span
	if equals := parameter.Find("="); equals != nil {
		span.End = equals.Start
	}
	name, _ := declaredName(parameter.Child("declarator"))
	list := r.code.in(span)
	var words []string
	isConstant, isIndirect := false, false
	for i, t := range list {
		isName := lastName(name) != nil && t.Start == name.Start
		switch {
		case isName, t.is("::", "struct", "class", "enum", "typename"), list.at(i + 1).is("::"):
		case t.is("const"):
			isConstant = isConstant || !isIndirect
		case t.is("["):
			return strings.Join(append(withConst(words, isConstant && !isIndirect), "*"), " ")
		case t.is("*", "&") && !isIndirect:
			isIndirect, words = true, append(withConst(words, isConstant), t.text)
		default:
			words = append(words, t.text)
		}
	}
	return strings.Join(words, " ")
}

func withConst(words []string, isConstant bool) []string {
	if isConstant {
		return append(words, "const")
	}
	return words
}

// CompareOverloads implements [lang.Overloader]. Any name may be an alias of another type.
func (Language) CompareOverloads(d, other *source.Decl) lang.Likeness {
	if d.Is(source.Macro, source.Destructor) || other.Is(source.Macro, source.Destructor) {
		return lang.Unlike
	}
	if d.Overload == anyParameters || other.Overload == anyParameters {
		return lang.Alike
	}
	ours, ourEnd := splitOverload(d.Overload)
	theirs, theirEnd := splitOverload(other.Overload)
	mayBeOne := func(own, their string) bool { return own == their || namesIn(own) != namesIn(their) }
	if ourEnd == theirEnd && slices.EqualFunc(ours, theirs, mayBeOne) {
		return lang.MaybeAlike
	}
	return lang.Unlike
}

func splitOverload(overload string) (types []string, end string) {
	closer := max(strings.LastIndexByte(overload, ')'), 0)
	return strings.FieldsFunc(strings.TrimPrefix(overload[:closer], "("), func(r rune) bool { return r == ';' }), overload[closer:]
}

// namesIn leaves out the keywords and marks of a type.
func namesIn(typ string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(typ), func(word string) bool {
		return !source.IsNameByte(word[0]) || slices.Contains(cKeywords, word)
	}), " ")
}
