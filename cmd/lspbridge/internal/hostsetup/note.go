package hostsetup

import "strings"

const noteMarker = "<!-- lspbridge -->"

// note names the commands too, since subagents may get no MCP instructions.
const note = noteMarker + "\n" +
	"## Finding code\n\n" +
	"When you know a symbol's name, use the lspbridge tools before grep: `find_definition` for its code,\n" +
	"`find_references` before changing it, `find_implementations` for overrides, `trace_calls` for callers\n" +
	"and `rename_symbol` to rename it. A bare name is enough, and answers reflect your latest edits.\n" +
	"In a shell, these are `lspbridge def|refs|impls|calls NAME` and `lspbridge rename OLD NEW`.\n" +
	"grep is enough for plain text.\n"

type noteEntry struct{}

func (noteEntry) addTo(text, newline string) (string, error) {
	if strings.Contains(text, noteMarker) {
		return text, nil
	}
	return appendBlock(text, note, newline), nil
}

// appendBlock adds lines to the end of text, after a blank line.
func appendBlock(text, block, newline string) string {
	for text != "" && !strings.HasSuffix(text, newline+newline) {
		text += newline
	}
	return text + strings.ReplaceAll(block, "\n", newline)
}
