package bridge

import (
	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/importers"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/format"
)

// references gives the importers of a path. For a name that is no symbol, it offers the paths that may be meant.
func references(a *attempt.Attempt, spec resolve.Spec, only, in string) (*format.Answer, error) {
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
func (b *Bridge) relativeFilter(root, in string) (string, error) { return in, nil }
