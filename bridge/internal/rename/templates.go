package rename

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file writes the new name where a template has a spelling of its own.

// respell returns the edit for a site with a [source.Spelling]. What was chosen for a
// shorthand is the new name for both halves, or else "key: variable".
func (r *renaming) respell(at site, s source.Spelling) (text.Edit, bool) {
	key, variable, isPair := strings.Cut(r.chosen[at], at.Traits().KeySeparator)
	if s.Long != nil && !at.Has(source.Shorthand) { // The attribute is HTML's, and stays.
		key, variable, isPair = r.old, r.new, true
	}
	written, ok := s.Write(at.Bytes(), key)
	if s.Long == nil || !isPair {
		return text.Edit{Start: s.Start, End: s.End, Text: written}, ok && !isPair
	}
	long := text.Edit{Start: s.Long.Start, End: s.Long.End, Text: written + s.Long.Between + variable + s.Long.After}
	return long, ok && s.Long.Between != ""
}

// checkSpellings says why a chosen site cannot be changed.
func (r *renaming) checkSpellings() error {
	for _, at := range slices.SortedFunc(maps.Keys(r.chosen), attempt.CompareSites) {
		if r.isReserved(at) {
			return fmt.Errorf("in the template at %s, the name %s has a meaning of its own", at, r.new)
		}
		s, isSpelled := at.Spelling()
		if !isSpelled {
			continue
		}
		_, ok := r.respell(at, s)
		if !ok && s.Long != nil {
			return fmt.Errorf("the shorthand at %s has two meanings; write it out and repeat", at)
		}
		if !ok {
			return fmt.Errorf("the template at %s has no way to write %s in place of %s", at, r.new, s.In(at.Bytes()))
		}
	}
	return nil
}

func (r *renaming) isReserved(at site) bool {
	templated, ok := at.Language.(lang.Templated)
	key, _, _ := strings.Cut(r.chosen[at], at.Traits().KeySeparator)
	role := at.Role()
	if s, _ := at.Spelling(); s.Long != nil && at.Has(source.Shorthand) {
		role |= source.ArgumentLabel
	}
	return ok && key == r.new && templated.Reserves(at.Path, r.new, role)
}

// checkShorthands needs a server's word on each attribute such as {size}. Syntax
// cannot tell whether its prop or its variable is the symbol.
func (r *renaming) checkShorthands() error {
	for _, at := range r.certain() {
		if !r.isUnclearShorthand(at) {
			continue
		}
		imports := func(other site) bool { return other.Source == at.Source && other.Has(source.Imported) }
		if !slices.ContainsFunc(r.certain(), imports) {
			return fmt.Errorf("the shorthand at %s is both a key and a variable, and the server did not say which is %s; write it out and repeat", at, r.old)
		}
		r.proposed[at] = r.old + at.Traits().KeySeparator + r.new
	}
	return nil
}

func (r *renaming) isUnclearShorthand(at site) bool {
	if !at.Has(source.Shorthand) || r.proposed[at] != "" || !lang.HasTemplate(at.Language, at.Path) {
		return false
	}
	s, _ := at.Spelling()
	// In a template's "{ size }", the variable may be a member of the component.
	mayBeOwnMember := r.renamesKey() && at.Source == r.Symbol.Site.Source && !r.Symbol.IsAmong(at) && at.Syntax().KeysBeside(at.Offset) != nil
	return s.Long != nil || mayBeOwnMember
}

// followBindings changes a place such as ref="input" exactly when its variable changes.
func (r *renaming) followBindings() {
	for _, at := range r.certain() {
		s, _ := at.Spelling()
		if s.Binding == 0 {
			continue
		}
		delete(r.chosen, at)
		if variable := r.chosen[at.Moved(s.Binding)]; variable == r.new || strings.HasSuffix(variable, " "+r.new) {
			r.chosen[at] = r.new
		}
	}
}

// isBareMember recognises a template's use of its component's member, which needs no "this".
func (r *renaming) isBareMember(at site) bool {
	isPlain := !at.Has(source.Declares | source.Shorthand | source.Imported)
	return isPlain && lang.HasTemplate(at.Language, at.Path) && slices.Equal(r.a.Targets(at), []site{r.Symbol.Site})
}
