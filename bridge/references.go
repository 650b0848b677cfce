package bridge

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/importers"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/format"
)

// references gives the uses that pass a filter.
func references(a *attempt.Attempt, spec resolve.Spec, only, in string) (*format.Answer, error) {
	filter, err := refs.NewFilter(a, only, in)
	if err != nil {
		return nil, err
	}
	answer, err := allReferences(a, spec)
	if err == nil {
		filter.Apply(answer)
	}
	return answer, err
}

// allReferences gives the importers of a path. For a name that is no symbol, it offers the paths that may be meant.
func allReferences(a *attempt.Attempt, spec resolve.Spec) (*format.Answer, error) {
	if spec.IsPath {
		return importers.Answer(a, spec.Place.Path)
	}
	answer, err := refs.Answer(a, spec, review.Unlikely)
	if err == nil && (len(answer.Results) == 0 || answer.Results[0].Symbol.Path == "") {
		const mostOffered = 10
		if paths := importers.PathsFor(a, spec.Text); len(paths) > 0 {
			answer.Suggestions = paths[:min(len(paths), mostOffered)]
		}
	}
	return answer, err
}

// relativeFilter makes the folder or glob that references are kept in relative to the root.
func (b *Bridge) relativeFilter(root, in string) (string, error) {
	in = filepath.ToSlash(strings.TrimSpace(in))
	if in == "" {
		return "", nil
	}
	// Only the folders before the first wildcard can be looked up on disk.
	fixed, pattern := in, ""
	if wildcard := strings.IndexAny(in, "*?[{"); wildcard >= 0 {
		end := strings.LastIndexByte(in[:wildcard], '/') + 1
		fixed, pattern = in[:end], in[end:]
	}
	if fixed == "" {
		return path.Clean(pattern), nil
	}
	found, rel := b.locate([]string{root}, fixed)
	if found != root {
		return "", attempt.Miss("%s is not in the workspace %s, so no reference can be in it", in, root)
	}
	return path.Join(rel, pattern), nil
}
