package reach

import (
	"bytes"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file indexes where each name is spelled, in all the files of a language.

type file struct {
	*workspace.Source
	syntax *source.File
	lang.Dynamics
	// number is its place among the files, and module its own name.
	number int
	module string
	isTest bool
	// importers may load it, and wildcards take all of its names.
	importers, wildcards []*file
	// aliases are the names that imports give to it as a module.
	aliases map[string]bool
	// imported has the offset at which an import binds each name.
	imported map[string]int
	// targets has the files that each import may lead to, by its start.
	targets map[int][]*file
}

// A mention is a name in code, or a string that may be looked up as one.
type mention struct {
	file   *file
	offset int32
	role   source.Role
}

func (m mention) site() attempt.Site { return attempt.SiteAt(m.file.Source, int(m.offset)) }

// A declared is a declaration and its file.
type declared struct {
	file *file
	*source.Decl
}

func (d declared) site() attempt.Site { return attempt.SiteAt(d.file.Source, d.At) }

func (d declared) forRules() lang.Symbol {
	return lang.Symbol{Decl: d.Decl, Path: d.file.Path, File: d.file.syntax}
}

// A quote is a string that may name code.
type quote struct {
	mention
	text string
	// lookup is 0 unless the parser knows how the string is used.
	lookup source.Lookup
}

type index struct {
	files  []*file
	byFile map[*workspace.File]*file
	// names holds pointers, so that adding to a list makes no copy of its key.
	names map[string]*[]mention
	// quotes are listed under each of their words.
	quotes map[string][]quote
	// scripts are the strings of tests that hold a program, under each of their words.
	scripts map[string][]mention
	// affixes are the fixed starts and ends of computed names.
	affixes []quote
	// declarations leaves out locals.
	declarations map[string][]declared
}

func (g *Graph) readFiles() {
	files := attempt.Keep(g.a.Snapshot.Code(), func(f *workspace.File) bool { return !f.Ignored && f.LanguageName() == g.language.Name() })
	g.index = index{
		byFile: map[*workspace.File]*file{}, names: map[string]*[]mention{}, quotes: map[string][]quote{},
		scripts: map[string][]mention{}, declarations: map[string][]declared{},
	}
	for _, f := range attempt.Map(files, g.read) {
		if f == nil {
			continue
		}
		f.number, f.module = len(g.files), attempt.ModuleName(f.Source)
		g.files, g.byFile[f.File] = append(g.files, f), f
		g.addNames(f)
		g.addQuotes(f)
	}
}

// read returns nil for a file that cannot be read, and for minified code.
func (g *Graph) read(f *workspace.File) *file {
	s := g.a.Load(f)
	if s == nil || s.IsBundle() {
		return nil
	}
	return &file{
		Source: s, syntax: s.Syntax(), Dynamics: g.tester.Dynamics(s.Syntax(), s.Bytes()), isTest: g.a.IsTest(s.Path) || g.tester.IsTestFile(s.Path),
		aliases: map[string]bool{}, imported: map[string]int{}, targets: map[int][]*file{},
	}
}

func (x *index) addNames(f *file) {
	src := f.Bytes()
	for _, name := range f.syntax.Names {
		end := int(name.Offset)
		for end < len(src) && source.IsNameByte(src[end]) {
			end++
		}
		word := src[name.Offset:end]
		if name.Role.Has(source.Imported) {
			f.imported[string(word)] = int(name.Offset)
		}
		x.add(word, mention{f, name.Offset, name.Role})
	}
	for _, d := range f.syntax.Outline {
		if d.Rank != source.Local && d.IsSymbol() {
			x.declarations[d.Name] = append(x.declarations[d.Name], declared{f, d})
		}
	}
}

func (x *index) add(word []byte, m mention) {
	list := x.names[string(word)]
	if list == nil {
		list = new([]mention)
		x.names[string(word)] = list
	}
	*list = append(*list, m)
}

func (x *index) mentions(name string) []mention {
	if list := x.names[name]; list != nil {
		return *list
	}
	return nil
}

// longestQuote is the length past which a string is no name and no path.
const longestQuote = 200

func (x *index) addQuotes(f *file) {
	src := f.Bytes()
	for _, quoted := range f.syntax.QuotedNames {
		q := quote{mention{f, int32(quoted.Start), 0}, string(src[quoted.Start:quoted.End]), quoted.Lookup}
		if q.lookup == source.AsPrefix || q.lookup == source.AsSuffix {
			x.affixes = append(x.affixes, q)
		} else {
			x.addQuote(q)
		}
	}
	scriptEnd := -1 // A program may go on in the next string.
	for _, text := range f.syntax.Texts {
		content := src[text.Start:text.End]
		switch {
		case text.Kind != source.String:
		case bytes.Contains(content, []byte("{{")) || bytes.Contains(content, []byte("{%")):
			x.addTemplate(f, text.Span)
		case f.isTest && (hasImport(content) || scriptEnd >= 0 && len(bytes.Trim(src[scriptEnd:text.Start], " \t\r\n+")) == 0):
			scriptEnd = text.End
			x.addScript(f, text.Span)
		case len(content) <= longestQuote && !bytes.ContainsAny(content, " \n"):
			x.addQuote(quote{mention: mention{f, int32(text.Start), 0}, text: unquoted(string(content))})
		}
	}
}

func hasImport(text []byte) bool {
	return bytes.Contains(text, []byte("import ")) || bytes.Contains(text, []byte("require("))
}

// unquoted drops the quotes of a string, and any prefix before them.
func unquoted(literal string) string {
	const quotes = "\"'`"
	return strings.Trim(literal[max(strings.IndexAny(literal, quotes), 0):], quotes)
}

func (x *index) addQuote(q quote) {
	for _, word := range words(q.text) {
		x.quotes[word] = append(x.quotes[word], q)
	}
}

// addTemplate counts each ".name" of a template as a use of a member.
func (x *index) addTemplate(f *file, text source.Span) {
	src := f.Bytes()
	for at := text.Start + 1; at < text.End; at++ {
		if src[at-1] == '.' && source.IsNameByte(src[at]) {
			x.add([]byte(source.WordAt(src, at)), mention{f, int32(at), source.Member})
		}
	}
}

// addScript notes each word of a string that holds a program, which a test may write to a file and run.
func (x *index) addScript(f *file, text source.Span) {
	script := strings.ReplaceAll(string(f.Bytes()[text.Start:text.End]), `\n`, " ")
	for _, word := range words(script) {
		x.scripts[word] = append(x.scripts[word], mention{file: f, offset: int32(text.Start)})
	}
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 128 && !source.IsNameByte(byte(r)) })
}

