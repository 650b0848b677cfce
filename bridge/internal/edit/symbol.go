package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/format"
)

var verbs = map[Action]string{Replace: "replaced", Delete: "deleted", InsertBefore: "inserted before", InsertAfter: "inserted after"}

// Symbol replaces or deletes a symbol's declaration, or inserts text beside it.
func Symbol(a *attempt.Attempt, spec resolve.Spec, action Action, newText string, options Options) (*format.Answer, error) {
	if err := checkText(action, newText); err != nil {
		return nil, err
	}
	answer := NewAnswer(format.EditSymbol, spec.Text)
	if spec.Name == "" && spec.Place.Column == 0 {
		line, err := declaringLine(a, spec.Place)
		if err != nil {
			return nil, err
		}
		if line == 0 {
			return Decline(answer, nil, "%s declares nothing; give a name, or the line of a declaration", spec.Text), nil
		}
		spec.Place.Line = line
	}
	symbols, err := resolve.ForEdit(a, spec)
	if err != nil {
		return nil, err
	}
	sym := One(a, answer, spec, withAssignmentsApart(a, symbols), options)
	if sym == nil || !IsEditable(answer, sym) {
		return answer, nil
	}
	blocks := blocksFor(a, sym, spec.Place, action, newText)
	if reason := obstacle(sym, blocks, action); reason != "" {
		var hits []format.Hit
		for _, b := range blocks {
			hits = append(hits, a.PlacedHit(b.Site, format.Declaration))
		}
		return Decline(answer, hits, "%s", reason), nil
	}
	if action == Delete && !isUnused(a, answer, sym, blocks, options) {
		return answer, nil
	}

	plan := &Plan{AmendsImports: true}
	keptDecorators := false
	for _, b := range blocks {
		keptDecorators = b.addTo(plan.To(b.Source), action, newText) || keptDecorators
	}
	if action == Replace || action == Delete {
		for _, at := range a.CodeSites(sym.Language(), sym.Name) {
			if !at.IsBundle() {
				plan.Affected = append(plan.Affected, at.Source)
			}
		}
	}
	answer.Edit.Summary = fmt.Sprintf("%s %s %s", verbs[action], sym.Kind, sym.Qualified())
	answer, err = Commit(a, answer, plan, options.DryRun)
	if err != nil || answer.Edit.Declined != "" {
		return answer, err
	}
	if keptDecorators {
		a.Note("the decorators were kept, since the new text has none")
	}
	if action != Delete && blocks[0].decl.Positional {
		a.Note("the constants after the new text take their values from their position, so these may have changed")
	}
	return answer, nil
}

// declaringLine returns the line with the name of the declaration whose comment,
// decorators or header are on a line, or 0. A question would take any other line for
// what it uses, but nobody who gives it to an edit means a declaration elsewhere.
func declaringLine(a *attempt.Attempt, place resolve.Place) (int, error) {
	s, err := a.Source(place.Path)
	if err != nil {
		return 0, err
	}
	if s.Language == nil || place.Line > s.LineCount() { // Resolving says what is wrong.
		return place.Line, nil
	}
	line := 0
	for _, d := range a.Outline(s) {
		nameLine := s.OffsetLine(d.At)
		if !d.IsSymbol() || nameLine < place.Line || line > 0 && nameLine >= line {
			continue
		}
		if s.OffsetLine(s.Syntax().DocStart(s.Bytes(), d)) <= place.Line {
			line = nameLine
		}
	}
	return line, nil
}

// withAssignmentsApart makes "a.b = function () {}" a choice of its own. It may be
// one symbol with a member of a's type, but it is other text.
func withAssignmentsApart(a *attempt.Attempt, symbols []*symbol.Symbol) []*symbol.Symbol {
	var apart []*symbol.Symbol
	for _, sym := range symbols {
		if sym.IsAmong(sym.Matched...) {
			apart = append(apart, sym)
		}
		for _, at := range sym.Matched {
			if !sym.IsAmong(at) {
				apart = append(apart, &symbol.Symbol{Decl: a.DeclAt(at), Site: at, Sites: []attempt.Site{at}, Asked: sym.Name})
			}
		}
	}
	return apart
}

