package generic

import (
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

var tidyBrackets = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

// HoverEntries returns the declarations in the first block of code of a hover, each on
// one line. There are several for a function with overloads.
func HoverEntries(hover string) []string {
	_, block, _ := strings.Cut(hover, "```")
	_, block, _ = strings.Cut(block, "\n")
	block, _, _ = strings.Cut(block, "\n```")
	var entries []string
	for line := range strings.Lines(block) {
		text := strings.TrimSpace(line)
		switch continues := strings.IndexByte(" \t)]}>", line[0]) >= 0; {
		case text == "":
		case continues && len(entries) > 0:
			entries[len(entries)-1] = tidyBrackets.Replace(entries[len(entries)-1] + " " + text)
		default:
			entries = append(entries, text)
		}
	}
	return entries
}

// CutHoverLabel splits "(parameter) x: int" into "parameter" and the rest.
func CutHoverLabel(code string) (label, rest string) {
	inside, hasBracket := strings.CutPrefix(code+" ", "(")
	label, rest, isClosed := strings.Cut(inside, ") ")
	isWords := strings.Trim(label, "abcdefghijklmnopqrstuvwxyz ") == ""
	if !hasBracket || !isClosed || !isWords || label == "" {
		return "", code
	}
	return label, strings.TrimSpace(rest)
}

// IndexOutside returns the first offset outside all brackets and quotes at which
// one of some marks begins, or -1. Angle brackets count, except in an arrow.
func IndexOutside(code string, marks ...string) int {
	depth, quote := 0, byte(0)
	for i := 0; i < len(code); i++ {
		for _, mark := range marks {
			if depth == 0 && quote == 0 && strings.HasPrefix(code[i:], mark) {
				return i
			}
		}
		switch c := code[i]; {
		case quote != 0 && c == '\\' && quote != '`':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case strings.HasPrefix(code[i:], "->") || strings.HasPrefix(code[i:], "=>") || strings.HasPrefix(code[i:], "<-"):
			i++
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		}
	}
	return -1
}

// IsName reports whether a text is one identifier, so that a probe can hold it as code.
func IsName(text string) bool {
	return text != "" && source.WordAt([]byte(text), 0) == text && (text[0] < '0' || text[0] > '9')
}
