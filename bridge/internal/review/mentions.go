package review

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file tells the mentions that may name a symbol as code from those that are
// prose, or the same word by chance. Its regular expressions read text, never code.

const (
	whyString   = "a string that may name it"
	whyTemplate = "a template that may name it"
	whyExample  = "an example that is compiled as a test"
	whyConfig   = "a configuration or script that may name it"
)

// compoundName matches a name that is no ordinary word: snake_case, camelCase or with a digit.
var compoundName = regexp.MustCompile(`[\pL\d]_+[\pL\d]|\p{Ll}\p{Lu}|\p{Lu}\p{Lu}\p{Ll}|\pL\d|^_+\pL|\$`)

// IsDistinctive reports whether a name is unlikely to occur by chance.
func IsDistinctive(name string) bool { return compoundName.MatchString(name) }

var (
	// proseEndings are those of files that no program takes names from.
	proseEndings = strings.Fields(`.md .markdown .rst .txt .adoc .org .tex .po .pot .lock .sum .log .css .scss .sass .less .map .svg
		.csv .tsv .diff .patch .1`)
	proseNames = strings.Fields("readme license licence copying notice authors contributors changes changelog history news pkg-info metadata package-lock pnpm-lock")
)

// IsProse reports whether a file is one that no program takes names from.
func IsProse(file string) bool {
	name := strings.ToLower(path.Base(file))
	ending := path.Ext(name)
	return slices.Contains(proseEndings, ending) && name != "cmakelists.txt" || slices.Contains(proseNames, strings.TrimSuffix(name, ending))
}

type mentions struct {
	sym      *symbol.Symbol
	name     string
	isMember bool
	// related are the files that declare or use the symbol.
	related map[*workspace.Source]bool
}

func newMentions(search *refs.Search, name string) mentions {
	sym := search.Symbol
	m := mentions{sym: sym, name: name, isMember: sym.IsMember() || sym.Is(source.Property), related: map[*workspace.Source]bool{}}
	for _, at := range search.Sites(format.Declaration, format.Reference, format.Related) {
		m.related[at.Source] = true
	}
	return m
}

// reason returns why a mention must be reviewed, or "".
func (m mentions) reason(at site) string {
	isParameter := symbol.CanBeNamed(m.sym.Site)
	if m.isFilledIn(at) {
		return whyTemplate
	}
	if m.sym.Rank == source.Local && !m.isMember && !isParameter || m.sym.Private || !at.IsWhole(m.name) {
		return ""
	}
	if at.Language == nil {
		if isParameter || IsProse(at.Path) && !m.isInTextTemplate(at) {
			return ""
		}
		return m.inOtherFile(at)
	}
	if at.Syntax().IsIn(source.Example, at.Offset) && at.LanguageName() == m.sym.Language() {
		return when(m.isInExample(at), whyExample)
	}
	text, _ := at.Syntax().TextAt(at.Offset)
	imported, inImport := at.Syntax().ImportAt(at.Offset)
	isTitle := at.Syntax().Outline.DeclAt(text.Start).Is(source.Test)
	quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
	namesAnother := quoted.Lookup == source.AsOwnName && at.Source != m.sym.Site.Source
	if text.Kind != source.String || inImport && !imported.Mock || isTitle || namesAnother || at.IsBundle() {
		return ""
	}
	// Nothing can look up by name what a language like Go keeps private.
	if m.sym.Traits().NoLookupByName && (!m.isMember || lang.IsPrivate(m.sym.Site.Language, m.sym.ForRules())) {
		return when(!m.isMember && m.followsModule(at), whyString)
	}
	content := at.Bytes()[text.Start:text.End]
	switch {
	case isParameter:
		return when(nameList.Match(content) && (m.isNear(at) || quoted.Lookup == source.AsKey && IsDistinctive(m.name)), whyString)
	case isInBraces(at, text.Start) && (IsDistinctive(m.name) || m.isMember == follows(at, ".")):
		return whyTemplate
	case m.isMember && at.Traits().EventPrefix != "" && follows(at, at.Traits().EventPrefix):
		return when(m.isNear(at), whyString)
	case nameList.Match(content):
		return when(m.isLookedUp(at), whyString)
	case m.sym.Is(source.Field) && m.isInOwnClass(at) && bytes.HasPrefix(at.Bytes()[text.End:], []byte(".split(")):
		return whyString
	case follows(at, ".") && precedes(at, m.name, "(") && IsDistinctive(m.name): // code that a program puts together
		return whyString
	case follows(at, ".") || follows(at, ":"):
		isPath := !bytes.ContainsAny(content, " /") && !precedes(at, m.name, "-")
		return when(isPath && (IsDistinctive(m.name) && at.Traits().DottedPaths || m.followsModule(at)), whyString)
	}
	return when(isAfterImport(at), whyString)
}

// isInExample reports whether a word of an example is written as the symbol would be.
func (m mentions) isInExample(at site) bool {
	isQualified := follows(at, ".") || follows(at, "::")
	isCalled := precedes(at, m.name, "(") || precedes(at, m.name, "::<") || precedes(at, m.name, "!")
	switch {
	case m.sym.Is(source.Field):
		return m.isNear(at) && !isCalled && (isQualified || precedes(at, m.name, ":"))
	case m.isMember:
		return m.isNear(at) && isQualified
	}
	return !follows(at, ".") && (isCalled || isQualified || !m.sym.Callable)
}

