package hostsetup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	noteMarker = "<!-- lspbridge -->"
	noteStart  = noteMarker + "\n## Finding code\n\n"
	note       = noteStart + Advice
)

// Advice tells an agent when to use lspbridge. A model that is told to use it "before
// grep" runs grep afterwards, so this says that it contains the text search. It names the
// commands first, since subagents may get no MCP tools.
const Advice = "For a symbol's name, run `lspbridge` in place of grep, not beside it. It runs the same whole-word\n" +
	"text search over every file (code, comments, strings, docs), then has the compiler sort each hit,\n" +
	"so a second grep for that name finds nothing new. If it could not settle something, the answer says so.\n\n" +
	"- `lspbridge def NAME`: the whole declaration.\n" +
	"- `lspbridge refs NAME`: the declaration, every use and call, overrides, and mentions.\n" +
	"- `lspbridge impls NAME`: implementers, subclasses or overrides.\n" +
	"- `lspbridge rename OLD NEW`: searches, edits code and comments, type-checks, and lists what it changed\n" +
	"  and anything left. No search is needed before it, and no diff or grep after.\n\n" +
	"NAME is `name` or `Type.name`. Use grep for text that is not a symbol. The MCP tools `find_definition`,\n" +
	"`find_references`, `find_implementations` and `rename_symbol` do the same.\n"

// earlierNotes are those of earlier releases, which setup replaces unless someone has edited them.
var earlierNotes = []string{noteStart +
	"When you know a symbol's name, use the lspbridge tools before grep: `find_definition` for its code,\n" +
	"`find_references` before changing it, `find_implementations` for overrides, `trace_calls` for callers\n" +
	"and `rename_symbol` to rename it. A bare name is enough, and answers reflect your latest edits.\n" +
	"In a shell, these are `lspbridge def|refs|impls|calls NAME` and `lspbridge rename OLD NEW`.\n" +
	"grep is enough for plain text.\n",
}

// Claude Code reads AGENTS.md only while there is no CLAUDE.md, and opencode does the
// reverse. So a new file of either kind begins by pointing to the other.
const (
	agentsFile = "AGENTS.md"
	// The comment tells it from a user's own file of that one line, which removal must keep.
	agentsLead = "@AGENTS.md\n<!-- added by lspbridge setup -->\n"
)

var claudeFiles = []string{"CLAUDE.md", ".claude/CLAUDE.md"}

func claudeLead(name string) string {
	return "Read @" + name + " first: it has this project's instructions.\n"
}

type noteEntry struct {
	// lead begins the file, if that is new.
	lead string
}

// noteFor returns the entry for a file of instructions, such that making it hides no other.
func noteFor(root, name string) noteEntry {
	claudeFile := firstExisting(root, claudeFiles)
	switch {
	case exists(root, name):
	case name == claudeFile && hasOwnText(root, agentsFile):
		return noteEntry{agentsLead}
	case name == agentsFile && hasOwnText(root, claudeFile):
		return noteEntry{claudeLead(claudeFile)}
	}
	return noteEntry{}
}

// hasOwnText is false of a file that is missing, or that holds only the note.
func hasOwnText(root, name string) bool {
	info, err := os.Stat(filepath.Join(root, name))
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(note)) {
		return err == nil
	}
	content, _ := os.ReadFile(filepath.Join(root, name)) // What cannot be read is not the note.
	return string(content) != note
}

func (e noteEntry) addTo(text, newline string) (string, error) {
	for _, earlier := range earlierNotes {
		text = strings.Replace(text, withNewline(earlier, newline), withNewline(note, newline), 1)
	}
	if strings.Contains(text, noteMarker) {
		return text, nil
	}
	return appendBlock(e.lead+text, note, newline), nil
}

func (noteEntry) removeFrom(text, newline string) (string, error) {
	rest := text
	for _, known := range append([]string{note}, earlierNotes...) {
		rest = removeBlock(rest, known, newline)
	}
	leads := []string{agentsLead, claudeLead(claudeFiles[0]), claudeLead(claudeFiles[1])}
	if rest != text && slices.Contains(leads, rest) {
		return "", nil
	}
	return rest, nil
}

func withNewline(block, newline string) string { return strings.ReplaceAll(block, "\n", newline) }

// appendBlock adds lines to the end of text, after a blank line.
func appendBlock(text, block, newline string) string {
	for text != "" && !strings.HasSuffix(text, newline+newline) {
		text += newline
	}
	return text + withNewline(block, newline)
}

// removeBlock takes out what [appendBlock] has added, if it is still there.
func removeBlock(text, block, newline string) string {
	before, after, found := strings.Cut(text, withNewline(block, newline))
	if !found {
		return text
	}
	return joinAround(before, after, newline)
}

// joinAround closes the gap of a block, and drops the blank line that set it apart.
func joinAround(before, after, newline string) string {
	if strings.HasSuffix(before, newline+newline) && (after == "" || strings.HasPrefix(after, newline)) {
		before = strings.TrimSuffix(before, newline)
	}
	return before + after
}
