package lex

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"
)

// IsNameByte reports whether c can be part of an identifier in some language.
func IsNameByte(c byte) bool { return IsWordByte(c) || c == '$' || c >= utf8.RuneSelf }

// IsWordByte reports whether c is an ASCII letter, digit or underscore.
func IsWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}

// IsWordRune is the \w of "rg -w".
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return IsWordByte(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.Nd, unicode.Nl, unicode.M, unicode.Pc)
}

// Words returns the offset of every whole-word occurrence of name.
func Words(src []byte, name string) []int {
	var found []int
	needle := []byte(name)
	for at := 0; name != ""; at++ {
		i := bytes.Index(src[at:], needle)
		if i < 0 {
			break
		}
		at += i
		before, _ := utf8.DecodeLastRune(src[:at])
		after, _ := utf8.DecodeRune(src[at+len(name):])
		if !IsWordRune(before) && !IsWordRune(after) {
			found = append(found, at)
		}
	}
	return found
}

// NameAt returns the bounds of the identifier that holds offset or ends there.
func NameAt(src []byte, offset int) (start, end int) {
	for start = offset; start > 0; {
		r, size := utf8.DecodeLastRune(src[:start])
		if !IsWordRune(r) && r != '$' {
			break
		}
		start -= size
	}
	for end = offset; end < len(src); {
		r, size := utf8.DecodeRune(src[end:])
		if !IsWordRune(r) && r != '$' {
			break
		}
		end += size
	}
	return start, end
}

// Names yields the bounds of each identifier or keyword in the code between two offsets.
func (s *Source) Names(from, to int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := from; at < to; at++ {
			if !IsNameByte(s.Mask[at]) {
				continue
			}
			start, end := NameAt(s.Mask, at)
			if start == at && end > at && (s.Mask[at] < '0' || s.Mask[at] > '9') && !yield(start, end) {
				return
			}
			at = max(at, end-1)
		}
	}
}

// Before returns the token before offset, a name or one other byte, and its start.
func (s *Source) Before(offset int) (token string, start int) {
	end := len(bytes.TrimRight(s.Mask[:offset], " \t\r\n\\"))
	if end == 0 {
		return "", 0
	}
	if start, _ = NameAt(s.Mask[:end], end); start == end {
		start--
	}
	return string(s.Mask[start:end]), start
}

// After returns the token after offset, a name or one other byte, and its start.
func (s *Source) After(offset int) (token string, start int) {
	start = len(s.Mask) - len(bytes.TrimLeft(s.Mask[offset:], " \t\r\n\\"))
	if start == len(s.Mask) {
		return "", start
	}
	_, length := NameAt(s.Mask[start:], 0)
	return string(s.Mask[start : start+max(length, 1)]), start
}

// Opener returns the offset of the innermost bracket still open at offset, or -1.
// It looks back at most limit bytes.
func (s *Source) Opener(offset, limit int) int {
	depth := 0
	for at := offset - 1; at >= max(0, offset-limit); at-- {
		switch s.Mask[at] {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return -1
}

// Find returns the offset of the first of chars from offset on that lies in no
// bracket opened since. It stops at a closer of an earlier bracket, or the end.
func (s *Source) Find(offset int, chars string) int {
	depth := 0
	for at := offset; at < len(s.Mask); at++ {
		c := s.Mask[at]
		if depth == 0 && bytes.IndexByte([]byte(chars), c) >= 0 {
			return at
		}
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return len(s.Mask)
}
