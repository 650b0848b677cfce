package importers

import (
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/imports"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/format"
)

// This file looks in strings, comments and other files for the name of a module, since a
// program or a test may load it by that.

const quotes = "\"'`"

// module is the file or folder that was asked about.
type module struct {
	path string
	// name is as an import spells it, and parent is that of the folder around it, or "".
	name, parent string
	isFolder     bool
}

func moduleAt(a *attempt.Attempt, name string) module {
	parts := strings.Split(name, "/")
	f := a.Snapshot.File(name)
	if f != nil {
		parts = imports.ModulePath(f)
	}
	return module{name, attempt.Last(parts), attempt.Last(parts[:max(len(parts)-1, 0)]), f == nil}
}

// inText returns the mentions of a module, and the computed paths that may lead to it.
func inText(a *attempt.Attempt, name string, known []format.Hit) []format.Hit {
	m := moduleAt(a, name)
	isListed := map[string]bool{}
	for _, h := range known {
		isListed[format.Symbol{Path: h.Path, Line: h.Line}.Place()] = true
	}
	var hits []format.Hit
	for _, word := range slices.Compact([]string{m.name, m.parent}) {
		for _, at := range occurrences(a, word) {
			verdict, isUnlikely := m.classify(at)
			if verdict == format.Other || m.holds(at.Path) || isListed[at.String()] || !isText(at) {
				continue
			}
			h := a.Hit(at, verdict)
			h.Unlikely = isUnlikely
			if verdict == format.Possible {
				h.Note = whyComputed
			}
			hits, isListed[at.String()] = append(hits, h), true
		}
	}
	return hits
}

func occurrences(a *attempt.Attempt, word string) []site {
	if word == "" || word == "." {
		return nil
	}
	var sites []site
	for _, match := range a.MatchesEverywhere(word) {
		sites = append(sites, attempt.Occurrences(match)...)
	}
	return sites
}

func (m module) holds(file string) bool { return file == m.path || strings.HasPrefix(file, m.path+"/") }

// classify takes an occurrence of the module's name, or of its parent's.
func (m module) classify(at site) (_ format.Verdict, isUnlikely bool) {
	const reach = 200
	src := at.Bytes()
	before := string(src[max(at.Offset-reach, 0):at.Offset])
	from := string(src[at.Offset:min(at.Offset+reach, len(src))])
	after, isOwnName := strings.CutPrefix(from, m.name)
	isOwnName = isOwnName && source.WordAt([]byte(after), 0) == ""
	if !isOwnName {
		after = strings.TrimPrefix(from, m.parent)
	}
	switch {
	case at.Language != nil && (!isOwnName || m.isFolder) && endsInPattern(before, after):
		return format.Possible, false
	case !isOwnName:
		return format.Other, false
	case m.followsParent(before):
		return format.Mention, false
	case strings.HasSuffix(before, "./"), !m.isFolder && strings.HasPrefix(from, path.Base(m.path)):
		// With no folder, documentation more often means a file of its reader's.
		return format.Mention, at.Language == nil && m.parent != ""
	case beginsString(strings.TrimSuffix(before, ".")) && strings.IndexAny(after, quotes+":./") == 0:
		// At the start of a string the name may be any word, unless it is imported or is an entry point.
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return format.Mention, !strings.Contains(line, "import") && !strings.HasPrefix(after, ":")
	}
	return format.Other, false
}

// followsParent is true before the jobs of "app/jobs" and "app.jobs".
func (m module) followsParent(before string) bool {
	return m.parent != "" && (strings.HasSuffix(before, m.parent+".") || strings.HasSuffix(before, m.parent+"/"))
}

func beginsString(before string) bool {
	return before != "" && strings.ContainsRune(quotes, rune(before[len(before)-1]))
}

// endsInPattern is true around the lib of "./lib/${name}", "./lib/*.ts" and "lib." + name.
func endsInPattern(before, after string) bool {
	isInPath := beginsString(before) || strings.HasSuffix(before, "/") || strings.HasSuffix(before, ".")
	isInURL := strings.Contains(before[strings.LastIndexAny(before, quotes+" \n")+1:], "://")
	return isInPath && !isInURL && strings.IndexAny(after, "./") == 0 && strings.IndexAny(after[1:], quotes+"$*{%") == 0
}

// isText is false in a true import, which has had its verdict.
func isText(at site) bool {
	if at.Language == nil {
		return true
	}
	imported, isImport := at.Syntax().ImportAt(at.Offset)
	return !at.IsCode() && (!isImport || imported.Mock || imported.Module == "")
}