// linkFiles notes which files load which, and under which names.
func (g *Graph) linkFiles() {
	for _, f := range g.files {
		for _, loaded := range g.imports.Loads(f.File) {
			if target := g.byFile[loaded]; target != nil && target != f {
				target.importers = append(target.importers, f)
			}
		}
		if g.traits.FolderModules {
			continue
		}
		for _, imported := range f.syntax.Imports {
			if imported.Everything {
				for _, target := range g.targetsAt(f, imported.Start) {
					target.wildcards = append(target.wildcards, f)
				}
			}
		}
		for _, alias := range f.syntax.Aliases {
			if alias.Imported {
				for _, target := range g.targetsAt(f, alias.Name) {
					target.aliases[source.WordAt(f.Bytes(), alias.Name)] = true
				}
			}
		}
	}
}

// targetsAt returns the files to which the import around an offset may lead.
func (g *Graph) targetsAt(f *file, offset int) []*file {
	imported, ok := f.syntax.ImportAt(offset)
	if !ok || imported.Module == "" {
		return nil
	}
	targets, known := f.targets[imported.Start]
	if !known {
		for _, target := range g.imports.Targets(f.Source, imported) {
			if g.byFile[target.File] != nil {
				targets = append(targets, g.byFile[target.File])
			}
		}
		f.targets[imported.Start] = targets
	}
	return targets
}

// isFromLibrary reports whether a file imports a name from outside the workspace.
func (g *Graph) isFromLibrary(f *file, name string) bool {
	offset, isImported := f.imported[name]
	if !isImported {
		return false
	}
	imported, _ := f.syntax.ImportAt(offset)
	return imported.Module != "" && len(g.targetsAt(f, offset)) == 0
}
