package workspace

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// largestAsset is the size past which a file that is not source code counts as empty
// in HEAD's version of a workspace. A server cares at most that it exists.
const largestAsset = 4 << 20

// Head is how a snapshot differs from git's HEAD.
type Head struct {
	// Commit is "" in a repository that has none yet.
	Commit string
	// Changed are the paths that differ, in order: changed, new and deleted files.
	Changed []string
	// Content is HEAD's version of each of those that it has.
	Content map[string][]byte
	// Unread says why Content is empty, if git could not give it.
	Unread error
	// links are the targets of HEAD's symbolic links, which no snapshot has.
	links map[string]string
}

// Head reads HEAD's files as they are stored, so no filter runs.
func (w *Workspace) Head(ctx context.Context, s *Snapshot) (*Head, error) {
	changed, err := w.Changed(ctx)
	if err != nil {
		return nil, err
	}
	head := &Head{Content: map[string][]byte{}, links: map[string]string{}}
	head.Changed = slices.DeleteFunc(changed, s.InDependency)
	commit, _ := w.gitOutput(ctx, "", "", "rev-parse", "--quiet", "--verify", "HEAD") // fails if there is no commit
	head.Commit = strings.TrimSpace(string(commit))
	if head.Commit != "" && len(head.Changed) > 0 {
		head.Unread = w.readHead(ctx, head)
	}
	return head, ctx.Err()
}

// blob is a file in a commit.
type blob struct {
	path, id string
	size     int
	isLink   bool
}

func (w *Workspace) blobs(ctx context.Context, commit string) ([]blob, error) {
	lines, err := w.git(ctx, "", "ls-tree", "-r", "-z", "--long", commit)
	var found []blob
	for _, line := range lines {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type, id and size
		if len(fields) != 4 || fields[1] != "blob" || !filepath.IsLocal(name) {
			continue
		}
		size, _ := strconv.Atoi(fields[3]) // A partial clone may lack the blob; reading it reports that.
		found = append(found, blob{path: name, id: fields[2], size: size, isLink: fields[0] == "120000"})
	}
	return found, err
}

func (w *Workspace) readHead(ctx context.Context, head *Head) error {
	all, err := w.blobs(ctx, head.Commit)
	if err != nil {
		return err
	}
	content := map[string][]byte{}
	var wanted []blob
	var ids strings.Builder
	for _, b := range all {
		_, isChanged := slices.BinarySearch(head.Changed, b.path)
		if isChanged && w.countsAsEmpty(b.path, int64(b.size)) {
			content[b.path] = []byte{}
		} else if isChanged || b.isLink {
			wanted = append(wanted, b)
			ids.WriteString(b.id + "\n")
		}
	}
	out, err := w.gitOutput(ctx, "", ids.String(), "cat-file", "--batch")
	if err != nil {
		return err
	}
	for _, b := range wanted { // Each is a header line, the content, and a line break.
		rest, ok := bytes.CutPrefix(out, fmt.Appendf(nil, "%s blob %d\n", b.id, b.size))
		if !ok || len(rest) <= b.size {
			return fmt.Errorf("git does not have HEAD's version of %s", b.path)
		}
		if b.isLink {
			head.links[b.path] = string(rest[:b.size])
		} else {
			content[b.path] = rest[:b.size:b.size]
		}
		out = rest[b.size+1:]
	}
	head.Content = content
	return nil
}

func (w *Workspace) countsAsEmpty(name string, size int64) bool {
	return size > largestAsset && w.opts.Language(name) == nil
}
