package unused

import (
	"bytes"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// weighText judges a name in a comment, a string, or a file of another kind.
func weighText(c *candidate, at site) evidence {
	line := at.Bytes()[source.LineStart(at.Bytes(), at.Offset):at.Offset]
	const reach = 200
	line = line[max(0, len(line)-reach):]
	var mayName bool
	text, inText := at.Syntax().TextAt(at.Offset)
	quoted, _ := at.Syntax().QuotedNameAt(at.Offset)
	imported, inImport := at.Syntax().ImportAt(at.Offset)
	switch {
	case isDoctest(line):
		mayName = true
	case at.Language == nil && review.IsProse(at.Path):
		mayName = isInTemplate(line) && c.IsMember()
	case at.Language == nil:
		mayName = mayBeLookedUp(c, line) && !isRemark(line) && !isInSentence(c, at, line)
	case !inText: // code in another language
		mayName = slices.Contains(c.Traits().Hosts, at.LanguageName()) || mayBeLookedUp(c, line) && review.IsDistinctive(c.Name)
	case quoted.Lookup == source.AsExport:
		return passedOn
	case inImport && !imported.Mock, at.Syntax().Outline.DeclAt(text.Start).Is(source.Test):
	case text.Kind == source.Pragma || text.Kind == source.Directive:
		mayName = true
	case text.Kind == source.String:
		mayName = mayBeLookedUp(c, line) && !isInSentence(c, at, line)
	case at.LanguageName() != c.LanguageName(): // A component's markup may pass for a comment.
		mayName = slices.Contains(c.Traits().Hosts, at.LanguageName())
	default:
		mayName = !c.IsMember() && isInTypeComment(line)
	}
	if mayName {
		return named
	}
	return none
}

// mayBeLookedUp knows that some languages find only public members by name. Their
// linkers and assemblers still take a qualified one.
func mayBeLookedUp(c *candidate, before []byte) bool {
	switch {
	case !c.Traits().NoLookupByName:
		return true
	case c.IsMember():
		return !lang.IsPrivate(c.Language, forRules(c.Declared))
	}
	isQualified := bytes.HasSuffix(before, []byte(".")) && (c.Is(source.Variable) || bytes.HasSuffix(before, []byte(attempt.ModuleName(c.Source)+".")))
	return isQualified || bytes.HasSuffix(before, []byte("·"))
}

// isInSentence recognises an ordinary word between two others, or beside one and a quote.
func isInSentence(c *candidate, at site, before []byte) bool {
	if review.IsDistinctive(c.Name) || isInTemplate(before) || bytes.HasSuffix(before, []byte("import ")) {
		return false
	}
	after := at.Bytes()[at.Offset+len(c.Name):]
	followsWord := len(before) > 1 && before[len(before)-1] == ' ' && source.IsWordByte(before[len(before)-2])
	precedesWord := len(after) > 1 && after[0] == ' ' && source.IsWordByte(after[1])
	// A list of names may have spaces between them too, so one neighbour is not enough.
	const fewestSpaces = 3
	rest := after[:source.LineEnd(after, 0)]
	return followsWord && precedesWord && !c.Is(source.Field) && bytes.Count(bytes.TrimSpace(before), []byte(" "))+bytes.Count(rest, []byte(" ")) >= fewestSpaces
}

func isInTemplate(before []byte) bool {
	open := max(bytes.LastIndex(before, []byte("{{")), bytes.LastIndex(before, []byte("{%")))
	return open > bytes.LastIndexByte(before, '}')
}

func isRemark(before []byte) bool {
	before = bytes.TrimSpace(before)
	return bytes.HasPrefix(before, []byte("# ")) || bytes.HasPrefix(before, []byte("// "))
}

func isDoctest(before []byte) bool {
	before = bytes.TrimLeft(before, " \t")
	return bytes.HasPrefix(before, []byte(">>> ")) || bytes.HasPrefix(before, []byte("... "))
}

// isInTypeComment recognises "# type: T", "@param {T}" and "@jsx h".
func isInTypeComment(before []byte) bool {
	tag, brace := bytes.IndexByte(before, '@'), bytes.LastIndexByte(before, '{')
	isOpen := bytes.Count(before, []byte("{")) > bytes.Count(before, []byte("}"))
	return tag >= 0 && tag < brace && isOpen || bytes.Contains(before, []byte("# type:")) || bytes.Contains(before, []byte("@jsx"))
}
