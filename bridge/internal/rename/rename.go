// Package rename changes a name wherever it means one symbol.
//
// The verdicts of package refs say which sites change. A server's own rename is
// asked for its objections, and for how to spell a shorthand. Only for a file
// with no syntax tree are the server's edits taken as they are.
package rename

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/edit"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/move"
	"github.com/lspbridge/lspbridge/bridge/internal/refs"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/review"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

type site = attempt.Site

// Mentions says which comments and strings change. Any value but these two means
// those that surely refer to the symbol.
type Mentions string

const (
	allMentions Mentions = "all"
	noMentions  Mentions = "none"
)

// renaming is one rename being planned.
type renaming struct {
	a       *attempt.Attempt
	options Options
	// Search merges the verdicts of all members.
	*refs.Search
	// members are the symbol and the relatives that must keep the same name.
	members []*symbol.Symbol
	// overloads are the other symbols that were meant, since they have the same qualified name.
	overloads []*symbol.Symbol
	// aliases are set, in place of members, when an alias is renamed and not its symbol.
	aliases  []site
	old, new string
	// proposed is the servers' new text for each site that they would change.
	proposed map[site]string
	// chosen is the new text for each site that will change.
	chosen map[site]string
	// overruledServer means that a server's objection was set aside.
	overruledServer bool
}

// Options are what a rename can be asked besides the two names.
type Options struct {
	edit.Options
	Mentions Mentions
	// Also are places of the review list to change too, or the word "review".
	Also []string
}

// Answer renames the symbol or the alias that a spec means.
func Answer(a *attempt.Attempt, spec resolve.Spec, newName string, options Options) (*format.Answer, error) {
	if spec.IsPath {
		return move.Rename(a, spec.Place.Path, newName, options.Options)
	}
	answer := edit.NewAnswer(format.Rename, spec.Text)
	r := &renaming{a: a, options: options, new: strings.TrimSpace(newName), proposed: map[site]string{}, chosen: map[site]string{}}
	spec.MayMeanLocal = true // Nobody who renames the line "user = store.get()" means get.
	symbols, err := resolve.ForEdit(a, spec)
	if err != nil {
		return nil, err
	}
	if renamed, old := r.alreadyRenamed(spec, symbols); renamed != nil {
		return r.finishLeftovers(answer, renamed, old)
	}
	symbols, r.overloads = oneForOverloads(a, move.WithoutImports(symbols))
	sym := edit.One(a, answer, spec, oneForFamily(a, symbols), options.Options)
	if sym != nil && !isAlias(sym) && move.IsModule(sym) {
		return move.RenameModule(a, sym, newName, options.Options)
	}
	if sym == nil || !isAlias(sym) && !edit.IsEditable(answer, sym) {
		return answer, nil
	}
	r.old = sym.Asked
	if sym.Private {
		r.new = strings.TrimPrefix(r.new, "#")
	}
	a.OverlookAbsent(r.new) // A clash needs a file that has the old name too.
	if obstacles, err := r.chooseCode(sym, spec.Place); err != nil {
		a.DropNotes()
		return edit.Decline(answer, obstacles, "%v", err), nil
	}
	r.chooseMentions(options.Mentions)
	return r.commit(answer, slices.Concat(r.derivedNames(), r.hazards(), r.unexplainedLoads()))
}

// commit adds the review list, with some items that are not occurrences of the name, and writes.
func (r *renaming) commit(answer *format.Answer, items []review.Item) (*format.Answer, error) {
	items = append(review.Occurrences(r.a, r.Search, r.old), items...)
	if err := r.chooseAlso(items); err != nil {
		answer.Edit.Review = review.Hits(r.a, r.stillToReview(items))
		return edit.Decline(answer, nil, "%v", err), nil
	}
	if r.options.IsBlockedByGaps(r.a) {
		return edit.Decline(answer, nil, edit.IncompleteSearch), nil
	}
	if err := r.checkSpellings(); err != nil {
		return edit.Decline(answer, nil, "%v", err), nil
	}
	plan := r.plan()
	answer.Edit.Review = review.Hits(r.a, r.stillToReview(items))
	answer.Results[0].Hits = r.leftUnchanged()
	inText := len(attempt.Keep(slices.Collect(maps.Keys(r.chosen)), func(at site) bool { return r.Verdicts[at].Verdict == format.Mention }))
	answer.Edit.Summary = fmt.Sprintf("renamed %s to %s: %d in code, %d in comments or strings", r.subject(), r.new, len(r.chosen)-inText, inText)
	return edit.Commit(r.a, answer, plan, r.options.DryRun)
}

