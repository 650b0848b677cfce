package workspace

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// A note waits in the history's folder until an answer carries it. On the disk it
// outlives a process that recovered an edit and was never asked anything.
const noteSuffix = ".note"

// maxNames is how many files a note names in one list.
const maxNames = 8

// HasNotes reports whether [Workspace.TakeNotes] has something to tell.
func (w *Workspace) HasNotes() bool { return len(filesEndingIn(string(w.history()), noteSuffix)) > 0 }

// TakeNotes returns what has happened to the files that nobody has been told, oldest
// first: above all, what became of an interrupted edit. Each note is returned once,
// so the caller must show it.
func (w *Workspace) TakeNotes() []string {
	var notes []string
	for _, name := range filesEndingIn(string(w.history()), noteSuffix) {
		note, err := os.ReadFile(name)
		if err == nil && os.Remove(name) == nil { // Otherwise another caller has it.
			notes = append(notes, string(note))
		}
	}
	return notes
}

func (w *Workspace) addNote(note string) error {
	// The random part is for a clock that ticks too slowly to tell two notes apart.
	name := fmt.Sprintf("%d-%.6s%s", time.Now().UnixNano(), rand.Text(), noteSuffix)
	_, err := w.saveText(name, note)
	return err
}

// report saves what is too long for a note, in place of the last report. It returns
// the phrase and the file's name, or "" if saving failed.
func (w *Workspace) report(j journal, phrase, text string) string {
	name, err := w.saveText("interrupted.patch", fmt.Sprintf("# %q\n%s", j.title(), text))
	if err != nil {
		return ""
	}
	return phrase + name
}

func (w *Workspace) saveText(base, text string) (name string, err error) {
	if err := os.MkdirAll(string(w.history()), 0o700); err != nil {
		return "", err
	}
	name = filepath.Join(string(w.history()), base)
	return name, atomic.WriteFile(name, strings.NewReader(text))
}

func someNames(rewrites []Rewrite) string {
	var names []string
	for _, r := range rewrites[:min(len(rewrites), maxNames)] {
		names = append(names, r.Path)
	}
	if more := len(rewrites) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, ", ")
}

// allNames writes lines that git apply passes over.
func allNames(heading string, rewrites []Rewrite) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s:\n", heading)
	for _, r := range rewrites {
		fmt.Fprintf(&b, "#   %q\n", r.Path)
	}
	return b.String()
}