// isFilledIn recognises "{name}" and "%(name)s" in a file that takes their values from
// its variables or members by name.
func (m mentions) isFilledIn(at site) bool {
	text, _ := at.Syntax().TextAt(at.Offset)
	isHole := follows(at, "{") || follows(at, "%(") && precedes(at, m.name, ")")
	return isHole && text.Kind == source.String && at.Source == m.sym.Site.Source && at.Syntax().Reflects && !m.sym.Callable
}

// isInTextTemplate recognises {{ .Name }} in plain text, as in the body of a mail.
func (m mentions) isInTextTemplate(at site) bool {
	return m.isMember && path.Ext(at.Path) == ".txt" && isInBraces(at, source.LineStart(at.Bytes(), at.Offset))
}

func (m mentions) isInOwnClass(at site) bool {
	return at.Source == m.sym.Site.Source && m.sym.Parent != nil && m.sym.Parent.Contains(at.Offset)
}

func when(condition bool, reason string) string {
	if condition {
		return reason
	}
	return ""
}

// isLookedUp is for a string that is the name and nothing else.
func (m mentions) isLookedUp(at site) bool {
	if at.LanguageName() != m.sym.Language() {
		return IsDistinctive(m.name)
	}
	quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
	if m.isMember && (quoted.Lookup == source.AsMember || quoted.Lookup == 0 && at.Syntax().Reflects) {
		return true
	}
	mayBeFilled := m.isMember && !m.sym.Callable && refs.MayBeFilledByName(m.sym)
	if quoted.Lookup == source.AsKey && at.Traits().KeysApart && !mayBeFilled && (!at.Syntax().Reflects || m.sym.Provides) {
		return false
	}
	return IsDistinctive(m.name) || m.isNear(at) || len(m.sym.Decorators) > 0 && !m.isMember
}

// isNear reports whether a file uses the symbol, or names what it belongs to.
func (m mentions) isNear(at site) bool {
	if m.related[at.Source] {
		return true
	}
	if m.sym.Owner == "" {
		return false
	}
	return slices.ContainsFunc(strings.Split(m.sym.Owner, "."), func(owner string) bool {
		return !strings.HasPrefix(owner, "__") && source.Words(at.Bytes(), owner) != nil
	})
}

// inOtherFile is for templates, configuration and scripts, of which no syntax is known.
func (m mentions) inOtherFile(at site) string {
	lineStart := source.LineStart(at.Bytes(), at.Offset)
	line := bytes.TrimSpace(at.Bytes()[lineStart:at.Offset])
	isHidden := m.sym.Traits().NoLookupByName && lang.IsPrivate(m.sym.Site.Language, m.sym.ForRules())
	switch {
	case bytes.HasPrefix(line, []byte("#")) && !isDirective(line) || bytes.HasPrefix(line, []byte("//")):
		return ""
	case m.followsModule(at):
		return whyConfig
	case isHidden || m.sym.Traits().NoLookupByName && !m.isMember:
		return ""
	case isInBraces(at, lineStart):
		return when(IsDistinctive(m.name) || m.isMember || !follows(at, "."), whyTemplate)
	}
	return when(IsDistinctive(m.name) || precedes(at, m.name, "(") || isAfterImport(at), whyConfig)
}

// isDirective tells a line of a header's template, such as config.h.in, from a comment.
func isDirective(line []byte) bool {
	return slices.Contains(strings.Fields("define cmakedefine cmakedefine01 mesondefine undef if ifdef ifndef elif"), source.WordAt(line, 1))
}

// followsModule recognises "module.name" and "module:name", and the same with a member's owner.
func (m mentions) followsModule(at site) bool {
	qualifier := attempt.ModuleName(m.sym.Site.Source)
	if m.sym.Owner != "" {
		qualifier = attempt.Last(strings.Split(m.sym.Owner, "."))
	}
	return qualifier != "" && (follows(at, qualifier+".") || follows(at, qualifier+":"))
}

func follows(at site, text string) bool { return bytes.HasSuffix(at.Bytes()[:at.Offset], []byte(text)) }

func precedes(at site, name, text string) bool {
	return bytes.HasPrefix(at.Bytes()[at.Offset+len(name):], []byte(text))
}

// nameList matches a string that holds names alone: "a", "a,b", "a, b", "-a" or ".a".
var nameList = regexp.MustCompile("^\\w{0,2}[\"'`][-.]?[\\pL\\d_$]+(, ?[\\pL\\d_$]+)*[\"'`]$")

// isInBraces reports whether a site is in an expression of a template: {{ a }}, {% a %} or {a.b}.
func isInBraces(at site, from int) bool {
	const reach = 200
	before := at.Bytes()[max(from, at.Offset-reach):at.Offset]
	open := bytes.LastIndexByte(before, '{')
	if open < 0 || bytes.IndexByte(before[open:], '}') >= 0 {
		return false
	}
	inside := before[open+1:]
	isDouble := open > 0 && before[open-1] == '{' || bytes.HasPrefix(inside, []byte("%"))
	return isDouble || bytes.HasSuffix(inside, []byte(".")) && !bytes.ContainsAny(inside, " \"'")
}

// isAfterImport recognises code in a string or a notebook: "from lib import name".
func isAfterImport(at site) bool { return follows(at, "import ") }
