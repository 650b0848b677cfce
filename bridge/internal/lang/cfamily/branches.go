package cfamily

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file deals with #if and its kin.

// conditional is the directives from an #if to its #endif.
type conditional []directive

// branch returns the text between one directive and the next.
func (c conditional) branch(i int) source.Span {
	return source.Span{Start: c[i].End, End: c[i+1].Start}
}

// conditionals returns each before the one around it, and the directives that have no partner.
func conditionals(directives []directive) (all []conditional, stray []source.Span) {
	var open []conditional
	for _, d := range directives {
		last := len(open) - 1
		switch {
		case strings.HasPrefix(d.name, "if"):
			open = append(open, conditional{d})
		case !strings.HasPrefix(d.name, "el") && d.name != "endif":
		case last < 0:
			stray = append(stray, d.Span)
		case d.name == "endif":
			all, open = append(all, append(open[last], d)), open[:last]
		default:
			open[last] = append(open[last], d)
		}
	}
	for _, c := range open {
		stray = append(stray, c[0].Span)
	}
	return all, stray
}

// isGuard recognises the #ifndef around a whole header.
func (c conditional) isGuard(l *lexer) bool {
	holdsAll := c[0].Start == l.directives[0].Start && (len(l.code) == 0 || c.branch(0).Covers(source.Span{Start: l.code[0].Start, End: l.code[len(l.code)-1].End}))
	return holdsAll && len(c) == 2 && l.directives[1].name == "define" && (c[0].name == "ifndef" || c[0].tokens.at(0).is("!"))
}

// dropBranches returns the code that a grammar can read as one text. All branches of a
// conditional stay if each is whole. Otherwise only the first does.
func dropBranches(code tokens, all []conditional) tokens {
	code = slices.Clone(code)
	for _, c := range all {
		var live []tokens
		for i := range len(c) - 1 {
			if len(c[i].tokens) == 1 && c[i].tokens[0].is("0", "false") {
				drop(code.in(c.branch(i)))
			} else {
				live = append(live, code.in(c.branch(i)))
			}
		}
		if slices.ContainsFunc(live, isPartial) {
			for _, branch := range live[1:] {
				drop(branch)
			}
		}
	}
	return slices.DeleteFunc(code, func(t token) bool { return t.text == "" })
}

func drop(list tokens) {
	for i := range list {
		list[i].text = ""
	}
}

// isPartial is true of code that leaves a bracket open, or ends inside a statement.
func isPartial(list tokens) bool {
	depth, last := 0, token{}
	for _, t := range list {
		switch t.text {
		case "":
			continue
		case "(", "{":
			depth++
		case ")", "}":
			depth--
		}
		last = t
	}
	return depth != 0 || !last.is("", ";", "}", ",", ":")
}

// crosses reports whether a span holds a part of the conditional's directives, and not all.
func (c conditional) crosses(span source.Span) bool {
	holds := func(d directive) bool { return span.Contains(d.Start) }
	return slices.ContainsFunc(c, holds) && (!holds(c[0]) || !holds(c[len(c)-1]))
}
