package edit

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// fragment is the new text of an edit, with "\n" line breaks and no final one.
type fragment struct {
	text string
	// syntax has offsets into text. It holds comments and strings only.
	syntax *source.File
	// declared are the names of its outermost declarations.
	declared []string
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
	f := fragment{text: text, syntax: syntax}
	end := span.Start
	for _, d := range whole.Outline {
		if span.Contains(d.Start) && d.Start >= end {
			f.declared = append(f.declared, d.Name)
			end = d.End
		}
	}
	return f
}

// codeStart is the offset after any leading comments.
func (f fragment) codeStart() int { return f.syntax.NextCode([]byte(f.text), 0) }

// codeEnd is the offset before any closing comments.
func (f fragment) codeEnd() int { return f.syntax.PreviousCode([]byte(f.text), len(f.text)) + 1 }

func (f fragment) firstWord() string { return source.WordAt([]byte(f.text), f.codeStart()) }

// timesDeclared counts the outermost declarations of a name. With no tree it finds none.
func (f fragment) timesDeclared(name string) int {
	return len(attempt.Keep(f.declared, func(declared string) bool { return declared == name }))
}

// hasDirective reports whether one of the comments begins with the same word as a directive.
func (f fragment) hasDirective(directive string) bool {
	return slices.ContainsFunc(f.syntax.Texts, func(t source.Text) bool {
		return t.Kind == source.Directive && strings.Fields(f.text[t.Start:t.End])[0] == strings.Fields(directive)[0]
	})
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
	return fragment{f.text[:span.Start] + text + f.text[span.End:], syntax, f.declared}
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
	step := f.indentStep(own)
	offset := 0
	for i, line := range lines {
		if !f.continuesString(offset) && strings.TrimSpace(line) != "" {
			line = strings.TrimPrefix(line, own)
			if inner := source.Indentation([]byte(line), 0); tabs {
				line = strings.ReplaceAll(inner, step, "\t") + line[len(inner):]
			}
			lines[i] = indentation + line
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

// indentStep returns the spaces by which the first indented line of code goes in, or else four.
func (f fragment) indentStep(own string) string {
	offset := 0
	for line := range strings.Lines(f.text) {
		inner := source.Indentation([]byte(strings.TrimPrefix(line, own)), 0)
		if strings.HasPrefix(inner, " ") && strings.TrimSpace(line) != "" && f.syntax.IsCode(max(offset-1, 0)) {
			return inner
		}
		offset += len(line)
	}
	return "    "
}
