package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// fragment is the new text of an edit, with "\n" line breaks and no final one.
type fragment struct {
	text string
	// syntax has offsets into text. It holds names and texts only.
	syntax *source.File
}

// newFragment parses text in the place of a block, since a method or a field is
// valid only inside its type.
func newFragment(b block, text string) fragment {
	text = strings.TrimPrefix(text, source.BOM)
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\n")
	blankLines := text[:len(text)-len(strings.TrimLeft(text, " \t\n"))]
	text = text[strings.LastIndexByte(blankLines, '\n')+1:]

	src := b.Bytes()
	whole := b.Language.Parse(b.Path, slices.Concat(src[:b.doc], []byte(text), src[b.end:]))
	span := source.Span{Start: b.doc, End: b.doc + len(text)}
	syntax := &source.File{Parsed: whole.Parsed}
	for _, t := range whole.Texts {
		if span.Contains(t.Start) {
			t.Span = source.Span{Start: t.Start - span.Start, End: min(t.End, span.End) - span.Start}
			syntax.Texts = append(syntax.Texts, t)
		}
	}
	for _, name := range whole.NamesIn(span) {
		syntax.AddName(int(name.Offset)-span.Start, name.Role)
	}
	return fragment{text, syntax}
}

// codeStart is the offset after any leading comments.
func (f fragment) codeStart() int { return f.syntax.NextCode([]byte(f.text), 0) }

// codeEnd is the offset before any closing comments.
func (f fragment) codeEnd() int { return f.syntax.PreviousCode([]byte(f.text), len(f.text)) + 1 }

func (f fragment) firstWord() string { return source.WordAt([]byte(f.text), f.codeStart()) }

// timesDeclared counts the declarations of a name, or with no tree its occurrences.
func (f fragment) timesDeclared(name string) int {
	n := 0
	for _, offset := range source.Words([]byte(f.text), name) {
		if role := f.syntax.RoleAt(offset); role.Has(source.Declares) || role != 0 && !f.syntax.Parsed {
			n++
		}
	}
	return n
}

// replaced returns the fragment with a span of its code changed.
func (f fragment) replaced(span source.Span, text string) fragment {
	shift := len(text) - (span.End - span.Start)
	syntax := &source.File{Parsed: f.syntax.Parsed, Texts: slices.Clone(f.syntax.Texts)}
	for i, t := range syntax.Texts {
		if t.Start >= span.End {
			syntax.Texts[i].Span = source.Span{Start: t.Start + shift, End: t.End + shift}
		}
	}
	return fragment{f.text[:span.Start] + text + f.text[span.End:], syntax}
}

// endedBy makes sure that the code ends in a separator, which may be "".
func (f fragment) endedBy(separator string) fragment {
	end := f.codeEnd()
	if end == 0 || strings.HasSuffix(f.text[:end], separator) {
		return f
	}
	return f.replaced(source.Span{Start: end, End: end}, separator)
}

// without drops the keyword that a list's items leave out, if the code begins with it.
func (f fragment) without(keyword string) fragment {
	start := f.codeStart()
	next := f.syntax.NextCode([]byte(f.text), min(start+len(keyword), len(f.text)))
	if keyword == "" || f.firstWord() != keyword || strings.HasPrefix(f.text[next:], "(") {
		return f
	}
	return f.replaced(source.Span{Start: start, End: next}, "")
}

// indented moves the text to an indentation. It leaves the inside of a string of
// several lines alone, unless that is a docstring.
func (f fragment) indented(indentation string, alwaysTabs bool) string {
	own := source.Indentation([]byte(f.text), 0)
	tabs := alwaysTabs || strings.HasPrefix(indentation, "\t")
	if own == indentation && !tabs {
		return f.text
	}
	lines := strings.Split(f.text, "\n")
	offset := 0
	for i, line := range lines {
		if !f.continuesString(offset) && strings.TrimSpace(line) != "" {
			lines[i] = indentation + withTabs(strings.TrimPrefix(line, own), tabs)
		}
		offset += len(line) + 1
	}
	return strings.Join(lines, "\n")
}

// continuesString reports whether the line at an offset begins inside a string.
func (f fragment) continuesString(lineStart int) bool {
	lineBreak, ok := f.syntax.TextAt(lineStart - 1)
	return ok && lineBreak.Kind == source.String
}

// withTabs turns each four spaces of a line's indentation into a tab, if wanted.
func withTabs(line string, wanted bool) string {
	indentation := source.Indentation([]byte(line), 0)
	if !wanted || bytes.Count([]byte(indentation), []byte(" "))%4 != 0 {
		return line
	}
	return strings.ReplaceAll(indentation, "    ", "\t") + line[len(indentation):]
}