func (r *renaming) subject() string {
	switch {
	case r.aliases == nil && r.members == nil: // It has the new name already.
		return "the leftovers of " + r.old
	case r.aliases == nil:
		return r.Symbol.Qualified()
	case r.old == r.Symbol.Name:
		return "the alias " + r.old
	}
	return "the alias " + r.old + " of " + r.Symbol.Qualified()
}

// chooseCode decides which names in code change. Its error is a reason to
// decline, and comes with the hits that stand in the way.
func (r *renaming) chooseCode(sym *symbol.Symbol, place resolve.Place) ([]format.Hit, error) {
	if err := r.checkName(sym, 0); err != nil {
		return nil, err
	}
	var err error
	if isAlias(sym) {
		err = r.searchAlias(sym, place)
	} else {
		err = r.searchMembers(sym)
	}
	if err != nil {
		return nil, err
	}
	if r.options.IsBlockedByGaps(r.a) {
		return r.Hits(r.Sites(format.Possible)), errors.New(edit.IncompleteSearch)
	}
	var roles source.Role
	for _, at := range r.certain() {
		roles |= at.Role()
	}
	if err := r.checkName(sym, roles); err != nil {
		return nil, err
	}
	if clashes := r.clashes(); len(clashes) > 0 {
		var hits []format.Hit
		for _, at := range clashes {
			hits = append(hits, r.a.PlacedHit(at, format.Other))
		}
		return hits, fmt.Errorf("the name %s is already taken where %s is used", r.new, r.old)
	}
	return nil, r.reconcileWithServers()
}

func (r *renaming) checkName(sym *symbol.Symbol, roles source.Role) error {
	d := sym.Decl
	if isAlias(sym) {
		d = &source.Decl{Name: r.old, Kind: source.Variable}
	}
	switch {
	case r.new == r.old:
		return errors.New("the new name is the same as the old one")
	case sym.Site.Word() == "" && !isAlias(sym):
		return fmt.Errorf("%s is a string, not a name; edit it as text", d.Name)
	case d.Is(source.Module) && sym.Traits().Nominal:
		return fmt.Errorf("the module %s is named after its file, and moving %s files is not supported", d.Name, sym.Language())
	case d.Namesake:
		return fmt.Errorf("a %s has the name of its type; rename %s", d.Kind, d.Owner)
	case d.Implicit:
		return fmt.Errorf("the language gives the name %s its meaning", d.Name)
	}
	return sym.Site.Language.CheckName(r.new, d, roles)
}

// certain returns the sites that spell the old name and surely mean the symbol or a relative.
func (r *renaming) certain() []site {
	return attempt.Keep(r.Sites(format.Declaration, format.Reference, format.Related), func(at site) bool { return at.Word() == r.old })
}

// leftUnchanged lists the occurrences of the old name that stay, the worrying ones first.
func (r *renaming) leftUnchanged() []format.Hit {
	left := attempt.Keep(r.Sites(), func(at site) bool {
		_, changed := r.chosen[at]
		isAnotherName := at.Word() != r.old && r.Verdicts[at].Verdict != format.Mention && r.Verdicts[at].Verdict != format.Other
		isOutOfSight := r.isLocal() && (at.Source != r.Symbol.Site.Source || r.Symbol.Parent != nil && !r.Symbol.Parent.Contains(at.Offset))
		return !changed && r.spellsOld(at) && !isAnotherName && !isOutOfSight
	})
	order := []format.Verdict{format.Possible, format.Related, format.Reference, format.Mention, format.Other}
	slices.SortStableFunc(left, func(x, y site) int {
		return slices.Index(order, r.Verdicts[x].Verdict) - slices.Index(order, r.Verdicts[y].Verdict)
	})
	for _, at := range left {
		if r.Verdicts[at].Verdict == format.Reference {
			r.Verdicts[at] = refs.Classification{Verdict: format.Reference, Reason: "through a key or variable that keeps the old name"}
		}
	}
	return r.RatedHits(left, review.Unlikely)
}

