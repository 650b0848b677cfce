package format

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes one line of a user's text safe to print: control characters
// other than tab, and those that reorder text, are spelled out.
func Escape(s string) string {
	unsafe := func(r rune) bool { return unicode.IsControl(r) && r != '\t' || unicode.Is(unicode.Bidi_Control, r) }
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func escapeLines(text string) string {
	split := strings.Split(text, "\n")
	for i, line := range split {
		split[i] = Escape(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(split, "\n")
}

// lines ends each non-empty item with a newline.
func lines(items ...string) string {
	var b strings.Builder
	for _, item := range items {
		if item != "" {
			b.WriteString(item + "\n")
		}
	}
	return b.String()
}

func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:max(limit-len("…"), 0)], "") + "…"
}

func plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// placePrefix matches the start of a hit's line. Source text cannot forge
// colour, since Escape has removed its control characters.
var placePrefix = regexp.MustCompile(`(?m)^( *)([^:\n]+):(\d+(?::\d+)?)(:| |$)`)

func colorize(text string) string {
	head, rest, _ := strings.Cut(text, "\n")
	return "\x1b[1m" + head + "\x1b[0m\n" + placePrefix.ReplaceAllString(rest, "$1\x1b[35m$2\x1b[0m:\x1b[32m$3\x1b[0m$4")
}

// Vimgrep renders every hit that a text answer would show, uncut, as
// "path:line:column:text" for an editor's quickfix list.
func Vimgrep(a *Answer) string {
	var b strings.Builder
	seen := map[place]bool{}
	results := a.Results
	if a.Edit != nil {
		results = append([]Result{{Hits: a.Edit.Review}}, results...)
	}
	if a.Changes != nil {
		results = []Result{{Hits: a.Changes.places()}}
	}
	for _, r := range results {
		for i := range r.Hits {
			h := &r.Hits[i]
			if h.Verdict == Other || h.Verdict == Unchecked || seen[h.place()] {
				continue
			}
			seen[h.place()] = true
			source := strings.Split(h.Text, "\n")
			text := source[0]
			if a.Op == Definition && h.Line-h.StartLine < len(source) {
				text = source[max(h.Line-h.StartLine, 0)]
			} else if a.Op == Diagnostics || h.Verdict == Error {
				text = string(h.Verdict) + ": " + h.Note
			}
			fmt.Fprintf(&b, "%s:%d:%d:%s\n", Escape(h.Path), h.Line, h.Column, Escape(text))
		}
	}
	return b.String()
}
