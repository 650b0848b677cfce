// Package unused finds the symbols that nothing uses.
//
// One pass over the workspace's text tells which files hold each name. Syntax then shows
// that most symbols are in use. Only the rest go to a server: those whose names occur
// nowhere else, and those that share a name with something else.
//
// A wrong "unused" makes someone delete working code, while a missed one costs little.
// So whatever may be a use counts as one.
package unused

import (
	"fmt"
	"sync"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/format"
)

type site = attempt.Site

// survey is the state of one question.
type survey struct {
	a        *attempt.Attempt
	words    *census
	lineages lineages
	// untypedUses holds each name that is used as a member of a value of unknown type.
	untypedUses sync.Map
	// searching allows one full search at a time, since each keeps a server busy by itself.
	searching sync.Mutex
}

// Answer lists the symbols in a file or folder that nothing uses, and those that are used only in part.
func Answer(a *attempt.Attempt, name string) (*format.Answer, error) {
	files, err := a.Under(name)
	if err != nil {
		return nil, err
	}
	sources := judgedSources(a, name, files)
	if len(sources) == 0 && !a.HasGaps() {
		return nil, attempt.Miss("%s holds no source code in which unused symbols are looked for", name)
	}
	s := &survey{a: a, lineages: readLineages(sources)}
	all := candidatesIn(a, sources)
	s.words = takeCensus(a, all)
	attempt.Each(groupByName(all), func(_ int, group []*candidate) { s.readUses(group) })
	s.resolveInProcess(attempt.Keep(all, (*candidate).isPending))
	s.askServers(attempt.Keep(all, (*candidate).isPending))
	doubtMembersOfHandedObjects(all)
	s.doubtUnsearched(attempt.Keep(all, (*candidate).isListed))
	s.noteUnlisted(all)
	return &format.Answer{Op: format.Outline, Unused: true, Subject: name, Results: s.describe(all)}, nil
}

// isTestOf is false of every file for a symbol that is itself part of the tests.
func (s *survey) isTestOf(c *candidate, file string) bool {
	return !c.isInTests && s.a.IsTest(file)
}

// noteUnlisted accounts for the symbols that are neither used by name nor listed.
func (s *survey) noteUnlisted(all []*candidate) {
	var undecided []string
	withoutName := 0
	for _, c := range all {
		if c.isPending() {
			undecided = append(undecided, c.Path)
		} else if c.state == usedWithoutName {
			withoutName++
		}
	}
	if withoutName > 0 {
		s.a.Note("not listed: %d with no reference that a framework, a string or the language may use; ask for the references of one to see why", withoutName)
	}
	if len(undecided) > 0 {
		s.a.Gap(fmt.Sprintf("time ran out before %d of %d symbols were decided, and they are not listed; ask for a smaller folder, or use --check-all",
			len(undecided), len(all)), undecided...)
	}
}
