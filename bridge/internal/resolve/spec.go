package resolve

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
)

// maxSymbolLength bounds what can be a symbol, or a list of them.
const maxSymbolLength = 1000

// Place is a file or folder, and perhaps a position or a range of lines in it.
type Place struct {
	// Path is relative to the root; "" means no place.
	Path                  string
	Line, Column, EndLine int
}

// Spec is a symbol as it was asked for.
type Spec struct {
	// Text is what the caller wrote.
	Text string
	// Place is where the symbol is, if there is no name, or else narrows the name.
	Place Place
	// Name is the last part of a qualified name, and Qualifiers are the others.
	Name       string
	Qualifiers []string
	// IsPath means that Place is a whole file or folder, and that no symbol is meant.
	IsPath bool
	// servedOnly leaves out the files of languages that have no server.
	servedOnly bool
	// MayMeanLocal has a line stand for a local variable that it declares, before what it calls.
	MayMeanLocal bool
}

// These read what a person types, not source code.
var (
	placeSuffix  = regexp.MustCompile(`^(.+?)(?::|#L)(\d+)(?:(?::(\d+))|(?:-L?(\d*)))?:?$`)
	fileThenName = regexp.MustCompile(`^(.+\.\w{1,6})::?([^\d:].*)$`)
	decoration   = regexp.MustCompile("^[`'\"@]*(?:(?:async|def|class|func|function|type|const|var|let|interface|new) +)*")
	receiver     = regexp.MustCompile(`\((?:\w+ )?\*?(\w+)(?:\[.*?\])?\)[. ]+`)
	separators   = regexp.MustCompile(`::|->|[./#]`)
)

// ParsePlace splits "a.py", "a.py:42", "a.py:42:7" or "a.py:10-20".
func ParsePlace(text string) Place {
	m := placeSuffix.FindStringSubmatch(text)
	if m == nil {
		return Place{Path: text}
	}
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	place := Place{Path: m[1], Line: max(number(m[2]), 1), Column: number(m[3]), EndLine: number(m[4])}
	if strings.HasSuffix(text, "-") {
		place.EndLine = 1<<31 - 1
	}
	return place
}

// ParseSpec understands the forms in which people and models write a symbol. The
// path of a place is left as it was written.
func ParseSpec(text string) (Spec, error) {
	text = strings.TrimSpace(text)
	spec := Spec{Text: text}
	if len(text) > maxSymbolLength {
		return spec, fmt.Errorf("a symbol is at most %d bytes", maxSymbolLength)
	}
	if place := ParsePlace(strings.Trim(text, "`")); place.Line > 0 {
		spec.Place = place
		return spec, nil
	}
	if m := fileThenName.FindStringSubmatch(text); m != nil && registry.For(m[1]) != nil {
		spec.Place.Path, text = m[1], m[2]
	}
	text = receiver.ReplaceAllString(decoration.ReplaceAllString(text, ""), "$1.")
	if i := strings.IndexAny(text, "(<[`'\";"); i >= 0 {
		text = text[:i]
	}
	// Of an import path, only the last part is sure to be a folder.
	if first, _, ok := strings.Cut(text, "/"); ok && strings.Contains(first, ".") && strings.Contains(path.Base(text), ".") {
		text = path.Base(text)
	}
	parts := slices.DeleteFunc(separators.Split(strings.TrimSpace(text), -1), func(s string) bool { return s == "" || s == "prototype" })
	if len(parts) == 0 || strings.ContainsFunc(attempt.Last(parts), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return spec, fmt.Errorf("%q is not a symbol; give a name (Close), a qualified name (Server.Close) or a place (src/a.py:42)", spec.Text)
	}
	spec.Name, spec.Qualifiers = attempt.Last(parts), parts[:len(parts)-1]
	return spec, nil
}

// EndsLikeSource is true of "src/a.py", and false of the field in "src/a.py:Event.ts".
func EndsLikeSource(text string) bool {
	return registry.For(text) != nil && !fileThenName.MatchString(text)
}

// SplitSpecs splits "a, b c" into names, unless it is one signature or place.
func SplitSpecs(text string) []string {
	var names []string
	for part := range strings.SplitSeq(text, ",") {
		if strings.Count(part, "(") != strings.Count(part, ")") || strings.Count(part, "<") != strings.Count(part, ">") {
			return []string{text}
		}
		part = strings.TrimSpace(part)
		if ParsePlace(part).Line > 0 || strings.Contains(part, "(") {
			names = append(names, part)
		} else {
			names = append(names, strings.Fields(decoration.ReplaceAllString(part, ""))...)
		}
	}
	if len(names) <= 1 {
		return []string{text}
	}
	return names
}

// IsWildcard reports whether the name is a pattern such as "*Store".
func (s Spec) IsWildcard() bool { return strings.ContainsAny(s.Name, "*?") }

// Holds reports whether a file is the place, or lies in it. No place holds every file.
func (p Place) Holds(file string) bool {
	return p.Path == "" || p.Path == "." || file == p.Path || strings.HasPrefix(file, p.Path+"/")
}
