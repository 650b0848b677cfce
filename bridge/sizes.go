package bridge

import (
	"fmt"
	"strings"
)

// The most bytes in each part of a request.
const (
	maxPathBytes = 4096
	// maxSymbolsBytes is for a list of names. Each name has a smaller limit of its own.
	maxSymbolsBytes = 10_000
	maxPatternBytes = 4000
	maxNameBytes    = 1000
	maxWordBytes    = 100
	maxParamsBytes  = 1 << 20
	maxAlsoBytes    = MaxAlso * (maxPlaceBytes + len(", "))
)

const maxRoots = 1000

// checkSizes comes before anything else looks at a request: parsing a symbol or
// following a path can take much more than linear time. Its errors never repeat
// the value.
func (r *Request) checkSizes() error {
	if len(r.Roots) > maxRoots {
		return fmt.Errorf("a request grants at most %d roots", maxRoots)
	}
	longestRoot := 0
	for _, root := range r.Roots {
		longestRoot = max(longestRoot, len(root))
	}
	longestEdited := 0
	for _, f := range r.Edited {
		longestEdited = max(longestEdited, len(f.Path))
	}
	for _, part := range []struct {
		name        string
		size, limit int
	}{
		{"path", len(r.Path), maxPathBytes},
		{"an edited file's path", longestEdited, maxPathBytes},
		{"a root", longestRoot, maxPathBytes},
		{"a list of symbols", len(r.Symbol), maxSymbolsBytes},
		{"a pattern", len(r.Pattern), maxPatternBytes},
		{"only", len(r.Only), maxWordBytes},
		{"in", len(r.In), maxPathBytes},
		{"base", len(r.Base), maxNameBytes},
		{"the source", len(r.Source), maxSymbolsBytes},
		{"the destination", len(r.Destination), maxPathBytes},
		{"the new name", len(r.NewName), maxNameBytes},
		{"text", len(r.Text), MaxEditText},
		{"also", len(strings.Join(r.Also, ",")), maxAlsoBytes},
		{"the method", len(r.Method), maxNameBytes},
		{"the method's JSON", len(r.Params), maxParamsBytes},
		{"the operation", len(r.Op), maxWordBytes},
		{"direction", len(r.Direction), maxWordBytes},
		{"mentions", len(r.Mentions), maxWordBytes},
		{"action", len(r.Action), maxWordBytes},
	} {
		if part.size > part.limit {
			return fmt.Errorf("%s is at most %d bytes", part.name, part.limit)
		}
	}
	return nil
}
