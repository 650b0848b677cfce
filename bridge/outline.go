package bridge

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/outline"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/format"
)

// outlineOf answers about a path, or else about a type. Asked is the path as the caller wrote it.
func outlineOf(a *attempt.Attempt, asked string, at routing) (*format.Answer, error) {
	name := cmp.Or(at.place.Path, ".")
	if at.place.Line > 0 && at.place.EndLine == 0 {
		if answer := outline.OfTypeAt(a, at.place); answer != nil {
			return answer, nil
		}
	}
	answer, noPath := outline.Answer(a, name)
	if !errors.Is(noPath, attempt.ErrMiss) || a.IsOnDisk(name) || !mayNameType(asked) {
		return answer, noPath
	}
	spec, err := resolve.ParseSpec(name)
	if err != nil {
		return nil, noPath
	}
	answer, near, err := outline.OfType(a, spec)
	if answer != nil || err != nil {
		return answer, err
	}
	near = slices.Concat(near, resolve.Suggest(a, spec))
	if a.HasGaps() || spec.IsCapitalized() {
		return &format.Answer{Op: format.Outline, Subject: spec.Text, Members: true, Suggestions: near}, nil
	}
	if len(near) > 0 {
		return nil, attempt.Miss("%v, and no type of that name; did you mean %s", noPath, strings.Join(near, ", "))
	}
	return nil, attempt.Miss("%v, and no type of that name", noPath)
}

// mayNameType is false of "src/a.py" and "src/util", and true of "net/http.Client" and "src/a.py:Store".
func mayNameType(asked string) bool {
	asked = strings.TrimSpace(asked)
	isFolder := strings.ContainsAny(asked, `/\`) && !strings.Contains(path.Base(asked), ".")
	isHidden := strings.HasPrefix(path.Base(asked), ".")
	return !isFolder && !isHidden && !resolve.EndsLikeSource(asked) && resolve.ParsePlace(asked).Line == 0
}
