package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The first rows of each part are on the first page. The rest follow all the parts.
const (
	firstErrors     = 6
	firstSignatures = 4
	firstLeftovers  = 6
	firstDoubts     = 4
	firstUsers      = 5
	firstUnused     = 8
)

// reviewPage lays out a review, most important first.
type reviewPage struct {
	*Changes
	first, rest document
}

func layoutChanges(a *Answer, o Options) *document {
	c := a.Changes
	since := "since " + a.subject()
	if c.MergeBase {
		since = "since the merge base with " + a.subject()
	}
	if len(c.Files) == 0 {
		return &document{head: a.headline("no changes " + since)}
	}
	p := &reviewPage{Changes: c}
	p.first.head = a.headline(fmt.Sprintf("%s in %s %s: %s", plural(len(c.Symbols), "changed symbol"), plural(len(c.Files), "file"), since, c.findings(a)))
	if c.UncheckedDependents > 0 {
		p.first.head = append(p.first.head, fmt.Sprintf("not checked for errors: %s, which use no new signature and nothing removed; diagnostics goes further",
			plural(c.UncheckedDependents, "dependent file")))
	}
	p.addPart(firstErrors, func(d *document) {
		d.addProblems(slices.DeleteFunc(all(c.NewErrors), func(h *Hit) bool { return h.Age != AgeNew }), "new errors:")
		d.addProblems(slices.DeleteFunc(all(c.NewErrors), func(h *Hit) bool { return h.Age == AgeNew }), "errors that may be new or old:")
	})
	p.addPart(firstLeftovers, func(d *document) {
		d.add(all(c.Leftovers), [2]string{"leftovers of removed names:"}, func(h *Hit) string { return tags(h.Target, containerTag(h)) })
	})
	signatures := slices.DeleteFunc(slices.Clone(c.Symbols), func(s SymbolChange) bool { return !s.SignatureChanged })
	first := min(len(signatures), firstSignatures)
	p.addSymbols("new signatures, with the users that were not touched:", signatures[:first])
	p.addTests(o.MaxBytes / 2)
	p.addSymbols("more new signatures:", signatures[first:])
	p.addPart(firstUnused, func(d *document) {
		d.add(all(c.Unused), [2]string{"left unused:"}, func(h *Hit) string { return h.Target + ": " + h.Reason })
	})
	p.addSymbols("symbols, with the users that were not touched:", slices.DeleteFunc(slices.Clone(c.Symbols), func(s SymbolChange) bool { return s.SignatureChanged }))
	p.addFiles()
	p.addTestNames()
	p.first.rows = append(p.first.rows, p.rest.rows...)
	for i := range p.first.rows {
		p.first.rows[i].optional = false
	}
	return &p.first
}

// findings says "no" only of what is known.
func (c *Changes) findings(a *Answer) string {
	fresh := len(slices.DeleteFunc(all(c.NewErrors), func(h *Hit) bool { return h.Age != AgeNew }))
	errors := plural(fresh, "new error")
	if len(c.NewErrors) == 0 && a.Complete {
		errors = "no new errors"
	}
	signatures := len(slices.DeleteFunc(slices.Clone(c.Symbols), func(s SymbolChange) bool { return !s.SignatureChanged }))
	count := func(n int, noun string) string { return when(n > 0, plural(n, noun)) }
	return tags(
		when(a.Checked > 0, errors+" in "+plural(a.Checked, "checked file")), when(len(c.NewErrors) > fresh, fmt.Sprintf("%d of unknown age", len(c.NewErrors)-fresh)),
		count(len(c.Leftovers), "leftover"), count(signatures, "new signature"), when(len(c.Unused) > 0, fmt.Sprintf("%d left unused", len(c.Unused))),
		plural(len(c.Tests.Chosen), "test")+" to run"+when(!c.Tests.Sure, " (unsure)"),
	)
}

// addPart puts the first rows that write adds on the first page, and the others after all the parts.
func (p *reviewPage) addPart(first int, write func(*document)) {
	var part document
	write(&part)
	if len(part.rows) <= first+1 {
		p.first.rows = append(p.first.rows, part.rows...)
		return
	}
	p.first.rows = append(p.first.rows, part.rows[:first]...)
	last := &p.first.rows[len(p.first.rows)-1]
	indent := last.inline[:len(last.inline)-len(strings.TrimLeft(last.inline, " "))]
	more := fmt.Sprintf("\n%sand %d more, further down", indent, len(part.rows)-first)
	last.inline += more
	last.location += when(last.location != "", more)
	for _, r := range part.rows[first:] {
		r.headings[0] = "more " + r.headings[0]
		p.rest.rows = append(p.rest.rows, r)
	}
}

