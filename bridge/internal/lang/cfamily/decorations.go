package cfamily

import (
	"slices"
	"strings"
)

// This file finds the macros that decorate a declaration, such as API in "API int f(void)".
// It goes by the custom of writing macros in capitals, or with underscores in front.

var specifiers = append(strings.Fields(`class constexpr enum explicit extern friend inline namespace static struct template typedef typename
	operator union using virtual`), builtinTypes...)

func isKeyword(t token) bool {
	return slices.Contains(cKeywords, t.text) || slices.Contains(cppKeywords, t.text)
}

func isPlainName(t token) bool { return t.isName && !isKeyword(t) }

func looksLikeMacro(name string) bool {
	isReserved := strings.HasPrefix(name, "__") || len(name) > 2 && name[0] == '_' && name[1] >= 'A' && name[1] <= 'Z'
	return isReserved && name != "_Bool" || isAllCapitals(name) || slices.ContainsFunc(strings.Split(name, "_"), isAllCapitals)
}

func isAllCapitals(word string) bool {
	return len(word) > 2 && strings.ToUpper(word) == word && strings.ToLower(word) != word
}

// withoutDecorations returns the other tokens. A macro that stands for a type, as in
// "PUBLIC(char *) f(void)", loses only its arguments. With statements set, each macro that
// is a whole statement goes too, since its arguments need not be expressions.
func withoutDecorations(code tokens, statements bool) tokens {
	kept := make(tokens, 0, len(code))
	classes := map[string]bool{}
	for i := 0; i < len(code); i++ {
		if kept.at(len(kept)-1).is("class", "struct") {
			classes[code[i].text] = true
		}
		if !code[i].isName || !looksLikeMacro(code[i].text) {
			if !isStrayName(code, i) {
				kept = append(kept, code[i])
			}
			continue
		}
		end := afterArguments(code, i+1)
		use := macroUse{name: code[i], before: kept, after: code[end:], hasArguments: end > i+1}
		switch {
		case classes[code.at(end).text] && code.at(end+1).is("(") && use.beginsDeclaration(): // before a constructor
			i = end - 1
		case statements && use.hasArguments && use.previous().is("", ";", "{", "}", ":") && code.at(end).is(";"):
			i = end
		case use.isReturnType():
			kept, i = append(kept, code[i]), end-1
		case use.standsAlone(), use.leads(), use.precedesName(), use.trails():
			i = end - 1
		default:
			kept = append(kept, code[i])
		}
	}
	return kept
}

// isStrayName is true of the name in "static hot int f()", where no grammar allows one.
func isStrayName(code tokens, i int) bool {
	next := code.at(i + 1)
	isTypeNext := next.is(builtinTypes...) || next.is("static", "struct", "extern")
	return isTypeNext && isPlainName(code[i]) && !next.is("auto")
}

// afterArguments returns the index after the brackets that open at i, or i if none do.
func afterArguments(code tokens, i int) int {
	const longest = 500
	depth := 0
	for end := i; end < min(len(code), i+longest) && code[i].is("("); end++ {
		if code[end].is("(") {
			depth++
		} else if code[end].is(")") {
			depth--
		}
		if depth == 0 {
			return end + 1
		}
	}
	return i
}

type macroUse struct {
	name          token
	before, after tokens
	hasArguments  bool
}

func (m macroUse) previous() token { return m.before.at(len(m.before) - 1) }

func (m macroUse) beginsDeclaration() bool {
	return m.previous().is("", ";", "{", "}", ":", ">", "]", `"`, "static", "extern", "inline", "typedef", "virtual", "explicit", "friend", "constexpr")
}

// isReturnType is true of a macro with arguments that the declared name follows.
func (m macroUse) isReturnType() bool {
	if !m.hasArguments || !m.beginsDeclaration() || !isPlainName(m.after.at(0)) {
		return false
	}
	// Another macro would be followed by the start of a declaration, or stand on a line of its own.
	end := afterArguments(m.after, 1)
	isOwnLine := m.after[0].startsLine && looksLikeMacro(m.after[0].text) && !m.after.at(end).is("{")
	return m.after.at(end).is(";", "{", "=", "[") && !isOwnLine || end > 1 && !looksLikeMacro(m.after[0].text)
}

// standsAlone is true of a macro that fills its lines, and needs no semicolon.
func (m macroUse) standsAlone() bool {
	next := m.after.at(0)
	isOnlyItem := m.previous().is("{") && next.is("}") && !m.hasArguments
	isType := !m.hasArguments && isPlainName(next) && m.after.at(1).is("(", "::") && !isAllCapitals(next.text)
	beginsAnother := next.isName || next.is("", "}", "[", "~")
	return m.name.startsLine && next.startsLine && m.previous().is("", ";", "{", "}", ":") && beginsAnother && !isOnlyItem && !isType
}

// leads is true of a macro that a whole declaration follows.
func (m macroUse) leads() bool {
	isParameter := m.previous().is("(", ",")
	if !m.beginsDeclaration() && !isParameter {
		return false
	}
	rest := m.after
	if rest.at(0).is("const", "volatile") {
		rest = rest[1:]
	}
	if rest.at(0).is(specifiers...) || rest.at(0).is("~") {
		return true
	}
	i := 0
	for rest.at(i).isName && rest.at(i+1).is("::") {
		i += 2
	}
	isDeclared := rest.at(i+1).isName || rest.at(i+1).is("*", "&", "<")
	isAnotherMacro := looksLikeMacro(rest.at(0).text) && m.hasArguments && rest.at(afterArguments(rest, 1)).isName
	return isPlainName(rest.at(i)) && (isDeclared || isAnotherMacro)
}

// precedesName is true of the macro in "class API Name {" and in "int CALL name(".
func (m macroUse) precedesName() bool {
	previous, next := m.previous(), m.after.at(1)
	switch {
	case !isPlainName(m.after.at(0)):
		return false
	case previous.is("class", "struct", "union", "enum"):
		return next.is("{", ":") || isPlainName(next) && m.after.at(2).is("{", ":", "final") || next.is("final") || previous.is("class") && next.is(";", "<", "::")
	}
	return isPlainName(previous) || previous.is(builtinTypes...) || previous.is("*", "&")
}

// trails is true of the macro in "void f() NOTHROW;" and in "int count GUARDED_BY(lock);".
func (m macroUse) trails() bool {
	next := m.after.at(0)
	if !next.is(";", "{", "=", ":", "->", "const", "override", "noexcept") && !looksLikeMacro(next.text) {
		return false
	}
	last := len(m.before) - 1
	for m.before.at(last).is("const", "noexcept", "override", "final") {
		last--
	}
	if m.before.at(last).is(")") {
		return closesCall(m.before[:last+1])
	}
	if m.previous().is("]") && m.hasArguments {
		return next.is(";", "=")
	}
	typ := m.before.at(last - 1)
	if typ.is("const") {
		typ = m.before.at(last - 2)
	}
	isVariable := isPlainName(m.previous()) && (isPlainName(typ) || typ.is(builtinTypes...) || typ.is("*", ">"))
	return isVariable && !next.is("{", ":", "const")
}

// closesCall tells the bracket that ends "name(…)" from that of a cast or a condition.
func closesCall(code tokens) bool {
	depth := 0
	for i, t := range slices.Backward(code) {
		if t.is(")") {
			depth++
		} else if t.is("(") {
			depth--
		}
		if depth == 0 {
			return isPlainName(code.at(i-1)) || code.at(i-2).is("operator") || code.at(i-3).is("operator")
		}
	}
	return false
}
