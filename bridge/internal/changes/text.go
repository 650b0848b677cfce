package changes

import (
	"bytes"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// This file puts code in a form in which comments and spacing make no difference.

// codeOf returns some code without its comments, blank lines and holes. Indentation stays, relative to the first line.
func codeOf(s *workspace.Source, span source.Span, holes []source.Span) string {
	src := s.Bytes()
	span.End = min(span.End, len(src))
	code := bytes.Clone(src[span.Start:span.End])
	// The spaces and line breaks in a string count, so they are respelled as no code is.
	inString := strings.NewReplacer(" ", "\x01", "\t", "\x02", "\n", "\x03")
	for _, text := range s.Syntax().TextsIn(span) {
		part := code[max(text.Start, span.Start)-span.Start : min(text.End, span.End)-span.Start]
		switch text.Kind {
		case source.String:
			copy(part, inString.Replace(string(part)))
		case source.Comment, source.Docstring:
			blank(part)
		}
	}
	for _, hole := range holes {
		if span.Covers(hole) {
			blank(code[hole.Start-span.Start : hole.End-span.Start])
		}
	}
	margin := source.Indentation(src, span.Start)
	var out strings.Builder
	for line := range strings.Lines(strings.NewReplacer("\r", "", "\uFEFF", "").Replace(string(code))) {
		line = strings.TrimPrefix(line, margin)
		if fields := strings.Fields(line); len(fields) > 0 {
			out.WriteString(line[:len(line)-len(strings.TrimLeft(line, " \t"))] + strings.Join(fields, " ") + "\n")
		}
	}
	return out.String()
}

func blank(part []byte) {
	for i, c := range part {
		if c != '\n' {
			part[i] = ' '
		}
	}
}

// signatureOf returns what a user of a declaration depends on, on one line.
func signatureOf(s *workspace.Source, d *source.Decl) string {
	span := source.Span{Start: d.Head, End: max(d.HeaderEnd, d.Head)}
	if d.HeaderEnd == 0 {
		span.End = d.Head + valueStart(d, s.Syntax().Mask(s.Bytes(), source.Span{Start: d.Head, End: d.End}))
	}
	if d.Is(source.Variable, source.Constant) && s.Traits().FolderModules { // In a group it has no keyword.
		span.Start = d.At
	}
	oneLine := strings.Join(strings.Fields(codeOf(s, span, nil)), " ")
	return strings.NewReplacer("\x01", " ", "\x02", " ", "\x03", " ", "( ", "(", ", )", ")", ",)", ")", " )", ")").Replace(oneLine)
}

// valueStart returns where the value begins in the code of a declaration with no body, or else its length.
// The parameters of a function that is a value do not count as part of that.
func valueStart(d *source.Decl, code []byte) int {
	assigned := bytes.IndexByte(code, '=')
	switch {
	case assigned < 0, d.Is(source.Type):
		return len(code)
	case !d.Callable:
		return assigned
	case bytes.Contains(code[assigned+1:], []byte("=>")) && code[assigned+1] != '>':
		return assigned + bytes.Index(code[assigned:], []byte("=>"))
	case d.Is(source.Function, source.Method, source.Constructor):
		return len(code)
	}
	return assigned + max(bytes.IndexByte(code[assigned:], ':'), 0)
}

// squeezed drops all spacing.
func squeezed(code string) string { return strings.Join(strings.Fields(code), "") }

// useAt returns the line of a name, and the rest of its arguments if it is called.
func useAt(at site) string {
	const longestCall = 4000
	src := at.Bytes()
	span := source.Span{Start: source.LineStart(src, at.Offset), End: source.LineEnd(src, at.Offset)}
	depth := 0
	for i, c := range at.Syntax().Mask(src, source.Span{Start: at.Offset, End: min(at.Offset+longestCall, len(src))}) {
		if c == '\n' && depth <= 0 {
			span.End = at.Offset + i
			break
		}
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return squeezed(codeOf(at.Source, span, nil))
}
