package rename

import (
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// fieldShorthandEdit writes out "T { ref x }", of which only the field or the variable is
// renamed. It returns false for any other site.
func (r *renaming) fieldShorthandEdit(at site) (text.Edit, bool) {
	if !at.Traits().FieldShorthands || !at.Has(source.Shorthand) {
		return text.Edit{}, false
	}
	// Among a macro's tokens, braces that look like a struct's may be a block.
	targets := r.a.Targets(at)
	isField := func(target site) bool { return r.a.DeclAt(target).Is(source.Field) }
	if len(targets) == 1 && !isField(targets[0]) && !at.Has(source.Declares|source.SetsField) {
		return text.Edit{}, false
	}
	key, variable := r.old, r.new
	if r.Symbol.IsMember() || slices.ContainsFunc(targets, func(t site) bool { return isField(t) && r.Symbol.IsAmong(t) }) {
		key, variable = r.new, r.old
	}
	start := beforeKeywords(at)
	written := key + at.Traits().KeySeparator + string(at.Bytes()[start:at.Offset]) + variable
	return text.Edit{Start: start, End: at.Offset + len(r.old), Text: written}, true
}

// beforeKeywords returns where the keywords before a name begin, or else the name's offset.
func beforeKeywords(at site) int {
	for start := at.Offset; ; {
		previous, _ := source.NameAt(at.Bytes(), at.Syntax().PreviousCode(at.Bytes(), start)+1)
		if previous == start || !at.Moved(previous).IsKeyword() {
			return start
		}
		start = previous
	}
}
