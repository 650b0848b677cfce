package query

import (
	"bytes"
	"regexp"
	"slices"
)

// Bases are read from the source and resolved by definition. That needs no type
// hierarchy request, which pyright and the TypeScript servers lack.

// baseNames returns the last name of each base in the header of the type declared at a site.
func baseNames(class site) []site {
	lexed := class.Lex()
	token, at := lexed.After(class.end())
	var from, to int
	switch language(class.Source) {
	case python:
		if token == "[" {
			token, at = lexed.After(min(lexed.Find(at+1, "")+1, len(lexed.Mask)))
		}
		if token != "(" {
			return nil
		}
		from, to = at+1, lexed.Find(at+1, "")
	case typescript, clang, rust:
		from, to = at, headerEnd(class, at)
	default:
		return nil
	}
	var names []site
	depth, listing := 0, language(class.Source) == python
	for at := from; at < to; at++ {
		name := site{class.Source, at}
		switch c := lexed.Mask[at]; {
		case c == '<' || c == '[' || c == '{':
			depth++
		case c == '>' && lexed.Mask[at-1] != '=' || c == ']' || c == '}':
			depth--
		case c == ':' && depth == 0 && language(class.Source) != typescript:
			listing = true
		case c == '=' && depth == 0: // metaclass=M names no base
			at = lexed.Find(at, ",")
		case c > ' ' && c != '"' && name.word() != "" && name.isCode():
			word := name.word()
			at += len(word) - 1
			if word == "extends" || word == "implements" {
				listing = listing || depth == 0
			} else if next := name.after(); listing && depth == 0 && next != "." && next != "(" && next != "=" && next != ":" &&
				!slices.Contains([]string{"public", "protected", "private", "virtual"}, word) {
				names = append(names, name) // the arguments of a mixin call count too
			}
		}
	}
	return names
}

// headerEnd finds the brace that opens a type's body, past any in type arguments.
func headerEnd(class site, from int) int {
	mask, depth := class.Lex().Mask, 0
	for at := from; at < len(mask); at++ {
		switch c := mask[at]; {
		case c == '<' || c == '(':
			depth++
		case c == ')' || c == '>' && mask[at-1] != '=':
			depth--
		case depth <= 0 && (c == '{' || c == ';' || c == '='):
			return at
		}
	}
	return len(mask)
}

func (s site) declaresClass() bool {
	return slices.Contains([]string{"class", "interface", "struct", "trait"}, s.before())
}

var assignedName = regexp.MustCompile(`^\s*(?::[^=\n]+)?=\s*(?:[\w$]+\.)*([\w$]+)\s*(?:[\[<;\r\n]|$)`)

// classesNamedBy resolves the name of a base, through imports and "Alias = Base".
func (q *Query) classesNamedBy(name site, hops int) []site {
	var classes []site
	targets := q.meaning(name)
	// A library's stub has bases that its source builds at run time, as typing's does.
	if language(name.Source) == python && slices.ContainsFunc(targets, func(t site) bool { return t.Outside }) {
		stubs, _ := q.ask(q.ctx, "declaration", declarationRequest, name) // the source alone will do
		targets = append(targets, stubs...)
	}
	for _, target := range targets {
		if target.declaresClass() {
			classes = append(classes, target)
		} else if m := assignedName.FindSubmatchIndex(target.Lex().Mask[target.end():]); m != nil && hops > 0 {
			classes = append(classes, q.classesNamedBy(site{target.Source, target.end() + m[2]}, hops-1)...)
		}
	}
	return classes
}

const maxAliasHops = 4

// ancestors returns the bases of a class and theirs in turn, nearest first.
func (q *Query) ancestors(class site) []site {
	found := []site{class}
	for i := 0; i < len(found); i++ {
		for _, name := range baseNames(found[i]) {
			for _, base := range q.classesNamedBy(name, maxAliasHops) {
				if !slices.Contains(found, base) {
					found = append(found, base)
				}
			}
		}
	}
	return found[1:]
}

