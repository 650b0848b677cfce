package unused

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// doubtUnsearched gives a reservation to each symbol whose uses may lie in what could not be searched.
func (s *survey) doubtUnsearched(all []*candidate) {
	uncovered, everywhere := s.a.GapFiles()
	inIgnored := s.ignoredUsers(all)
	for _, c := range all {
		holders := s.words.filesWith(c.Name)
		i := slices.IndexFunc(holders, func(f *workspace.File) bool {
			_, isJudged := f.Language.(lang.UsageRules)
			return uncovered[f] && isJudged
		})
		switch {
		case len(s.words.unread) > 0:
			c.doubt = s.words.unread[0] + " could not be searched"
		case everywhere:
			c.doubt = "the search was incomplete"
		case i >= 0:
			c.doubt = "the search of " + holders[i].Path + " was incomplete"
		case inIgnored[c.Name] != "":
			c.doubt = "the ignored file " + inIgnored[c.Name] + " has its name"
		}
	}
}

// ignoredUsers returns, for each name, a file of code that git ignores and that has it, such as
// a generated one. A name that such a file also declares is taken for part of a built copy.
func (s *survey) ignoredUsers(all []*candidate) map[string]string {
	wanted := map[string]bool{}
	for _, c := range all {
		wanted[c.Name] = true
	}
	users, isCopy := map[string]string{}, map[string]bool{}
	for _, f := range s.a.Snapshot.Code() {
		if len(all) == 0 || !f.Ignored || s.a.Snapshot.InDependency(f.Path) || isCopied(f.Path) {
			continue
		}
		file, err := f.Load()
		if err != nil { // It is no part of the workspace, so that is no gap.
			continue
		}
		found := map[string]bool{}
		eachWord(file.Bytes(), func(word []byte) {
			if wanted[string(word)] && !isCopy[string(word)] {
				found[string(word)] = true
			}
		})
		for name := range found {
			users[name] = cmp.Or(users[name], f.Path)
			isCopy[name] = !file.Syntax().Parsed || slices.ContainsFunc(file.Syntax().Outline, func(d *source.Decl) bool { return d.Name == name })
		}
	}
	maps.DeleteFunc(users, func(name, _ string) bool { return isCopy[name] })
	return users
}
