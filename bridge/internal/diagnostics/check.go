package diagnostics

import (
	"maps"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const (
	// maxFiles bounds one question.
	maxFiles = 500
	// maxPassed bounds the further files that are found free of errors without a server.
	maxPassed = 2000
	// batchSize is how many files are opened and checked together.
	batchSize = 20
)

// checker collects the errors and warnings of files.
type checker struct {
	a                *attempt.Attempt
	errors, warnings []format.Hit
	// tried were given to a server, and passed needed none.
	tried, passed []string
	checked       map[string]bool
	// checksImport adds the broken imports of files that get no type check. Those are
	// worth having only where errors are compared with earlier ones.
	checksImport importFilter
	// checkOf returns nil for a file that its language's usual server checks.
	checkOf func(*workspace.File) *profile.Check
	// builds are those in which a file is checked besides its own.
	builds []servers.Variant
}

func newChecker(a *attempt.Attempt) *checker {
	usualServer := func(*workspace.File) *profile.Check { return nil }
	return &checker{a: a, checked: map[string]bool{}, checksImport: everyImport, checkOf: usualServer}
}

// check tries every file. One that no server checks leaves a gap.
func (c *checker) check(files []*workspace.File) {
	for batch := range slices.Chunk(files, batchSize) {
		var sources []*workspace.Source
		for _, f := range batch {
			c.tried = append(c.tried, f.Path)
			if s := c.a.Load(f); s != nil {
				sources = append(sources, s)
			}
		}
		found := c.diagnose(sources)
		c.addOtherBuilds(found, sources)
		for _, s := range sources {
			if problems, ok := found[s]; ok {
				c.checked[s.Path] = true
				if c.checksImport != nil {
					problems = slices.Concat(problems, brokenImports(c.a, s, problems, c.checksImport))
				}
				c.describe(s, problems)
			}
		}
	}
}

// passClean counts the files that surely have no error as checked, and returns the others.
// It asks no server.
func (c *checker) passClean(files []*workspace.File, e Edit) []*workspace.File {
	var sources []*workspace.Source
	for _, f := range files {
		if len(c.passed)+len(sources) == maxPassed || !c.a.ChecksInProcess(f.LanguageName()) {
			continue
		}
		if s := c.a.Load(f); s != nil {
			sources = append(sources, s)
		}
	}
	doubtful := mayHaveErrors(c.a, sources, e)
	for _, build := range c.builds {
		maps.Copy(doubtful, mayHaveErrors(c.a.InBuild(build), c.alsoIn(build, sources), e))
	}
	for _, s := range sources {
		if !doubtful[s] {
			c.passed, c.checked[s.Path] = append(c.passed, s.Path), true
		}
	}
	return attempt.Keep(files, func(f *workspace.File) bool { return !c.checked[f.Path] })
}

// mayHaveErrors returns the files that a check in this process cannot clear.
func mayHaveErrors(a *attempt.Attempt, sources []*workspace.Source, e Edit) map[*workspace.Source]bool {
	a.CheckAll(sources)
	doubtful := map[*workspace.Source]bool{}
	for _, s := range sources {
		sound, isSure := a.HasNoErrors(s)
		view := a.View(s)
		serverHasLooked := e.ClearedByServer && view.IsDefault() && !view.NeedsOpen(s.File)
		isClear := sound && (isSure || serverHasLooked || e.IsRename && a.ShowsRenameErrors(s))
		if !isClear {
			doubtful[s] = true
		}
	}
	return doubtful
}

// checkUntil takes step files at once, and stops at a time or at maxFiles. The caller
// must account for the files that are left.
func (c *checker) checkUntil(stop time.Time, step int, files []*workspace.File) (left []*workspace.File) {
	for len(files) > 0 && len(c.tried) < maxFiles && time.Now().Before(stop) {
		n := min(step, len(files), maxFiles-len(c.tried))
		c.check(files[:n])
		files = files[n:]
	}
	return files
}

func (c *checker) describe(s *workspace.Source, found []lspclient.Diagnostic) {
	slices.SortStableFunc(found, func(x, y lspclient.Diagnostic) int { return x.Offset - y.Offset })
	for _, d := range slices.Compact(found) {
		verdict := format.Verdict(d.Severity)
		if verdict != format.Error && verdict != format.Warning {
			continue
		}
		h := c.a.Hit(attempt.SiteAt(s, d.Offset), verdict)
		h.Note = d.Message
		if verdict == format.Error {
			c.errors = append(c.errors, h)
		} else {
			c.warnings = append(c.warnings, h)
		}
	}
}

func (c *checker) inspection() Inspection {
	return Inspection{Errors: c.errors, Tried: slices.Concat(c.tried, c.passed), Checked: c.checked}
}

// withoutBundles names the minified files that it leaves out.
func withoutBundles(a *attempt.Attempt, files []*workspace.File) []*workspace.File {
	var kept []*workspace.File
	for _, f := range files {
		if len(kept) < maxFiles && isBundle(f) { // Those further on are not read.
			a.Note("%s is minified, so it is checked only when asked for alone", f.Path)
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}

func isBundle(f *workspace.File) bool {
	s, err := f.Load() // The check repeats and reports an error.
	return err == nil && s.IsBundle()
}

// filesAt returns the source files among some paths.
func filesAt(a *attempt.Attempt, paths []string) []*workspace.File {
	var files []*workspace.File
	for _, path := range paths {
		if f := a.Snapshot.File(path); f != nil && f.Language != nil {
			files = append(files, f)
		}
	}
	return files
}

func pathsOf(files []*workspace.File) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.Path
	}
	return paths
}
