package hostsetup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Parts says what to add besides the server.
type Parts struct {
	Note bool
	// All is the note, the hooks and the skill, with the tools shown from the start.
	All bool
}

// file is a file and what belongs in it.
type file struct {
	name    string
	entries []entry
}

// Plan works out the changes that add lspbridge, the server's first. It writes nothing.
// The root must be absolute and free of links. An error is a [*RefusalError].
func (h Host) Plan(root string, parts Parts) ([]Change, error) {
	files := []file{{firstExisting(root, h.configs), []entry{h.server}}}
	if parts.All {
		files[0].entries[0] = h.server.direct()
	}
	if parts.Note || parts.All {
		name := firstExisting(root, h.notes)
		files = append(files, file{name, []entry{noteFor(root, name)}})
	}
	if parts.All {
		files = append(h.withHooks(files), file{h.skill, []entry{skillEntry{}}})
	}
	return planAll(root, files, false)
}

// PlanRemoval is [Host.Plan] for taking out all that setup may have added. It keeps a
// note or a skill that another host with the server reads too.
func (h Host) PlanRemoval(root string) ([]Change, error) {
	var files []file
	for _, name := range h.configs {
		files = append(files, file{name, []entry{h.server}})
	}
	files = h.withHooks(files)
	shared := h.sharedFiles(root)
	for _, name := range h.notes {
		if !slices.Contains(shared, resolved(root, name)) {
			files = append(files, file{name, []entry{noteEntry{}}})
		}
	}
	if !slices.Contains(shared, resolved(root, h.skill)) {
		files = append(files, file{h.skill, []entry{skillEntry{}}})
	}
	return planAll(root, slices.DeleteFunc(files, func(f file) bool { return !exists(root, f.name) }), true)
}

func (h Host) withHooks(files []file) []file {
	switch {
	case !h.HasHooks():
	case files[0].name == h.hooksFile:
		files[0].entries = append(files[0].entries, h.hooks)
	default:
		files = append(files, file{h.hooksFile, []entry{h.hooks}})
	}
	return files
}

// sharedFiles returns the note and the skill of each other host that has the server.
func (h Host) sharedFiles(root string) []string {
	var shared []string
	for _, other := range hosts {
		config := file{firstExisting(root, other.configs), []entry{other.server}}
		if c, err := plan(root, config, true); other.Name != h.Name && err == nil && c.Needed() {
			shared = append(shared, resolved(root, firstExisting(root, other.notes)), resolved(root, other.skill))
		}
	}
	return shared
}

// resolved is equal for two names of one file, as when CLAUDE.md links to AGENTS.md.
func resolved(root, name string) string {
	target, _ := followLinks(filepath.Join(root, name)) // A broken link is refused later.
	return target
}

func exists(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
	return err == nil
}

func firstExisting(root string, names []string) string {
	return names[max(slices.IndexFunc(names, func(name string) bool { return exists(root, name) }), 0)]
}

func planAll(root string, files []file, removes bool) ([]Change, error) {
	var changes []Change
	for _, f := range files {
		c, err := plan(root, f, removes)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(changes, func(other Change) bool { return other.target == c.target }) {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

func plan(root string, f file, removes bool) (Change, error) {
	c := Change{Name: f.name, root: root}
	err := c.load()
	if err == nil {
		c.after, err = f.rewrite(c.before, removes)
	}
	isEmptied := c.Needed() && !c.Deletes() && strings.TrimPrefix(c.after, byteOrderMark) == ""
	if isEmptied && strings.HasPrefix(filepath.Ext(c.Name), ".json") {
		c.after += "{}\n"
	}
	if err == nil && c.Needed() && !c.Creates {
		err = checkWritable(c.target)
	}
	if err == nil {
		return c, nil
	}
	refusal := &RefusalError{Name: c.Name, Reason: err}
	if !removes {
		refusal.Snippet, _ = f.rewrite("", false) // an empty file takes any entry
	}
	return Change{}, refusal
}

// rewrite keeps a file's byte order mark, and writes its kind of line ends.
func (f file) rewrite(content string, removes bool) (_ string, err error) {
	text, newline := strings.TrimPrefix(content, byteOrderMark), "\n"
	mark := strings.TrimSuffix(content, text)
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		newline = "\r\n"
	}
	for _, e := range f.entries {
		change := e.addTo
		if removes {
			change = e.removeFrom
		}
		if text, err = change(text, newline); err != nil {
			return "", err
		}
	}
	return mark + text, nil
}
