package arm

import (
	"regexp"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

var (
	bridgeHit        = regexp.MustCompile(`^([^\s:][^:]*):(\d+):`)
	bridgeDefinition = regexp.MustCompile(`^([^\s:][^:]*):\d+:\d* .*, lines (\d+)-(\d+)`)
	bridgeContext    = regexp.MustCompile(`^[^\s:][^:]*?-\d+-(\s|$)`)
	bridgeSection    = regexp.MustCompile(`^(related|possible|mentions|unlikely mentions)\b.*:$`)
	bridgeHeader     = regexp.MustCompile(`^[\w ]+ (\S+)(?: \((.+):\d+\))?(?: and \d+ overrides?)?: \d+ references?\b`)
	bridgeUnchecked  = regexp.MustCompile(`(?m)^not shown: .*\b\d+ unchecked`)
	bridgeMore       = regexp.MustCompile(`^\d+ more lines?: .*\boffset=(\d+)`)
)

// A bridgePage is one text answer from lspbridge.
type bridgePage struct {
	hits       []Hit // the declarations and references; lspbridge does not claim the rest
	next       int   // the offset that continues them, or 0
	candidates bool  // it asks which symbol is meant
	partial    bool  // it is incomplete, or has unchecked occurrences
}

func (w Workspace) readBridgePage(text string, q oracle.Question) bridgePage {
	head, body, _ := strings.Cut(text, "\n")
	page := bridgePage{candidates: strings.Contains(head, "choose one")}
	page.partial = strings.Contains(head, "INCOMPLETE") || bridgeUnchecked.MatchString(text)
	claimed := true
	for line := range strings.SplitSeq(body, "\n") {
		if bridgeContext.MatchString(line) {
			continue
		}
		if match := bridgeDefinition.FindStringSubmatch(line); match != nil && q.Kind == oracle.Definition {
			hit := w.hit(match[1], number(match[2]))
			hit.End = number(match[3])
			page.hits = append(page.hits, hit)
		} else if match := bridgeHit.FindStringSubmatch(line); match != nil {
			// Under a definition comes its source, which may look like anything.
			if claimed && (q.Kind == oracle.References || page.candidates) {
				page.hits = append(page.hits, w.hit(match[1], number(match[2])))
			}
		} else if bridgeSection.MatchString(line) {
			claimed = false
		} else if match := bridgeHeader.FindStringSubmatch(line); match != nil {
			// Of several symbols' answers, a reader takes the one that was asked for.
			claimed = match[1] == q.Symbol.Qualified() && (match[2] == "" || match[2] == q.Symbol.Path)
		} else if match := bridgeMore.FindStringSubmatch(line); match != nil && claimed {
			// Once a later section has begun, the references are all here, and a reader stops.
			page.next = number(match[1])
		}
	}
	return page
}
