// Package lex tells code from comments and strings, fast enough to run on every
// file that a query touches. It never fails: an unterminated construct ends with
// its line or its file.
package lex

import (
	"bytes"
	"go/scanner"
	"go/token"
	"sort"
)

const bom = "\uFEFF"

// Class is what a stretch of source is.
type Class uint8

// The classes. Interpolations inside strings are Code.
const (
	Code Class = iota
	Comment
	// String also covers regular expressions and JSX text.
	String
)

// Span is a comment or a piece of a string, delimiters included.
type Span struct {
	Start, End int
	Class      Class
}

// Source is a lexed file.
type Source struct {
	Spans []Span
	// Mask is the file with each comment turned to spaces and each string to
	// double quotes, so that plain byte searches see code only. Line breaks
	// survive in comments but not in strings.
	Mask []byte
}

// Scan lexes src. A nil syntax means prose, which is one long comment.
func Scan(syntax *Syntax, src []byte) *Source {
	var spans []Span
	switch syntax {
	case nil:
		spans = []Span{{0, len(src), Comment}}
	case goSyntax:
		spans = scanGo(src)
	default:
		spans = scanByTable(syntax, src)
	}
	mask := bytes.Clone(src)
	if bytes.HasPrefix(mask, []byte(bom)) {
		copy(mask, "   ")
	}
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if span.Class == String {
				mask[i] = '"'
			} else if mask[i] != '\n' {
				mask[i] = ' '
			}
		}
	}
	return &Source{spans, mask}
}

// At returns the comment or string around offset, or a Span whose class is Code.
func (s *Source) At(offset int) Span {
	i := sort.Search(len(s.Spans), func(i int) bool { return s.Spans[i].End > offset })
	if i < len(s.Spans) && s.Spans[i].Start <= offset {
		return s.Spans[i]
	}
	return Span{offset, offset, Code}
}

func scanGo(src []byte) []Span {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, src, nil, scanner.ScanComments)
	var spans []Span
	for {
		pos, tok, literal := s.Scan()
		start := file.Offset(pos)
		// The scanner drops "\r" from comments and raw strings, so their
		// literals do not give their lengths.
		switch {
		case tok == token.EOF:
			return spans
		case tok == token.COMMENT && literal[1] == '/':
			spans = append(spans, Span{start, lineEnd(src, start), Comment})
		case tok == token.COMMENT:
			spans = append(spans, Span{start, past(src, start+2, "*/"), Comment})
		case tok == token.STRING && literal[0] == '`':
			spans = append(spans, Span{start, past(src, start+1, "`"), String})
		case tok == token.STRING || tok == token.CHAR:
			spans = append(spans, Span{start, start + len(literal), String})
		}
	}
}

// lineEnd returns the offset of the next "\n" or "\r\n", or the end.
func lineEnd(src []byte, from int) int {
	if i := bytes.IndexByte(src[from:], '\n'); i >= 0 {
		return len(bytes.TrimSuffix(src[:from+i], []byte("\r")))
	}
	return len(src)
}

// past returns the offset after the next closer, or the end.
func past(src []byte, from int, closer string) int {
	if i := bytes.Index(src[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	return len(src)
}
