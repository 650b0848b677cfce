package diagnostics

import (
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// This file makes a check follow each project's own settings. The check of an edit
// does not: it should find what the edit breaks in any file and on any platform.

// newProjectChecker returns a checker that reports what the projects' own runs would.
func newProjectChecker(a *attempt.Attempt) *checker {
	c := newChecker(a)
	c.checkOf = a.Servers.Checks()
	return c
}

// diagnose sends each file to the server that checks it.
func (c *checker) diagnose(sources []*workspace.Source) map[*workspace.Source][]lspclient.Diagnostic {
	var usual []*workspace.Source
	var checks []*profile.Check
	groups := map[*profile.Check][]*workspace.Source{}
	for _, s := range sources {
		check := c.checkOf(s.File)
		if check == nil {
			usual = append(usual, s)
			continue
		}
		if groups[check] == nil {
			checks = append(checks, check)
		}
		groups[check] = append(groups[check], s)
	}
	found := c.a.DiagnosticsOfAll(usual)
	for _, check := range checks {
		maps.Copy(found, c.a.DiagnosticsBy(check, groups[check]))
	}
	return found
}

// withoutSkipped drops the files that their project leaves out of a check of a
// folder. It drops none if none would be left.
func (c *checker) withoutSkipped(files []*workspace.File, folder string) []*workspace.File {
	skipped := map[string]int{}
	kept := attempt.Keep(files, func(f *workspace.File) bool {
		check := c.checkOf(f)
		if check == nil || !check.Skips(f.Path, folder) {
			return true
		}
		skipped[check.Settings]++
		return false
	})
	if len(kept) == 0 {
		return files
	}
	for _, settings := range slices.Sorted(maps.Keys(skipped)) {
		c.a.Note("%s leaves out %d of the files; name one, or its folder, to check it", settings, skipped[settings])
	}
	return kept
}

// noteSettings says where settings make an answer mean less than it seems to.
func (c *checker) noteSettings() {
	silenced := map[string]int{}
	broken := map[string]error{}
	for _, f := range filesAt(c.a, c.tried) {
		switch check := c.checkOf(f); {
		case check == nil:
		case check.Problem != nil:
			broken[check.Settings] = check.Problem
		case check.Silences(f.Path):
			silenced[check.Settings]++
		}
	}
	c.noteErrorsOutsideProjects()
	for _, settings := range slices.Sorted(maps.Keys(silenced)) {
		c.a.Note("%s ignores all errors in %d of the files", settings, silenced[settings])
	}
	for _, settings := range slices.Sorted(maps.Keys(broken)) {
		c.a.Note("the default rules apply, since %s cannot be used: %v", settings, broken[settings])
	}
}

// noteErrorsOutsideProjects names the files whose errors the project's own run may not give.
func (c *checker) noteErrorsOutsideProjects() {
	const named = 3
	var paths []string
	reason := ""
	for _, h := range c.errors {
		if slices.Contains(paths, h.Path) {
			continue
		}
		if why := c.a.Servers.WhyNoProject(c.a.Snapshot.File(h.Path)); why != "" {
			paths, reason = append(paths, h.Path), why
		}
	}
	if len(paths) > 0 {
		c.a.Note("%d of the files with errors may not matter (%s): %s", len(paths), strings.Join(paths[:min(len(paths), named)], ", "), reason)
	}
}