// mayBreak narrows the dependents that are checked for errors. A name that is no member
// can only break where it is spelled, while a member can decide whether two types match.
func (r *renaming) mayBreak() func(path string) bool {
	isMember := r.Symbol.IsMember() || r.Symbol.Is(source.Property) || symbol.CanBeNamed(r.Symbol.Site)
	isLeftInMacro := slices.ContainsFunc(r.Sites(format.Possible), func(at site) bool {
		return r.chosen[at] == "" && at.Syntax().IsIn(source.MacroBody, at.Offset)
	})
	if isMember && !r.Symbol.Traits().Nominal || isLeftInMacro {
		return nil
	}
	spells := map[string]bool{}
	for _, m := range slices.Concat(r.a.Matches(r.old), r.a.Matches(r.new)) {
		spells[m.Path] = !r.isLocal()
	}
	return func(path string) bool { return spells[path] }
}

// isLocal reports whether only one function can see what is renamed.
func (r *renaming) isLocal() bool {
	sym := r.Symbol
	isVariable := sym.Rank == source.Local && sym.Is(source.Variable, source.Constant) && sym.Site.Has(source.InFunction)
	return r.aliases == nil && isVariable && !symbol.CanBeNamed(sym.Site)
}

func (r *renaming) spellsOld(at site) bool {
	return at.Spells(r.old)
}

// maxOtherFiles bounds the files that are checked for errors only because another
// symbol has the old name there.
const maxOtherFiles = 50

func (r *renaming) plan() *edit.Plan {
	either := regexp.MustCompile(`\b(` + regexp.QuoteMeta(r.old) + `|` + regexp.QuoteMeta(r.new) + `)\b`)
	plan := &edit.Plan{Request: r.request(), MayBreak: r.mayBreak(), IsRename: true, ClearedByServer: r.isClearedByServer()}
	plan.Reword = func(message string) string { return either.ReplaceAllLiteralString(message, r.new) }
	for _, at := range slices.SortedFunc(maps.Keys(r.chosen), attempt.CompareSites) {
		e := text.Edit{Start: at.Offset, End: at.Offset + len(r.old), Text: r.chosen[at]}
		if spelling, ok := at.Spelling(); ok {
			e, _ = r.respell(at, spelling) // checkSpellings has passed it.
		} else if pair, ok := r.becomesShorthand(at); ok {
			e.Start, e.End = pair.Start, pair.End
		} else if writtenOut, ok := r.fieldShorthandEdit(at); ok {
			e = writtenOut
		}
		change := plan.To(at.Source)
		change.Edits, change.OldName = append(change.Edits, e), r.old
	}
	r.renameFile(plan)
	for _, at := range r.Sites(format.Possible, format.Other, format.Reference) {
		isWanted := r.Verdicts[at].Verdict != format.Other || len(plan.Affected) < maxOtherFiles && !r.isLocal()
		if isWanted && at.LanguageName() == r.Symbol.Language() {
			plan.Affected = append(plan.Affected, at.Source)
		}
	}
	plan.Affected = append(plan.Affected, r.importersOfOwner()...)
	return plan
}

// renameFile moves a file that is named after the symbol.
func (r *renaming) renameFile(plan *edit.Plan) {
	if namer, ok := r.Symbol.Site.Language.(lang.FileNamer); ok && r.members != nil {
		if to := namer.FileFor(r.Symbol.ForRules(), r.new); to != r.Symbol.Site.Path {
			plan.To(r.Symbol.Site.Source).NewPath = to
			r.a.Note("its file is renamed too, to %s", to)
		}
	}
}
