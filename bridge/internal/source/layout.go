package source

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// This file relates a declaration to the lines around it.

// CommentAbove returns the comment that ends on the line above an offset, if
// both begin their lines. One that is indented further closes the block above.
func (f *File) CommentAbove(src []byte, offset int) (Text, bool) {
	if !StartsLine(src, offset) {
		return Text{}, false
	}
	last := len(bytes.TrimRight(src[:offset], " \t\r\n")) - 1
	if last < 0 || bytes.Count(src[last:offset], []byte("\n")) != 1 {
		return Text{}, false
	}
	text, ok := f.TextAt(last)
	if !ok || !text.IsComment() || !StartsLine(src, text.Start) {
		return Text{}, false
	}
	return text, len(Indentation(src, text.Start)) <= len(Indentation(src, offset))
}

// DocStart returns where the comments right above a declaration begin, or else its start.
func (f *File) DocStart(src []byte, d *Decl) int {
	for start := d.Start; ; {
		above, ok := f.CommentAbove(src, start)
		if !ok || above.Kind == Pragma || IsLicence(src[above.Start:above.End]) {
			return start
		}
		start = above.Start
	}
}

// IsLicence reports whether a comment states a copyright or a licence.
func IsLicence(comment []byte) bool {
	return bytes.Contains(comment, []byte("SPDX-License")) || bytes.Contains(comment, []byte("Copyright"))
}

// SharesLines reports whether other code, or a part of a longer comment, stands on
// the first or the last line of a span.
func (f *File) SharesLines(src []byte, span Span) bool {
	lines := Span{LineStart(src, span.Start), LineEnd(src, span.End)}
	for _, edge := range []int{lines.Start, lines.End} {
		if text, ok := f.TextAt(edge); ok && text.Start < edge && bytes.Contains(src[text.Start:text.End], []byte("\n")) {
			return true
		}
	}
	before := f.Mask(src, Span{lines.Start, span.Start})
	after := f.Mask(src, Span{span.End, lines.End})
	return len(bytes.TrimSpace(before)) > 0 || len(bytes.Trim(after, " \t\r;,")) > 0
}

// Indentation returns the white space with which the line around an offset begins.
func Indentation(src []byte, offset int) string {
	line := src[LineStart(src, offset):]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// IndentedEnd returns the end of the last line that belongs to the declaration
// at an offset, going by indentation alone. It is a second witness to where a
// declaration ends, for a file whose brackets or quotes cannot be trusted.
//
// It is sure only if the first line opens a body, and no line of that is indented
// less than its first. Otherwise a deeper line may be a neighbour that is out of line.
func (f *File) IndentedEnd(src []byte, head int) (end int, sure bool) {
	own := Indentation(src, head)
	end, sure = LineEnd(src, head), true
	isOpen := f.endsInOpener(src, end)
	body := ""
	for {
		first := f.NextCode(src, end)
		if first == len(src) {
			return end, sure
		}
		indentation := Indentation(src, first)
		isBracket := strings.IndexByte(")]}>{", src[first]) >= 0 && !bytes.HasPrefix(src[first:], []byte(">>>>>>>"))
		switch {
		case indentation == own && isBracket:
			end, body = LineEnd(src, first), ""
			// A line such as ") {" or "):" closes only the header.
			isOpen = f.endsInOpener(src, end)
			if !isOpen {
				return end, sure
			}
		case strings.HasPrefix(own, indentation):
			return end, sure
		default:
			body = cmp.Or(body, indentation)
			end = LineEnd(src, first)
			sure = sure && isOpen && strings.HasPrefix(body, own) && strings.HasPrefix(indentation, body)
		}
	}
}

func (f *File) endsInOpener(src []byte, lineEnd int) bool {
	last := f.PreviousCode(src, lineEnd)
	return last >= 0 && strings.IndexByte("{([:>=", src[last]) >= 0
}

// Signature returns a declaration up to its body, on one line and without comments.
func (f *File) Signature(src []byte, d *Decl) string {
	end := d.HeaderEnd
	if end == 0 && d.Callable && d.Is(Function, Method, Constructor) {
		end = d.End
	} else if end == 0 {
		end = min(LineEnd(src, d.At), d.End)
	}
	if end < len(src) && src[end] == ';' && d.HeaderEnd == 0 {
		end++
	}
	return f.oneLine(src, Span{d.Head, max(d.Head, end)}, 200)
}

// DecoratorText returns a declaration's decorators on one line, or "".
func (f *File) DecoratorText(src []byte, d *Decl) string {
	return f.oneLine(src, Span{d.Start, d.Head}, 100)
}

// OneLine returns some code on one line and without comments, cut after longest bytes.
func (f *File) OneLine(src []byte, span Span, longest int) string {
	return f.oneLine(src, span, longest)
}

var (
	tidyBrackets = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")
	escapeBreaks = strings.NewReplacer("\r\n", `\n`, "\n", `\n`)
)

func (f *File) oneLine(src []byte, span Span, longest int) string {
	span.End = min(span.End, span.Start+6*longest)
	mask := f.Mask(src, span)
	var quoted []byte
	for i, c := range mask {
		if c == '"' {
			quoted = append(quoted, src[span.Start+i])
		}
	}
	// Strings are put back after tidying, so that their values stay as they are.
	text := []byte(tidyBrackets.Replace(strings.Join(strings.Fields(string(mask)), " ")))
	for i, c := range text {
		if c == '"' {
			text[i], quoted = quoted[0], quoted[1:]
		}
	}
	line := escapeBreaks.Replace(string(text))
	if len(line) > longest {
		return strings.ToValidUTF8(line[:longest], "") + "…"
	}
	return line
}

// MayMisread reports whether a syntax error may have made the parser misread an
// offset. That is so inside an error, and in any string of several lines, since
// one stray quote turns all the later ones inside out.
func (f *File) MayMisread(src []byte, offset int) bool {
	if len(f.Errors) == 0 {
		return false
	}
	text, inText := f.TextAt(offset)
	if !inText {
		return slices.ContainsFunc(f.Errors, func(e Span) bool { return e.Contains(offset) })
	}
	if text.IsComment() {
		// One that was left open runs to the end of the file, or of the next comment.
		comment := src[text.Start:text.End]
		opensAgain := len(comment) > 2 && bytes.Contains(comment[2:], comment[:2]) && bytes.Contains(comment, []byte("\n"))
		return opensAgain || text.End == len(src) && f.ErrorIn(text.Span)
	}
	return f.ErrorIn(text.Span) || bytes.Contains(src[text.Start:text.End], []byte("\n"))
}
