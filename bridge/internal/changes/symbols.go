package changes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/symbol"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// This file tells which symbols differ between the two versions of some files.

// A version is one symbol in one version of a file.
type version struct {
	file *workspace.Source
	// name is qualified, and decls are all that have it, such as overloads.
	name  string
	decls []*source.Decl
	// codes has the code of each of those, without that of its members.
	codes []string
	// fields are those of a type, in order.
	fields []string
}

func (v *version) decl() *source.Decl { return v.decls[0] }
func (v *version) site() site         { return attempt.SiteAt(v.file, v.decl().At) }

// signatures leaves out later assignments to a variable.
func (v *version) signatures() (all []string) {
	for i, d := range v.decls {
		if (i == 0 || !d.Repeat) && !d.Is(source.Test) {
			all = append(all, signatureOf(v.file, d))
		}
	}
	return all
}

type symbolChange struct {
	// old is nil for a symbol that was added, and now for one that was removed.
	old, now *version
	// isImplied means that it only came, went or moved along with its owner or its file.
	isImplied bool

	// users are those that the change did not touch, and touched counts the others.
	users   []format.Hit
	touched int
	// untouched are the places of the users.
	untouched []site
	// isSearched means that its users were looked for.
	isSearched bool
	// others are the occurrences of its name that mean something else.
	others map[site]bool
}

func (c *symbolChange) either() *version { return cmp.Or(c.now, c.old) }

func (c *symbolChange) kind() format.Change {
	switch {
	case c.old == nil:
		return format.Added
	case c.now == nil:
		return format.Removed
	case c.old.file.Path != c.now.file.Path:
		return format.Moved
	}
	return format.Changed
}

func (c *symbolChange) hasNewCode() bool {
	return c.now != nil && (c.old == nil || !slices.Equal(c.old.codes, c.now.codes) || c.hasNewOrder())
}

func (c *symbolChange) hasNewOrder() bool { return isReordered(c.old.fields, c.now.fields) }

func (c *symbolChange) hasNewSignature() bool {
	if c.old == nil || !c.hasNewCode() {
		return false
	}
	return c.hasNewOrder() || !slices.EqualFunc(c.old.signatures(), c.now.signatures(), func(x, y string) bool { return squeezed(x) == squeezed(y) })
}

// hasNewHome reports whether its users must now find it elsewhere.
func (c *symbolChange) hasNewHome() bool {
	return c.kind() == format.Moved && symbol.Namespace(c.old.file) != symbol.Namespace(c.now.file)
}

func (c *symbolChange) describe() format.SymbolChange {
	v := c.either()
	at := v.site()
	described := format.SymbolChange{
		Symbol: format.Symbol{Name: v.name, Kind: string(v.decl().Kind), Path: at.Path, Line: at.LineNumber(), Column: at.OffsetColumn(at.Offset)},
		Change: c.kind(), CodeChanged: c.old != nil && c.hasNewCode(), Users: c.users, TouchedUsers: c.touched, UsersSearched: c.isSearched,
	}
	if c.kind() == format.Moved {
		described.From = c.old.file.Path
	}
	if c.hasNewSignature() {
		described.SignatureChanged = true
		described.OldSignature, described.Signature = strings.Join(c.old.signatures(), "; "), strings.Join(c.now.signatures(), "; ")
		if c.hasNewOrder() {
			described.OldSignature += " {" + strings.Join(c.old.fields, ", ") + "}"
			described.Signature += " {" + strings.Join(c.now.fields, ", ") + "}"
		}
	}
	return described
}

// compareSymbols returns the changes in order of file.
func compareSymbols(files []*changedFile) []*symbolChange {
	var changes []*symbolChange
	for _, pairs := range attempt.Map(files, compareFile) {
		changes = append(changes, pairs...)
	}
	changes = joinMoves(changes)
	markImplied(changes)
	return changes
}

func compareFile(f *changedFile) (changes []*symbolChange) {
	before := map[string]*version{}
	old := versionsIn(f.old)
	for _, v := range old {
		before[v.name] = v
	}
	for _, v := range versionsIn(f.now) {
		c := &symbolChange{old: before[v.name], now: v}
		delete(before, v.name)
		if c.hasNewCode() || c.kind() == format.Moved {
			c.isImplied = !c.hasNewCode()
			changes = append(changes, c)
		}
	}
	for _, v := range old {
		if before[v.name] != nil {
			changes = append(changes, &symbolChange{old: v})
		}
	}
	return changes
}