// addTo adds the block's edits to a change, and reports whether they keep its decorators.
func (b block) addTo(change *Change, action Action, newText string) (keptDecorators bool) {
	s := b.splice(action, newText)
	change.Edits = append(change.Edits, s.edits...)
	change.Targets = append(change.Targets, b.targets...)
	change.Repairs = change.Repairs || b.repairs
	return s.keptDecorators
}

func checkText(action Action, newText string) error {
	isEmpty := strings.TrimSpace(newText) == ""
	switch {
	case isEmpty && action != Delete:
		return fmt.Errorf("%s needs text; to remove a symbol, use the action delete", action)
	case !isEmpty && action == Delete:
		return errors.New("delete takes no text")
	case strings.Contains(newText, "\x00"):
		return errors.New("the text has a NUL byte; is it saved as UTF-16?")
	}
	return nil
}

// blocksFor returns the declarations that an action is about.
func blocksFor(a *attempt.Attempt, sym *symbol.Symbol, place resolve.Place, action Action, newText string) []block {
	var blocks []block
	for _, at := range sym.Declarations() {
		blocks = append(blocks, newBlock(at, a.DeclAt(at), at.Syntax().Unbalanced || a.IsBroken(at.Source)))
	}
	if action == Delete {
		return joinAdjacent(blocks)
	}
	// A prototype is meant only if the place says so.
	if defined := attempt.Keep(blocks, func(b block) bool { return !b.decl.Secondary }); len(defined) > 0 && place.Line == 0 {
		if slices.ContainsFunc(defined, func(b block) bool { return place.Holds(b.Path) }) {
			blocks = defined
		}
	}
	// A replacement for all of several overloads or accessors declares as many.
	if action != Replace || place.Line == 0 && len(blocks) > 1 && newFragment(blocks[0], newText).timesDeclared(sym.Name) >= len(blocks) {
		blocks = joinAdjacent(blocks)
	}
	there := attempt.Keep(blocks, func(b block) bool { return place.Holds(b.Path) && (place.Line == 0 || b.holdsLine(place.Line)) })
	if len(there) == 0 {
		return blocks
	}
	return there
}

// obstacle returns why an action cannot be done to some blocks, or "".
func obstacle(sym *symbol.Symbol, blocks []block, action Action) string {
	switch {
	case action != Delete && len(blocks) > 1:
		return fmt.Sprintf("%s is declared in %d places; repeat with one path:line as the symbol", sym.Qualified(), len(blocks))
	case slices.ContainsFunc(blocks, func(b block) bool { return b.unsure || b.repairs && b.shared }):
		return "the file has a syntax error that leaves " + sym.Qualified() + " with no sure end; edit it as text"
	case slices.ContainsFunc(blocks, func(b block) bool { return b.shared }):
		return sym.Qualified() + " shares its lines with other code; edit it as text"
	case action == Delete && slices.ContainsFunc(blocks, block.declaresAnother):
		return "the statement of " + sym.Qualified() + " declares another name too; edit it as text"
	case action == Delete && blocks[0].endsList() && blocks[0].isFollowed():
		return "the line of " + sym.Qualified() + " also ends its list; edit it as text"
	case action == Delete && blocks[0].renumbers():
		return "deleting " + sym.Qualified() + " would change the values of the constants after it; edit it as text"
	}
	return ""
}

// declaresAnother is true of "typedef struct a { … } b;".
func (b block) declaresAnother() bool {
	return slices.ContainsFunc(b.Syntax().Outline, func(d *source.Decl) bool { return d.Span == b.decl.Span && d.Name != b.decl.Name })
}

// renumbers reports whether a constant follows that takes its value from its position.
func (b block) renumbers() bool { return b.decl.Positional && b.isFollowed() }

// isFollowed is false if the block's list ends after it.
func (b block) isFollowed() bool {
	next := b.Syntax().NextCode(b.Bytes(), b.end)
	return next < len(b.Bytes()) && b.Bytes()[next] != '}' && b.Bytes()[next] != ';'
}
