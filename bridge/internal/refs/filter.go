package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/format"
)

// usesByKind are the values of "only" that choose by what a use does.
var usesByKind = map[string][]format.Use{
	"writes":  {format.UseWrite, format.UsePartWrite, format.UseAddress},
	"calls":   {format.UseCall},
	"imports": {format.UseImport},
}

// A Filter narrows an answer. A hit must have one of the uses, if any were asked for,
// and lie in a wanted file.
type Filter struct {
	a             *attempt.Attempt
	only          []string
	in            string
	uses          []format.Use
	source, tests bool
	// isGlob means that no file or folder has the path in.
	isGlob bool
}

// NewFilter checks the arguments, so that no search is wasted on a wrong one. Only is a
// list with commas, and in a path or a glob from the root.
func NewFilter(a *attempt.Attempt, only, in string) (*Filter, error) {
	f := &Filter{a: a, in: in}
	for _, kind := range strings.FieldsFunc(strings.ToLower(only), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch {
		case kind == "source":
			f.source = true
		case kind == "tests":
			f.tests = true
		case usesByKind[kind] != nil:
			f.uses = append(f.uses, usesByKind[kind]...)
		default:
			return nil, attempt.Miss("only must be writes, calls, imports, source or tests, or several with commas; not %q", kind)
		}
		f.only = append(f.only, kind)
	}
	if in == "" || len(a.Snapshot.Under(in)) > 0 {
		return f, nil
	}
	f.isGlob = true
	return f, f.checkGlob()
}

// checkGlob refuses one that matches no file, since the answer would look like one with no uses there.
func (f *Filter) checkGlob() error {
	const mostOffered = 5
	if !doublestar.ValidatePattern(f.in) {
		return attempt.Miss("in must be a folder, or a glob such as src/**/*_test.*; %q has an unclosed bracket", f.in)
	}
	var near []string
	for _, file := range f.a.Snapshot.Files {
		if file.Ignored {
			continue
		}
		if f.holds(file.Path) {
			return nil
		}
		for _, name := range append(lang.Folders(file.Path), file.Path) {
			if len(near) < mostOffered && strings.EqualFold(path.Base(name), path.Base(f.in)) && !slices.Contains(near, name) {
				near = append(near, name)
			}
		}
	}
	if len(near) > 0 {
		return attempt.Miss("no file is in %s; did you mean %s", f.in, strings.Join(near, ", "))
	}
	return attempt.Miss("no file of the workspace matches %s; in takes a folder, a file, or a glob from the root in which ** stands for any folders", f.in)
}

// holds reports whether a file, or a folder around it, is the one asked for. As in
// ripgrep, a glob with no slash matches at any depth.
func (f *Filter) holds(file string) bool {
	if !f.isGlob {
		_, isBelow := lang.Below(f.in, file)
		return f.in == "" || isBelow
	}
	pattern := f.in
	if !strings.Contains(pattern, "/") && strings.ContainsAny(pattern, "*?[{") {
		pattern = "**/" + pattern
	}
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/*/**", file) || doublestar.MatchUnvalidated(pattern, path.Dir(file))
}

func (f *Filter) keeps(h format.Hit) bool {
	hasUse := f.uses == nil || slices.Contains(f.uses, h.Use)
	isOfWantedFiles := f.source == f.tests || f.a.IsTest(h.Path) == f.tests
	return hasUse && isOfWantedFiles && f.holds(h.Path)
}

// Apply takes the other hits out of an answer, and counts them.
func (f *Filter) Apply(answer *format.Answer) {
	// Candidates are declarations to choose from, and must all be seen.
	if f.only == nil && f.in == "" || answer.Ambiguous || len(answer.Results) == 0 {
		return
	}
	if slices.Contains(f.only, "writes") {
		f.noteUnseenWrites(answer)
	}
	answer.Narrow(format.Filter{Only: f.only, In: f.in}, f.keeps)
}

// noteUnseenWrites tells of the hidden hits that may change the value all the same.
func (f *Filter) noteUnseenWrites(answer *format.Answer) {
	for _, result := range answer.Results {
		calls := attempt.Keep(result.Hits, func(h format.Hit) bool {
			isReceiver := h.Use == format.UseReceiver
			h.Use = format.UseWrite
			return isReceiver && h.Verdict == format.Reference && f.keeps(h)
		})
		if len(calls) > 0 {
			f.a.Note("a method is called on %s in %d of the hidden references, and may change it; the first is %s:%d",
				result.Symbol.Name, len(calls), calls[0].Path, calls[0].Line)
		}
	}
}
