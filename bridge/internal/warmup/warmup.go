// Package warmup loads a workspace ahead of the first question.
package warmup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const (
	// maxProjects bounds the projects of one language that are loaded ahead.
	maxProjects = 4
	// probeFiles is how many files are tried for a symbol to probe with.
	probeFiles = 20
	// The most files, and the largest, that are parsed ahead.
	maxParsed, largestParsed = 3000, 256 << 10
)

// Servers loads each language that has source files, by asking its server a real
// question in each of the largest projects. The notes of the answer hold the
// outcome for each language, as "language: text". A rare language is left for
// its first question, unless everyLanguage is set.
func Servers(a *attempt.Attempt, everyLanguage bool) (*format.Answer, error) {
	sources := 0
	byLanguage := map[string][]*workspace.File{}
	if everyLanguage {
		reportUnchosen(a)
	}
	for _, f := range a.Snapshot.Files {
		if f.Language != nil && !f.Ignored && a.Servers.Profile(f.LanguageName()) != nil {
			byLanguage[f.LanguageName()] = append(byLanguage[f.LanguageName()], f)
			sources++
		}
	}
	attempt.Each(slices.Sorted(maps.Keys(byLanguage)), func(_ int, language string) {
		files := byLanguage[language]
		if isRare(len(files), sources) && !everyLanguage {
			return
		}
		if files[0].Traits().OftenAuxiliary && len(byLanguage) > 1 {
			if missing, ok := errors.AsType[*profile.MissingError](a.Unavailable(language)); ok {
				a.Note("%s: %v", language, missing)
				return
			}
		}
		if !a.Start(language) {
			return
		}
		outcome := "no symbol to probe with"
		for _, project := range slices.Backward(projects(a, files)) {
			outcome = cmp.Or(probe(a, project), outcome)
		}
		if files[0].Traits().ImplicitInterfaces {
			indexMethods(a, files)
		}
		a.Note("%s: %s", language, outcome)
	})
	return &format.Answer{}, nil
}

// reportUnchosen says how to switch on the server of each language that is not rare.
func reportUnchosen(a *attempt.Attempt) {
	files := attempt.Keep(a.Snapshot.Code(), func(f *workspace.File) bool { return !f.Ignored })
	counts := map[string]int{}
	for _, f := range files {
		counts[f.LanguageName()]++
	}
	for language, count := range counts {
		if a.Servers.IsOff(language) && !isRare(count, len(files)) {
			a.Gap(a.Unavailable(language).Error())
		}
	}
}

// isRare reports whether a language has so few of the source files that its server
// will seldom be needed, and will start quickly if it is. Django's JavaScript is one.
func isRare(files, sources int) bool {
	const few, share = 200, 20
	return files < few && files*share < sources
}

// projects groups the files of one language by their nearest project file,
// largest group first and recently changed files first.
func projects(a *attempt.Attempt, files []*workspace.File) [][]*workspace.File {
	roots := map[string]bool{".": true}
	for _, marker := range a.Servers.Project().Markers {
		if slices.Contains(files[0].Traits().ProjectFiles, path.Base(marker)) {
			roots[path.Dir(marker)] = true
		}
	}
	groups := map[string][]*workspace.File{}
	for _, f := range files {
		dir := path.Dir(f.Path)
		for !roots[dir] {
			dir = path.Dir(dir)
		}
		if !strings.Contains("/"+f.Path, "/testdata/") {
			groups[dir] = append(groups[dir], f)
		}
	}
	sorted := slices.SortedFunc(maps.Values(groups), func(x, y []*workspace.File) int {
		return cmp.Or(len(y)-len(x), strings.Compare(x[0].Path, y[0].Path))
	})
	for _, group := range sorted {
		slices.SortStableFunc(group, newestFirst)
	}
	return sorted[:min(len(sorted), maxProjects)]
}

func newestFirst(x, y *workspace.File) int { return y.Modified().Compare(x.Modified()) }

// probe asks for the references of one symbol, and says how that went.
func probe(a *attempt.Attempt, files []*workspace.File) string {
	for _, f := range files[:min(len(files), probeFiles)] {
		// Not through the attempt: a change to it is no reason to warm up again.
		s, err := f.Load()
		if err != nil || s.IsBundle() || a.View(s).Loose || !a.View(s).IsDefault() {
			continue
		}
		for _, d := range a.Outline(s) {
			if d.Rank != source.Named || !d.IsSymbol() || !d.Callable && !d.IsType() {
				continue
			}
			began := time.Now()
			found, answered := a.References(attempt.SiteAt(s, d.At))
			if !answered {
				return ""
			}
			return fmt.Sprintf("references of %s in %s: %d found in %v", d.Qualified(), s.Path, len(found), time.Since(began).Round(time.Millisecond))
		}
	}
	return ""
}

// indexMethods asks what one method implements. The first such request makes the server
// index the methods of every dependency, which takes seconds.
func indexMethods(a *attempt.Attempt, files []*workspace.File) {
	for _, f := range files[:min(len(files), maxParsed)] {
		s, err := f.Load()
		if err != nil || !a.View(s).IsDefault() || a.View(s).NeedsOpen(f) {
			continue
		}
		for _, d := range a.Outline(s) {
			if d.Is(source.Method) && d.Rank == source.Named {
				a.Implementations(attempt.SiteAt(s, d.At))
				return
			}
		}
	}
}

// Likeliest returns the files that questions are likeliest to need: the recently changed ones.
func Likeliest(snapshot *workspace.Snapshot) []*workspace.File {
	files := attempt.Keep(snapshot.Files, func(f *workspace.File) bool {
		return f.Language != nil && !f.Ignored && f.Size() <= largestParsed
	})
	slices.SortStableFunc(files, newestFirst)
	files = files[:min(len(files), maxParsed)]
	// The files of a folder then come together, and so do most of one build configuration.
	slices.SortFunc(files, func(x, y *workspace.File) int { return strings.Compare(x.Path, y.Path) })
	return files
}

// Files parses some files, and has a server that loads lazily read them meanwhile.
func Files(ctx context.Context, a *attempt.Attempt, files []*workspace.File) {
	var sources []*workspace.Source
	for _, f := range files {
		// A file that cannot be read is reported by the question that needs it.
		if s, err := f.Load(); err == nil {
			sources = append(sources, s)
		}
	}
	forEach := func(do func(*workspace.Source)) func() {
		return func() {
			for i := 0; i < len(sources) && ctx.Err() == nil; i++ {
				do(sources[i])
			}
		}
	}
	attempt.Together(
		forEach(func(s *workspace.Source) {
			s.Syntax()
			imports.ReadAhead(s.File)
		}),
		forEach(func(s *workspace.Source) {
			if s.Traits().LoadsLazily && a.Servers.Ready(s.LanguageName()) && !s.IsBundle() {
				a.Prime(s)
			}
		}),
	)
	a.CheckAll(attempt.Keep(sources, func(s *workspace.Source) bool { return !a.View(s).Loose }))
}