func (p *reviewPage) addLine(heading, line string) {
	p.first.rows = append(p.first.rows, row{headings: [2]string{heading}, inline: line})
}

func (p *reviewPage) addSymbols(heading string, symbols []SymbolChange) {
	order := []Change{Removed, Changed, Moved, Added}
	slices.SortStableFunc(symbols, func(x, y SymbolChange) int { return slices.Index(order, x.Change) - slices.Index(order, y.Change) })
	for _, s := range symbols {
		p.addLine(heading, s.line())
		count := len(p.rest.rows)
		p.addPart(firstUsers, func(d *document) {
			users := all(slices.Clone(s.Users))
			for _, h := range users {
				h.Depth = 2
			}
			d.add(mostUsefulFirst(users), [2]string{heading}, func(h *Hit) string {
				return tags(containerTag(h), when(h.Verdict != Reference, string(h.Verdict)))
			})
		})
		for i := count; i < len(p.rest.rows); i++ {
			p.rest.rows[i].headings[0] = "more users of " + Escape(s.Name) + ":"
		}
	}
}

func (s SymbolChange) line() string {
	const longestSignature = 300
	line := fmt.Sprintf("%s:%d: %s %s", Escape(s.Path), s.Line, s.Change, clip(s.title(), 200))
	line += when(s.From != "", " from "+Escape(s.From)+when(s.CodeChanged, ", and changed"))
	switch {
	case s.UsersSearched && len(s.Users)+s.TouchedUsers > 0:
		line += fmt.Sprintf(" [%d of %s untouched]", len(s.Users), plural(len(s.Users)+s.TouchedUsers, "use"))
	case !s.UsersSearched && s.CodeChanged && s.Kind != "test":
		line += " [not all users were searched; refs lists them]"
	}
	if s.SignatureChanged {
		line += "\n  was: " + clip(Escape(s.OldSignature), longestSignature) + "\n  now: " + clip(Escape(s.Signature), longestSignature)
	}
	return line
}

// addTests never cuts a command, since half of one could do something else.
func (p *reviewPage) addTests(room int) {
	t := p.Tests
	addCommands := func(heading string, commands []string) {
		for _, command := range commands {
			if len(command) > room || Escape(command) != command {
				command = "# this command cannot be shown here; --json has it"
			}
			p.addLine(heading, command)
		}
	}
	switch {
	case len(t.Chosen) > 0:
		addCommands(fmt.Sprintf("tests that reach the change (%d of %d%s):", len(t.Chosen), t.Total, when(t.WholeFiles, "; some files are run whole")), t.Commands)
	case t.Total > 0:
		p.addLine("", fmt.Sprintf("none of %s is known to reach the change", plural(t.Total, "test")))
	case len(p.Symbols) > 0:
		p.addLine("", "no tests were found")
	}
	addCommands("the nearest of them, for a quick first run:", t.FirstCommands)
	p.addPart(firstDoubts, func(d *document) {
		for _, doubt := range t.Unsure {
			place := Escape(doubt.Path) + when(doubt.Line > 0, fmt.Sprintf(":%d", doubt.Line)) + when(doubt.Path != "", ": ")
			d.rows = append(d.rows, row{headings: [2]string{"reasons to be unsure that no other test does:"}, inline: place + Escape(doubt.Reason)})
		}
	})
	addCommands("to be sure, run all:", t.AllCommands)
}

// addFiles lists those that no symbol stands for.
func (p *reviewPage) addFiles() {
	for _, f := range p.Files {
		hasSymbol := slices.ContainsFunc(p.Symbols, func(s SymbolChange) bool { return s.Path == f.Path })
		if f.Change != Changed || !hasSymbol {
			p.addLine("files:", fmt.Sprintf("%s: %s%s", Escape(f.Path), f.Change, when(f.From != "", " from "+Escape(f.From))))
		}
	}
}

// addTestNames gives a line to each of the nearest files of tests.
func (p *reviewPage) addTestNames() {
	const room, mostFiles = 200, 12
	var paths []string
	names := map[string][]string{}
	for _, test := range p.Tests.Chosen {
		if names[test.Path] == nil {
			paths = append(paths, test.Path)
		}
		names[test.Path] = append(names[test.Path], Escape(cmp.Or(test.Name, "the whole file")))
	}
	for _, path := range paths[:min(len(paths), mostFiles)] {
		p.addLine("those tests, nearest first:", Escape(path)+": "+list("", names[path], room))
	}
	if len(paths) > mostFiles {
		p.addLine("those tests, nearest first:", "and those of "+plural(len(paths)-mostFiles, "more file")+"; --json lists them")
	}
}
