package rename

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/hierarchy"
	"github.com/lspbridge/lspbridge/bridge/internal/implicit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

// This file makes a rename's review list, and changes the places of it that the user picks.

// derivedNames changes the words that must follow the name, and lists the others.
func (r *renaming) derivedNames() []review.Item {
	var items []review.Item
	for _, member := range r.ownMembers() {
		for _, derived := range review.DerivedNames(r.a, member) {
			if derived.Follows >= 0 {
				r.chosen[derived.Moved(derived.Offset+derived.Follows)] = r.new
			} else {
				items = append(items, review.Item{Site: derived.Site, Verdict: format.Possible, Reason: derived.Reason})
			}
		}
	}
	return items
}

func (r *renaming) ownMembers() []*symbol.Symbol {
	return attempt.Keep(r.members, func(member *symbol.Symbol) bool { return !isForeign(r.a, member.Site) })
}

// hazards lists the implicit users that the old name has and the new one lacks, and the reverse.
func (r *renaming) hazards() []review.Item {
	var items []review.Item
	for _, member := range r.ownMembers() {
		before := implicit.Users(r.a, member, hierarchy.FamilyOf(r.a, member))
		after := implicit.UnderName(r.a, member, r.new)
		for _, user := range before {
			// A decorator may use whichever name there is. A prefix that stays is no change.
			if user.ByName && (user.AnyName || !slices.Contains(after, user)) {
				items = append(items, review.Users([]implicit.User{user})...)
			}
		}
		for _, user := range after {
			if user.ByName && !slices.Contains(before, user) {
				items = append(items, review.Item{Site: user.Site, Verdict: format.Possible, Reason: "under the new name, " + user.Reason})
			}
		}
		if !member.Site.IsCode() { // The check for clashes reads outlines and code, and sees neither.
			reason := "a comment declares it, so a clash with another such type is not detected"
			items = append(items, review.Item{Site: member.Site, Verdict: format.Declaration, Reason: reason})
		}
		if conventions, ok := member.Site.Language.(lang.Conventions); ok {
			if reason := conventions.NewNameHazard(member.ForRules(), r.new, r.uses(member)); reason != "" {
				items = append(items, review.Item{Site: member.Site, Verdict: format.Declaration, Reason: reason})
			}
		}
	}
	return items
}

func (r *renaming) uses(member *symbol.Symbol) lang.Uses {
	var uses lang.Uses
	for _, at := range r.certain() {
		importsAll := slices.ContainsFunc(at.Syntax().Imports, func(imported source.Import) bool { return imported.Everything })
		uses.ThroughWildcard = uses.ThroughWildcard || importsAll && at.Source != member.Site.Source
		inOwner := member.Parent != nil && at.Source == member.Site.Source && member.Parent.Contains(at.Offset)
		uses.OutsideOwner = uses.OutsideOwner || !inOwner
	}
	return uses
}

// stillToReview drops the occurrences that are changed after all.
func (r *renaming) stillToReview(items []review.Item) []review.Item {
	return attempt.Keep(items, func(item review.Item) bool { return r.chosen[item.Site] == "" || !r.isLeftover(item) })
}

// isLeftover reports whether an item is an occurrence of the old name that could be changed.
func (r *renaming) isLeftover(item review.Item) bool {
	verdict := r.Verdicts[item.Site].Verdict
	return (verdict == format.Possible || verdict == format.Mention) && r.spellsOld(item.Site)
}

// chooseAlso changes the places that the user picked. Its error is a reason to decline.
func (r *renaming) chooseAlso(items []review.Item) error {
	leftovers := attempt.Keep(items, r.isLeftover)
	for _, wanted := range r.options.Also {
		place := resolve.ParsePlace(strings.TrimSpace(wanted))
		picked := attempt.Keep(leftovers, func(item review.Item) bool { return wanted == "review" || isAt(item.Site, place) })
		if place.Line == 0 && wanted != "review" {
			return fmt.Errorf("also: %s is not PATH:LINE, or the word review", wanted)
		}
		if len(picked) == 0 && wanted != "review" {
			return fmt.Errorf("also: the review list has no %s at %s", r.old, wanted)
		}
		for _, item := range picked {
			r.chosen[item.Site] = r.new
			if item.Has(source.Shorthand) && !item.Traits().FieldShorthands {
				r.chosen[item.Site] = r.new + item.Traits().KeySeparator + r.old
			}
		}
	}
	return nil
}

func isAt(at site, place resolve.Place) bool {
	return place.Holds(at.Path) && at.LineNumber() == place.Line && (place.Column == 0 || at.OffsetColumn(at.Offset) == place.Column)
}