// isListed is true of top-level symbols, members and tests.
func isListed(d *source.Decl) bool {
	return d.Is(source.Test) || d.Rank == source.Named && d.IsSymbol()
}

// isSetInFunction is true of the x of "self.x = 1", whose code is that of the function.
func isSetInFunction(s *workspace.Source, d *source.Decl) bool {
	return !d.Callable && !d.Is(source.Test) && s.Syntax().Outline.FunctionAround(d.At) != nil
}

func versionsIn(s *workspace.Source) (versions []*version) {
	if s == nil || s.Language == nil || s.IsBundle() {
		return nil
	}
	listed := attempt.Keep(s.Syntax().Outline, isListed)
	byName, fields := map[string]*version{}, fieldsByOwner(s)
	for i, d := range listed {
		name := nameOf(d)
		if byName[name] == nil {
			byName[name] = &version{file: s, name: name}
			versions = append(versions, byName[name])
		}
		v := byName[name]
		v.decls, v.fields = append(v.decls, d), append(v.fields, fields[d]...)
		if isSetInFunction(s, d) {
			continue
		}
		code := ownCode(s, d, listed[i+1:])
		if i > 0 && listed[i-1].Positional { // Its value depends on the one before.
			code += listed[i-1].Name
		}
		v.codes = append(v.codes, code)
	}
	return versions
}

// nameOf puts the titles of a test's groups before its own.
func nameOf(d *source.Decl) string {
	if d.Is(source.Test) && d.Parent.Is(source.Test) {
		return nameOf(d.Parent) + " > " + d.Name
	}
	return d.Qualified()
}

// ownCode leaves out the members that are symbols of their own. Later are the declarations after it.
func ownCode(s *workspace.Source, d *source.Decl, later []*source.Decl) string {
	var members []source.Span
	for _, inner := range later {
		if inner.Start >= d.End {
			break
		}
		if inner.Span != d.Span && !isSetInFunction(s, inner) {
			members = append(members, inner.Span)
		}
	}
	code := codeOf(s, d.Span, members)
	if len(members) > 0 { // Their separators go with them.
		code = squeezed(strings.NewReplacer(",", "", ";", "").Replace(code))
	}
	// A runner may read the comments of a test, as with the output of an example.
	if tester, ok := s.Language.(lang.Tester); ok && tester.IsTestFile(s.Path) && d.Callable {
		for _, text := range s.Syntax().TextsIn(d.Span) {
			code += squeezed(string(s.Bytes()[text.Start:text.End]))
		}
	}
	return code
}

// joinMoves makes one change of a symbol that one file lost and another gained.
func joinMoves(changes []*symbolChange) []*symbolChange {
	lost := map[string][]*symbolChange{}
	for _, c := range changes {
		if c.now == nil {
			lost[c.old.name] = append(lost[c.old.name], c)
		}
	}
	isTaken := map[*symbolChange]bool{}
	// Where a name is lost twice, equal code decides.
	for _, fits := range []func(old, now *version) bool{hasSameCode, isSameSort} {
		for _, c := range changes {
			if c.old != nil {
				continue
			}
			candidates := lost[c.now.name]
			if i := slices.IndexFunc(candidates, func(gone *symbolChange) bool { return !isTaken[gone] && fits(gone.old, c.now) }); i >= 0 {
				c.old, isTaken[candidates[i]] = candidates[i].old, true
			}
		}
	}
	return slices.DeleteFunc(changes, func(c *symbolChange) bool { return isTaken[c] })
}

func isSameSort(old, now *version) bool {
	return old.decl().Kind == now.decl().Kind && old.file.LanguageName() == now.file.LanguageName()
}

func hasSameCode(old, now *version) bool {
	return isSameSort(old, now) && slices.Equal(old.codes, now.codes)
}

// markImplied finds the members that only share the fate of their owner.
func markImplied(changes []*symbolChange) {
	type fate struct {
		path, name string
		kind       format.Change
	}
	fates := map[fate]bool{}
	for _, c := range changes {
		fates[fate{c.either().file.Path, c.either().name, c.kind()}] = true
	}
	for _, c := range changes {
		v := c.either()
		isAsItWas := c.old == nil || !c.hasNewCode()
		if v.decl().Parent != nil && isAsItWas && fates[fate{v.file.Path, nameOf(v.decl().Parent), c.kind()}] {
			c.isImplied = true
		}
	}
}
