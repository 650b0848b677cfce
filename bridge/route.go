package bridge

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// routing is a request's workspace, and its paths made relative to that.
type routing struct {
	root      string
	elsewhere bool
	// isAnchored means that one of the request's paths is absolute.
	isAnchored bool
	place      resolve.Place
	specs      []resolve.Spec
	// in is the folder or glob that references are kept in.
	in string
	// destination is that of a move.
	destination string
	// beyond is a path outside every root. It is readable only if a server of
	// the default workspace has pointed to it.
	beyond string
}

func refusal(name string) error {
	return attempt.Miss("%s is outside the workspace; to grant its project, start lspbridge with --root", name)
}

var errNoRoot = attempt.Miss("there is no project here, and the home folder or a whole disk is not indexed; start lspbridge in a repository, or give it --root DIR")

func (b *Bridge) route(r Request) (routing, error) {
	roots := slices.Clone(b.opts.Roots)
	for _, granted := range r.Roots {
		if root, err := realDir(granted); err == nil && !workspace.TooBroad(root) {
			roots = append(roots, root)
		}
	}
	if len(roots) == 0 {
		return routing{}, errNoRoot
	}
	var at routing
	locate := func(place *resolve.Place) error {
		if place.Path == "" {
			return nil
		}
		at.isAnchored = at.isAnchored || filepath.IsAbs(filepath.FromSlash(place.Path))
		root, rel := b.locate(roots, place.Path)
		if root == "" {
			root, at.beyond = roots[0], filepath.FromSlash(rel)
		}
		if at.root != "" && at.root != root {
			return fmt.Errorf("%s is not in the workspace %s, as the request's other paths are", place.Path, at.root)
		}
		at.root, place.Path = root, rel
		return nil
	}
	at.place = resolve.Place{Path: strings.TrimSpace(r.Path)}
	if _, err := os.Lstat(b.absolute(roots[0], at.place.Path)); err != nil { // "a:1" may be a file's name
		at.place = resolve.ParsePlace(at.place.Path)
	}
	if err := locate(&at.place); err != nil {
		return at, err
	}
	if at.root != "" && at.root != roots[0] { // A symbol's place is relative to the same root.
		roots = slices.Insert(roots, 0, at.root)
		at.elsewhere = true
	}
	specs, err := b.specsOf(roots[0], r)
	if err != nil {
		return at, err
	}
	for _, spec := range specs {
		if err := locate(&spec.Place); err != nil {
			return at, err
		}
		if spec.Place.Path == "" && at.place.Path != "." {
			spec.Place = at.place
		}
		at.specs = append(at.specs, spec)
	}
	if at.root == "" {
		at.root = roots[0]
	}
	switch r.Op {
	case format.References:
		at.in, err = b.relativeFilter(at.root, r.In)
	case format.Move:
		at.destination, err = b.destination(at.root, r, at.specs[0].IsPath)
	}
	if err != nil {
		return at, err
	}
	at.elsewhere = at.elsewhere || at.root != roots[0]
	// A relative path that stays in the default root fits every worktree alike.
	isRootSure := !r.CallerMayHaveMoved || at.isAnchored || at.elsewhere
	if r.Writes() && !isRootSure && hasOtherWorktrees(at.root) {
		return at, askForWorktree(at.root)
	}
	return at, nil
}

// specsOf returns the symbols or the path that a request is about.
func (b *Bridge) specsOf(root string, r Request) ([]resolve.Spec, error) {
	var texts []string
	switch {
	case r.Op == format.Move:
		return b.moveSpecs(root, r)
	case r.Op == format.Definition:
		texts = resolve.SplitSpecs(r.Symbol)
	case r.takesSymbol():
		texts = []string{r.Symbol}
	}
	var specs []resolve.Spec
	for _, text := range texts {
		spec, err := b.parseSpec(root, text, r.Op)
		if err != nil {
			return nil, err
		}
		if spec.IsPath && r.Op != format.References && r.Op != format.Rename {
			return nil, attempt.Miss("%s is a path, not a symbol; outline lists its symbols, and references its importers", spec.Text)
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

// parseSpec takes "app/jobs.py" and "app/" for paths, and "jobs.py" too in a question that
// accepts one. A bare "app" is a symbol even if a folder has that name.
func (b *Bridge) parseSpec(root, text string, op format.Op) (resolve.Spec, error) {
	name := strings.Trim(strings.TrimSpace(text), "`")
	info, err := os.Stat(b.absolute(root, name))
	hasFolder := strings.ContainsAny(name, `/\`)
	isOnDisk := err == nil && (hasFolder || (op == format.References || op == format.Rename) && !info.IsDir())
	isSource := resolve.EndsLikeSource(name)
	if hasFolder && (isOnDisk || isSource) || isOnDisk && isSource {
		return resolve.Spec{Text: name, Place: resolve.Place{Path: name}, IsPath: true}, nil
	}
	return resolve.ParseSpec(text)
}

// Worktree returns the root around a folder if that is one of several worktrees, and else "".
func Worktree(dir string) string {
	dir, err := realDir(dir)
	if err != nil {
		return ""
	}
	if root := workspace.FindRoot(dir); root != "" && hasOtherWorktrees(root) {
		return root
	}
	return ""
}

func hasOtherWorktrees(root string) bool {
	for range workspace.OtherWorktrees(root) {
		return true
	}
	return false
}

func askForWorktree(root string) error {
	const maxListed = 10
	roots := slices.AppendSeq([]string{root}, workspace.OtherWorktrees(root))
	if more := len(roots) - maxListed; more > 0 {
		roots = append(roots[:maxListed], fmt.Sprintf("and %d more", more))
	}
	return attempt.Miss("nothing was changed: this repository has several worktrees; "+
		"repeat the call with path set to the absolute path of the one that you work in, or of a file in it: %s", strings.Join(roots, ", "))
}

// absolute reads a relative path from the caller's folder if that is in the
// workspace and has it. Otherwise it is relative to the root, as in answers.
func (b *Bridge) absolute(root, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	fromDir, fromRoot := filepath.Join(b.opts.Dir, name), filepath.Join(root, name)
	if _, err := os.Lstat(fromDir); err != nil {
		return fromRoot
	}
	if _, err := os.Lstat(fromRoot); err != nil || within(root, b.opts.Dir) {
		return fromDir
	}
	return fromRoot
}

// locate returns the root that holds a path once links are followed, and the
// path within it. For one in no root it returns "" and the absolute path.
func (b *Bridge) locate(roots []string, name string) (root, rel string) {
	target := followLinks(b.absolute(roots[0], name))
	for _, granted := range roots {
		if worktree := workspace.Worktree(granted, target); worktree != "" {
			granted = worktree
		}
		if within(granted, target) && len(granted) > len(root) {
			root = granted
		}
	}
	if root == "" {
		return "", filepath.ToSlash(target)
	}
	rel, _ = filepath.Rel(root, target)
	return root, filepath.ToSlash(rel)
}

// followLinks resolves as much of a path as exists.
func followLinks(name string) string {
	if target, err := workspace.RealPath(name); err == nil {
		return target
	}
	if name == filepath.Dir(name) {
		return name
	}
	return filepath.Join(followLinks(filepath.Dir(name)), filepath.Base(name))
}

func within(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rel)
}

func realDir(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(abs); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", name)
	}
	return workspace.RealPath(abs)
}
