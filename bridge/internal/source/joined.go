package source

import (
	"bytes"
	"strings"
)

// This file puts a signature, a call or an import that spans several lines on one.

const (
	longestSignature = 400
	// longestArguments is how many bytes of a call are added to its first line.
	longestArguments = 60
)

// JoinedSignature returns the line of a declaration's name with the rest of its
// signature, or "" if the signature ends on that line.
func (f *File) JoinedSignature(src []byte, d *Decl) string {
	end := d.HeaderEnd
	if end == 0 && d.Callable && d.Is(Function, Method, Constructor) {
		end = d.End
	}
	if end == 0 || f.PreviousCode(src, end) < LineEnd(src, d.At) {
		return ""
	}
	return f.oneLine(src, Span{LineStart(src, d.At), end}, longestSignature)
}

// JoinedCall returns the line of a called name with the start of the arguments below
// it. It returns "" if they end on that line, or go on with the body of a function.
func (f *File) JoinedCall(src []byte, name int) string {
	line := Span{LineStart(src, name), LineEnd(src, name)}
	code := f.Mask(src, Span{name, min(len(src), line.End+6*longestArguments)})
	onLine := bytes.TrimSpace(code[:line.End-name])
	open := bytes.IndexByte(onLine, '(')
	if open < 0 || !isCallee(onLine[:open]) || opensBody(onLine) {
		return ""
	}
	end := name + open + bracketsEnd(code[open:])
	if end <= line.End {
		return ""
	}
	first := len(bytes.TrimSpace(src[line.Start:line.End]))
	return f.oneLine(src, Span{line.Start, end}, first+longestArguments)
}

// JoinedImport returns an import that spans several lines on one, or else "".
func (f *File) JoinedImport(src []byte, imported Import) string {
	if imported.End <= LineEnd(src, imported.Start) {
		return ""
	}
	return f.oneLine(src, imported.Span, longestSignature/2)
}

// isCallee is true of a name alone, or with its type arguments.
func isCallee(code []byte) bool {
	rest := code[len(WordAt(code, 0)):]
	return len(rest) == 0 || rest[0] == '<' || rest[0] == '['
}

// opensBody tells "() => {" and "func() error {" from the literals of "f({" and "f(a, {".
func opensBody(line []byte) bool {
	head, ok := bytes.CutSuffix(line, []byte(" {"))
	return ok && strings.IndexByte(",:=(", head[len(head)-1]) < 0
}

// bracketsEnd returns the length of the brackets with which code begins, or else of all of it.
func bracketsEnd(code []byte) int {
	depth := 0
	for i, c := range code {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(code)
}
