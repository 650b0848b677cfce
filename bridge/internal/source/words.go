package source

import (
	"bytes"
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

// WordAt returns the identifier that starts at an offset, or "".
func WordAt(src []byte, offset int) string {
	_, length := NameAt(src[offset:], 0)
	return string(src[offset : offset+length])
}

// BOM is the byte order mark with which some editors begin a file.
const BOM = "\uFEFF"

// LineStart returns where the line around an offset begins, after any byte order mark.
func LineStart(src []byte, offset int) int {
	start := bytes.LastIndexByte(src[:offset], '\n') + 1
	if start == 0 && bytes.HasPrefix(src[:offset], []byte(BOM)) {
		return len(BOM)
	}
	return start
}

// LineEnd returns where the line around an offset ends, before its "\n" or "\r\n".
func LineEnd(src []byte, offset int) int {
	if i := bytes.IndexByte(src[offset:], '\n'); i >= 0 {
		return max(offset, len(bytes.TrimSuffix(src[:offset+i], []byte("\r"))))
	}
	return len(src)
}

// StartsLine reports whether only indentation stands before an offset on its line.
func StartsLine(src []byte, offset int) bool {
	before := bytes.TrimRight(src[:offset], " \t\f")
	return len(before) == 0 || before[len(before)-1] == '\n' || string(before) == BOM
}
