package query

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/format"
)

const (
	// maxWildcardNames bounds the names that a wildcard stands for.
	maxWildcardNames = 300
	// summarizedAbove is the size from which a type also gets a summary.
	summarizedAbove = 300
)

// Definitions returns the whole declaration of each symbol that the specs mean.
func (q *Query) Definitions(subject string, specs []Spec) (*format.Answer, error) {
	a := &format.Answer{Op: format.Definition, Subject: subject}
	seen := map[site]bool{}
	for _, spec := range specs {
		symbols, err := q.resolveWildcard(spec)
		if err != nil {
			return nil, err
		}
		if len(symbols) == 0 {
			if len(specs) > 1 {
				q.note("no definition of %s", spec.Text)
			}
			a.Suggestions = append(a.Suggestions, q.suggest(spec)...)
			// With no server to ask, text hits are the best guide there is.
			if hits := q.textHits(spec.name, nil, format.Possible); len(q.gaps) > 0 && len(hits) > 0 {
				hits[0].Hits = slices.DeleteFunc(hits[0].Hits, func(h format.Hit) bool { return h.Verdict != format.Possible })
				a.Results = append(a.Results, hits...)
			} else if len(hits) > 0 && len(spec.qualifiers) == 0 {
				q.note("the word %s occurs %d times, but no server finds a definition; references or search will list them", spec.name, len(hits[0].Hits))
			}
		}
		for _, sym := range symbols {
			result := format.Result{Symbol: sym.describe()}
			for _, at := range sym.sites {
				if sym.declares(at) && !seen[at] {
					seen[at] = true
					result.Hits = append(result.Hits, q.definitionHit(at))
				}
			}
			if len(result.Hits) > 0 {
				a.Results = append(a.Results, result)
			}
		}
	}
	return a, nil
}

func (q *Query) resolveWildcard(spec Spec) ([]*symbol, error) {
	if !spec.isWildcard() {
		return q.resolve(spec)
	}
	names := slices.Sorted(maps.Keys(q.collectNames(func(word []byte) (int, bool) {
		ok, _ := path.Match(spec.name, string(word))
		return 0, ok
	})))
	if len(names) > maxWildcardNames {
		return nil, Miss("%s matches %d names, over the limit of %d; narrow it, or outline a file", spec.Text, len(names), maxWildcardNames)
	}
	var found []declared
	for _, name := range names {
		for _, d := range best(spec, q.declarations(q.matches(name), name)) {
			if d.rank == rankNamed && spec.Place.holds(d.Path) {
				found = append(found, d)
			}
		}
	}
	return q.symbols(sitesOf(found)), nil
}

func (q *Query) definitionHit(at site) format.Hit {
	d, e := q.declAt(at), q.extent(at)
	h := q.hit(at, format.Declaration)
	h.Before, h.After = nil, nil
	h.Container, h.Kind, h.StartLine, h.EndLine, h.Abstract = d.owner, d.kind, e.doc, e.last, q.isAbstract(at, d)
	if isMinified(at.Source) {
		h.Text = string(at.Bytes()[d.start:d.end])
		return h
	}
	source := make([]string, 0, e.last-e.doc+1)
	for line := e.doc; line <= e.last; line++ {
		source = append(source, string(at.Line(line)))
	}
	h.Text = strings.Join(source, "\n")
	if len(h.Text) > summarizedAbove && (d.isType() || d.kind == "namespace" || d.kind == "module") {
		h.Summary = q.summary(at, d)
	}
	return h
}

// summary puts abstract members first, since they are what a subclass must know
// and the end may be cut.
func (q *Query) summary(at site, d *decl) []string {
	var abstract, methods, fields []string
	for _, member := range q.outline(at.Source) {
		if member.parent != d || member.rank == rankLocal {
			continue
		}
		place := site{at.Source, member.at}
		line := fmt.Sprintf("  %d: %s", at.OffsetLine(member.at), q.signature(place, member))
		switch {
		case d.kind != "interface" && q.isAbstract(place, member):
			abstract = append(abstract, strings.Replace(line, ": ", ": [abstract] ", 1))
		case member.callable:
			methods = append(methods, line)
		default:
			fields = append(fields, line)
		}
	}
	if members := slices.Concat(abstract, methods, fields); len(members) > 0 {
		return append([]string{q.signature(at, d)}, members...)
	}
	return nil
}
