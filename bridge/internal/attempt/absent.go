package attempt

import "slices"

// This file accounts for the files that a sparse checkout leaves off the disk.

type absentKey struct{ name string }

// GapIfAbsent records the files of code with a name that are tracked, but not on disk.
func (a *Attempt) GapIfAbsent(name string) {
	if len(a.Snapshot.Absent) == 0 {
		return
	}
	absent := Remember(a, absentKey{name}, func() []string { return a.Workspace.AbsentWith(a.question, a.Snapshot, name) })
	a.GapForAbsent(absent)
}

// OverlookAbsent says that a name matters only in files that are on disk, as a local's
// does. It has no effect once the name has been searched for.
func (a *Attempt) OverlookAbsent(name string) {
	Remember(a, absentKey{name}, func() []string { return nil })
}

// GapForAbsent records some files that a sparse checkout leaves out, if there are any.
func (a *Attempt) GapForAbsent(paths []string) {
	if len(paths) > 0 {
		a.Gap("this is a sparse checkout; to search the files that are not on disk, add them with git sparse-checkout add", paths...)
	}
}

// GapForAbsentDependents records each file that is not on disk and is in the language
// of a changed one, since its imports are not known.
func (a *Attempt) GapForAbsentDependents(changed []string) {
	var languages []string
	for _, path := range changed {
		if language := a.Servers.Language(path); language != nil && !slices.Contains(languages, language.Name()) {
			languages = append(languages, language.Name())
		}
	}
	a.GapForAbsent(Keep(a.Snapshot.Absent, func(path string) bool {
		language := a.Servers.Language(path)
		return language != nil && slices.Contains(languages, language.Name())
	}))
}
