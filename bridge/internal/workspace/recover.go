package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// progress sorts the files of an unfinished edit by what they hold now.
type progress struct {
	// made hold the edit's content, and unmade have nothing of it.
	made, unmade []Rewrite
	// changed hold someone else's content, which may be built on the edit's.
	changed []Rewrite
}

func (p progress) isAbsent() bool { return len(p.made)+len(p.changed) == 0 }

func (p progress) isWhole() bool { return len(p.unmade)+len(p.changed) == 0 }

// changedFile returns a reason not to roll back, or "".
func (p progress) changedFile() string {
	if len(p.changed) == 0 {
		return ""
	}
	return changedSince(p.changed[0].Path)
}

func (w *Workspace) progressOf(rewrites []Rewrite) progress {
	var p progress
	for _, r := range rewrites {
		switch {
		case w.verifyOld(r.reversed()) == nil:
			p.made = append(p.made, r)
		case w.verifyOld(r) == nil || w.isStaged(r.Path):
			p.unmade = append(p.unmade, r)
		default:
			p.changed = append(p.changed, r)
		}
	}
	return p
}

// recoverJournal deals with the edit of a process that died, if there is one, and
// leaves a note of what it did. It can itself be interrupted and repeated.
func (w *Workspace) recoverJournal() error {
	data, err := os.ReadFile(w.journal)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("an edit was interrupted, and its journal cannot be read: %w", err)
	}
	j, ok := decodeJournal(data)
	if !ok {
		return w.setJournalAside()
	}
	p, outcome, err := w.resolveEdit(j)
	if err != nil {
		return err
	}
	note := j.title() + " was interrupted, and " + outcome
	w.discardStaged(j.Rewrites) // makes room for the note
	err = w.addNote(note)
	if err == nil {
		err = w.closeJournal(j, p)
	}
	if err != nil {
		return fmt.Errorf("%s; recording that failed, and the next command will try again from %s: %w", note, w.journal, err)
	}
	return nil
}

func (w *Workspace) setJournalAside() error {
	aside := w.journal + ".unreadable"
	err := w.addNote("an edit was interrupted and may be half done, so check your files; its journal is damaged or from a later lspbridge, and is now " + aside)
	if err != nil {
		return err
	}
	return os.Rename(w.journal, aside)
}

// resolveEdit rolls an edit back if it is half done and nobody has worked since.
// Otherwise it touches no file. It returns where that leaves them, also in words.
func (w *Workspace) resolveEdit(j journal) (p progress, outcome string, err error) {
	if j.Staging {
		return progress{unmade: j.Rewrites}, "had changed no file", nil
	}
	p = w.progressOf(j.Rewrites)
	switch {
	case p.isAbsent():
		return p, "is in none of its files: " + someNames(p.unmade), nil
	case p.isWhole():
		return p, "is kept, because all its files have it: " + someNames(p.made), nil
	}
	obstacle, err := w.laterWork(j, p)
	if err != nil {
		return p, "", err
	}
	made := p.made
	if obstacle == "" {
		obstacle = w.restore(j, &p)
	}
	if obstacle != "" {
		return p, w.describeLeft(j, p, obstacle), nil
	}
	outcome = "is rolled back; restored: " + someNames(made)
	if len(made) > maxNames {
		outcome += w.report(j, "; all are listed in ", allNames("restored", made))
	}
	return p, outcome, nil
}

// restore moves the files that hold an edit back among the unmade. It returns why
// it could not, or "".
func (w *Workspace) restore(j journal, p *progress) (obstacle string) {
	w.discardStaged(j.Rewrites) // makes room
	var reversed []Rewrite
	for _, r := range p.made {
		reversed = append(reversed, r.reversed())
	}
	reversed = inSafeOrder(reversed)
	staged, err := w.stageAll(reversed, backward)
	if err != nil {
		return fmt.Sprintf("rolling it back failed (%v)", err)
	}
	for _, file := range staged {
		if err := w.replace(file); err != nil {
			return fmt.Sprintf("rolling it back failed (%v)", err)
		}
		p.unmade = append(p.unmade, file.reversed())
		p.made = slices.DeleteFunc(slices.Clone(p.made), func(r Rewrite) bool { return r.Path == file.Path })
	}
	return ""
}

// describeLeft tells which files have an edit that is left as it is, and how to go on.
func (w *Workspace) describeLeft(j journal, p progress, obstacle string) string {
	parts := []string{"is left HALF DONE, because " + obstacle}
	if len(p.unmade) == 0 {
		parts[0] = "is left as it is, because " + obstacle
	}
	var listing string
	for _, group := range []struct {
		heading string
		files   []Rewrite
	}{{"files with it", p.made}, {"files without it", p.unmade}, {"files changed since, which may have it", p.changed}} {
		if len(group.files) > 0 {
			parts = append(parts, group.heading+": "+someNames(group.files))
			listing += allNames(group.heading, group.files)
		}
	}
	hasRecord := exists(w.history().file(j.Adds, recordSuffix))
	if hasRecord && len(p.changed) == 0 && !(Edit{Rewrites: j.Rewrites}).TooLargeToUndo() {
		parts = append(parts, "undo takes it back")
	}
	if len(p.unmade) == 0 {
		return strings.Join(parts, "; ") + w.report(j, "; all are listed in ", listing)
	}
	rest := slices.Clone(p.unmade)
	slices.SortFunc(rest, func(a, b Rewrite) int { return strings.Compare(a.Path, b.Path) })
	return strings.Join(parts, "; ") + w.report(j, "; the full lists, and a patch of the rest for git apply, are in ", listing+Patch(rest))
}
