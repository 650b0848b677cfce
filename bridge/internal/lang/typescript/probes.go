package typescript

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file writes the code that is shown to a server to learn what the workspace does not say.

var (
	_ lang.Prober       = Language{}
	_ lang.MemberProber = Language{}
)

// ExpressionProbe makes the expression a property where it stands, so that narrowing still applies.
func (Language) ExpressionProbe(src []byte, e source.Span) lang.Probe {
	// A bracket at the start of a statement could continue the line above.
	before := fmt.Sprintf("%s void {", src[:e.Start])
	text := fmt.Sprintf("%s%s: (%s)}%s", before, lang.ProbeName, src[e.Start:e.End], src[e.End:])
	return lang.Probe{Src: []byte(text), Names: []int{len(before)}}
}

// NameProbe reads "a.b.c" as the file would, and then with a and a.b for packages. A package
// may be written with a scope and a folder, as in "@scope/name/folder.c".
func (Language) NameProbe(file string, src []byte, written string) lang.Probe {
	parts := strings.Split(written, ".")
	start, end := cutAtScriptEnd(file, src)
	p := lang.Probe{Src: start}
	add := func(format string, args ...any) { p.Src = fmt.Appendf(p.Src, "\n;"+format+"\n", args...) }
	add(`import "node"`) // From TypeScript 6 on, @types/node is loaded only when asked for.
	// use reads a chain of names as a value, and as a type.
	use := func(chain string) {
		for _, before := range []string{"void ", fmt.Sprintf("type %s_type%d = ", lang.ProbeName, len(p.Names))} {
			add("%s%s", before, chain)
			p.Names = append(p.Names, len(p.Src)-len(parts[len(parts)-1])-len("\n"))
		}
	}
	for i := range parts {
		module, rest := strings.Join(parts[:i], "."), strings.Join(parts[i:], ".")
		switch whole := fmt.Sprint(lang.ProbeName, i); {
		case slices.ContainsFunc(parts[i:], func(part string) bool { return !generic.IsName(part) }):
		case i == 0:
			use(rest)
		case isPackageName(module):
			add("import %s_default, * as %s from %q", whole, whole, module)
			use(whole + "." + rest)
			use(whole + "_default." + rest)
		}
	}
	p.Src = append(p.Src, end...)
	return p
}

// isPackageName is false of a path, which could lead anywhere.
func isPackageName(module string) bool {
	isOdd := func(r rune) bool { return !source.IsWordRune(r) && !strings.ContainsRune("@/.-:", r) }
	return module != "" && !strings.ContainsFunc(module, isOdd) && !strings.ContainsAny(module[:1], "./") &&
		!strings.Contains(module, "..") && !strings.Contains(module, ":/")
}

// Manifests implements [lang.Prober].
func (Language) Manifests() []string { return []string{"package.json"} }

// MemberProbe adds a method to a class, where protected members can be seen. After
// any other type it adds a function that has the type's own parameters.
func (Language) MemberProbe(file string, src []byte, d *source.Decl, members []string) lang.Probe {
	n := declarationOf(file, src, d)
	if n == nil {
		return lang.Probe{}
	}
	at, value, header := d.End, "value", ""
	if body := n.Child("body"); body.Is("class_body") {
		at, value, header = d.Head+body.End-len("}"), "this", lang.ProbeName+"()"
	} else {
		declared, parameters := src[d.Head:d.End], n.Child("type_parameters")
		var names []string
		for _, parameter := range parameters.Items() {
			names = append(names, parameter.Child("name").Text(declared))
		}
		arguments := ""
		if len(names) > 0 {
			arguments = "<" + strings.Join(names, ", ") + ">"
		}
		header = fmt.Sprintf("function %s%s(value: %s%s)", lang.ProbeName, parameters.Text(declared), d.Name, arguments)
	}
	p := lang.Probe{Src: fmt.Appendf(nil, "%s\n;%s {\n", src[:at], header)}
	for _, member := range members {
		access, end := value+".", ";\n"
		if !generic.IsName(member) {
			quoted := fmt.Sprintf("%q", member)
			access, member, end = value+`["`, quoted[1:], "];\n"
		}
		p.Names = append(p.Names, len(p.Src)+len(access))
		p.Src = fmt.Append(p.Src, access, member, end)
	}
	p.Src = fmt.Appendf(p.Src, "}\n%s", src[at:])
	return p
}