// membersOf returns where each of some classes declares a member.
func (q *Query) membersOf(classes []site, name string) []site {
	var found []site
	for _, class := range classes {
		if !bytes.Contains(class.Bytes(), []byte(name)) {
			continue
		}
		for _, d := range q.outline(class.Source) {
			if d.name == name && d.parent != nil && d.parent.at == class.at {
				found = append(found, site{class.Source, d.at})
			}
		}
	}
	return found
}

// descendants returns the classes that have class among their ancestors, nearest first.
func (q *Query) descendants(classes ...site) []site {
	found := slices.Clone(classes)
	for i := 0; i < len(found); i++ {
		var headers []site
		for _, name := range q.namesFor(found[i]) {
			for _, use := range q.codeSites(language(found[i].Source), name) {
				if heir, ok := inheritor(use); ok && !slices.Contains(found, heir) {
					headers = append(headers, use)
				}
			}
		}
		bases := make([][]site, len(headers))
		each(headers, func(j int, use site) { bases[j] = q.classesNamedBy(use, maxAliasHops) })
		for j, use := range headers {
			heir, _ := inheritor(use)
			if slices.Contains(bases[j], found[i]) && !slices.Contains(found, heir) {
				found = append(found, heir)
			} else if len(bases[j]) == 0 && len(q.meaning(use)) == 0 {
				q.incomplete("a base class named "+use.word()+" could not be resolved", use.Path)
			}
		}
	}
	return found[len(classes):]
}

var classHeader = regexp.MustCompile(`\b(?:class|interface|struct|trait)\s+([\pL\d_$]+)`)

// inheritor returns the class in whose list of bases a site stands.
func inheritor(use site) (site, bool) {
	from := max(0, use.at-1500)
	mask := use.Lex().Mask[from:use.at]
	start := -1
	for _, keyword := range []string{"class ", "interface ", "struct ", "trait "} {
		start = max(start, bytes.LastIndex(mask, []byte(keyword)))
	}
	m := classHeader.FindSubmatchIndex(mask[max(start, 0):])
	if start < 0 || m == nil {
		return site{}, false
	}
	class := site{use.Source, from + start + m[2]}
	return class, slices.Contains(baseNames(class), use)
}

var (
	assignedTo    = regexp.MustCompile(`(?m)^\s*(?:export\s+)?(?:const\s+|let\s+|var\s+|type\s+)?([\w$]+)\s*(?::[^=\n]+)?=\s*(?:[\w$]+\.)*$`)
	defaultImport = regexp.MustCompile(`\bimport\s+(?:type\s+)?([\w$]+)\s*(?:,|from\b)|\bdefault\s+as\s+([\w$]+)`)
)

// namesFor returns the names under which a class may appear. It may list too many.
func (q *Query) namesFor(class site) []string {
	lang := language(class.Source)
	names := []string{class.word()}
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) && len(names) < 100 {
			names = append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		for _, use := range q.codeSites(lang, names[i]) {
			mask := use.Lex().Mask
			if alias, ok := use.alias(); ok {
				add(alias.word())
			} else if before := use.before(); (before == "=" || before == ".") && use.after() != "(" && use.after() != "." && use.after() != "," {
				if m := assignedTo.FindSubmatch(mask[bytes.LastIndexByte(mask[:use.at], '\n')+1 : use.at]); m != nil && (lang != python || !use.isKeywordArgument()) {
					add(string(m[1]))
				}
			}
			if lang != typescript || !use.isDefaultExport() {
				continue
			}
			for _, importer := range q.matches(lastOf(modulePath(use.Path))) {
				for _, at := range importer.Offsets {
					if language(importer.Source) == typescript {
						for _, m := range defaultImport.FindAllSubmatch(importer.Line(importer.OffsetLine(at)), 3) {
							add(string(m[1]) + string(m[2]))
						}
					}
				}
			}
		}
	}
	return names
}

var defaultExport = regexp.MustCompile(`(\bdefault\s+((async|abstract|function|class|interface)\b[\s*]*)*|\b(exports|export)\s*=\s*)$`)

func (s site) isDefaultExport() bool {
	alias, _ := s.alias()
	return alias.Source != nil && alias.word() == "default" || defaultExport.Match(s.Lex().Mask[max(0, s.at-60):s.at])
}
