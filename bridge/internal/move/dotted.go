package move

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file rewrites the strings and settings by which a program loads code, such as "app.jobs.run".

// dottedPaths returns the places where a string or a setting begins with a module's dotted name.
func (p *part) dottedPaths(dotted string) []attempt.Site {
	if !p.traits.DottedPaths || dotted == "" {
		return nil
	}
	word := attempt.Last(strings.Split(dotted, "."))
	var found []attempt.Site
	for _, match := range p.a.MatchesEverywhere(word) {
		for _, site := range attempt.Occurrences(match) {
			start := site.Offset + len(word) - len(dotted)
			if start > 0 && bytes.HasPrefix(site.Bytes()[start:], []byte(dotted)) && p.beginsPath(site.Moved(start)) {
				found = append(found, site.Moved(start))
			}
		}
	}
	return found
}

func (p *part) beginsPath(site attempt.Site) bool {
	previous := site.Bytes()[site.Offset-1]
	if site.Language == nil {
		return slices.Contains(p.traits.PathConfigs, path.Ext(site.Path)) && strings.IndexByte("\"' =\t\n,", previous) >= 0
	}
	text, _ := site.Syntax().TextAt(site.Offset)
	isWholeString := text.Kind == source.String && !bytes.ContainsAny(site.Bytes()[text.Start:text.End], " \n")
	// A quoted type goes through the file's imports, and is rewritten with them.
	f := p.before.File(site.Path)
	isType := f != nil && slices.ContainsFunc(f.Scope.Uses, func(use *source.Use) bool { return use.Start() == site.Offset })
	return site.LanguageName() == p.before.Language.Name() && isWholeString && (previous == '"' || previous == '\'') && !isType
}

// isSurePath is false of a module's name of one word, such as "auth" in "auth.login", which may be anything.
func isSurePath(site attempt.Site, dotted string) bool {
	return strings.Contains(dotted, ".") || site.Language == nil && bytes.HasPrefix(site.Bytes()[site.Offset+len(dotted):], []byte(":"))
}

// followDottedModules is for modules that move whole. The longest name counts, so a package comes last.
func (p *part) followDottedModules() {
	files := p.movedFiles()
	slices.SortStableFunc(files, func(x, y string) int { return len(p.before.Dotted(y)) - len(p.before.Dotted(x)) })
	isDone := map[attempt.Site]bool{}
	for _, file := range files {
		f := p.before.File(file)
		if !p.examined[file] || f == nil {
			continue
		}
		old, now := p.before.Dotted(file), p.after.Dotted(p.moved(file))
		for _, site := range p.dottedPaths(old) {
			rest := site.Bytes()[site.Offset+len(old):]
			if isDone[site] || old == now || bytes.HasPrefix(rest, []byte("-")) || bytes.HasPrefix(rest, []byte("/")) {
				continue
			}
			isDone[site] = true
			member := source.WordAt(bytes.TrimLeft(rest, ".:"), 0)
			isFileName := "."+member == path.Ext(file)
			switch {
			case isSurePath(site, old) && now != "" && !isFileName:
				p.replace(site.Path, source.Span{Start: site.Offset, End: site.Offset + len(old)}, now)
			case f.Scope.Offered[member] != "" || len(f.Scope.TopBindings(member)) > 0 || isAlone(site, old):
				p.addReview(place{site.Path, site.Offset}, "a string or a setting that may name the module %s", old)
			}
		}
	}
}

// isAlone reports whether a string is a name and nothing else, in a call or a list.
func isAlone(site attempt.Site, name string) bool {
	if site.Language == nil {
		return false
	}
	text, _ := site.Syntax().TextAt(site.Offset)
	previous := site.Syntax().PreviousCode(site.Bytes(), text.Start)
	isItem := previous >= 0 && strings.IndexByte("([,", site.Bytes()[previous]) >= 0
	return isItem && text.End == site.Offset+len(name)+1
}

// dottedNamesAtHome returns the place of the name in each "home.name" and "home:name".
func (p *part) dottedNamesAtHome() []attempt.Site {
	dotted := p.before.Dotted(p.cargo.home)
	var names []attempt.Site
	for _, site := range p.dottedPaths(dotted) {
		if end := site.Offset + len(dotted); end < len(site.Bytes()) && strings.IndexByte(".:", site.Bytes()[end]) >= 0 {
			names = append(names, site.Moved(end+1))
		}
	}
	return names
}

// reviewHomeName lists the strings that are the home's own name, as in a filter of warnings or a dynamic import.
func (p *part) reviewHomeName() {
	dotted := p.before.Dotted(p.cargo.home)
	for _, site := range p.dottedPaths(dotted) {
		isLoaded := site.Language != nil && strings.Contains(site.Moved(max(site.Syntax().NameBefore(site.Offset), 0)).Word(), "import")
		if isAlone(site, dotted) && (isSurePath(site, dotted) || isLoaded) {
			p.addReview(place{site.Path, site.Offset}, "names the module %s, which the moved code is no longer part of", dotted)
		}
	}
}

// followDottedName returns the places that it has dealt with. While the home still binds a name, a
// string that replaces it there is right for some of its users only.
func (p *part) followDottedName(name string, isStillBound bool) map[attempt.Site]bool {
	old, now := p.before.Dotted(p.cargo.home), p.after.Dotted(p.cargo.target)
	done := map[attempt.Site]bool{}
	for _, site := range p.dottedNamesAtHome() {
		if site.Word() != name {
			continue
		}
		start := site.Moved(site.Offset - len(old) - 1)
		done[site] = true
		if isSurePath(start, old) && now != "" && (!isStillBound || site.Language == nil) {
			p.replace(site.Path, source.Span{Start: start.Offset, End: site.Offset - 1}, now)
		} else {
			p.addReview(place{site.Path, site.Offset}, "a string that may name it in its old module")
		}
	}
	return done
}
