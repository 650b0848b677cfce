package bridge

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/move"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/format"
)

// This file tells what a move is about, and where to.

// moveSpecs returns the source of a move: one path, or symbols.
func (b *Bridge) moveSpecs(root string, r Request) ([]resolve.Spec, error) {
	name := strings.Trim(strings.TrimSpace(r.Source), "`")
	info, err := os.Lstat(b.absolute(root, name))
	switch {
	case err == nil && info.Mode()&fs.ModeSymlink != 0:
		return nil, attempt.Miss("%s is a symbolic link; move what it leads to", name)
	case err == nil && (!info.IsDir() || strings.ContainsAny(name, `/\`) || !resolve.EndsLikeSource(r.Destination)),
		err != nil && resolve.EndsLikeSource(name) && strings.ContainsAny(name, `/\`):
		return []resolve.Spec{{Text: name, Place: resolve.Place{Path: name}, IsPath: true}}, nil
	}
	var specs []resolve.Spec
	for text := range strings.SplitSeq(name, ",") {
		spec, err := resolve.ParseSpec(strings.TrimSpace(text))
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

// destination returns a move's destination relative to the root, with any final "/". A path that
// is not there yet starts from the caller's folder if the source does, or if its own folder is there.
func (b *Bridge) destination(root string, r Request, isPath bool) (string, error) {
	name := strings.Trim(strings.TrimSpace(r.Destination), "`")
	native := filepath.FromSlash(name)
	fromCaller := filepath.Join(b.opts.Dir, native)
	target := b.absolute(root, name)
	if !filepath.IsAbs(native) && within(root, b.opts.Dir) {
		_, missing := os.Lstat(target)
		_, folderMissing := os.Lstat(filepath.Dir(fromCaller))
		source := strings.TrimSpace(r.Source)
		isSourceFromCaller := b.absolute(root, source) == filepath.Join(b.opts.Dir, filepath.FromSlash(source))
		if isPath && isSourceFromCaller || !isPath && missing != nil && folderMissing == nil {
			target = fromCaller
		}
	}
	holder, rel := b.locate([]string{root}, target)
	if holder != root {
		return "", attempt.Miss("%s is outside the workspace %s", name, root)
	}
	if strings.HasSuffix(filepath.ToSlash(native), "/") {
		rel += "/"
	}
	return rel, nil
}

func moveCode(a *attempt.Attempt, at routing, options edit.Options) (*format.Answer, error) {
	if at.specs[0].IsPath {
		return move.Files(a, at.specs[0].Place.Path, at.destination, options)
	}
	return move.Symbols(a, at.specs, at.destination, options)
}
