package move

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/modules"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file takes the cargo's text out of its files, and puts it into the destination.

func (p *part) cutAndPaste() {
	to := p.cargo.destination
	newline := source.Newline(to.Src)
	if !bytes.Contains(to.Src, []byte("\n")) {
		newline = source.Newline(p.cargo.source().Src)
	}
	gap := "\n\n"
	if p.traits.WideGap {
		gap += "\n"
	}
	var texts []string
	for _, piece := range p.cargo.pieces {
		texts = append(texts, p.cut(piece)...)
	}
	text := strings.Join(texts, gap)
	if !utf8.ValidString(text) || !utf8.Valid(to.Src) && len(text) != utf8.RuneCountInString(text) {
		p.decline(place{}, "the code has letters beyond ASCII, and one of the files is not saved as UTF-8")
	}
	if offset, isAbove := p.placeAbove(); isAbove {
		p.replace(to.Path, source.Span{Start: offset, End: offset}, withNewlines(text+gap, newline))
		return
	}
	end := len(bytes.TrimRight(to.Src, " \t\r\n"))
	if end > 0 && string(to.Src[:end]) != source.BOM {
		text = gap + text
	}
	p.replace(to.Path, source.Span{Start: end, End: len(to.Src)}, withNewlines(text+"\n", newline))
}

func withNewlines(text, newline string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", newline)
}

// cut removes a piece from its file, and returns its texts with the edits that were meant for them.
func (p *part) cut(piece piece) []string {
	var texts []string
	var removals []source.Edit
	edits := p.edits[piece.Path]
	for _, excerpt := range piece.excerpts {
		lines := excerpt.Lines
		inner := attempt.Keep(edits, func(e source.Edit) bool { return lines.Contains(e.Start) })
		edits = attempt.Keep(edits, func(e source.Edit) bool { return !lines.Contains(e.Start) })
		inner = append(inner, source.Insert(excerpt.OpeningAt, excerpt.Opening))
		for i := range inner {
			inner[i].Start -= lines.Start
			inner[i].End -= lines.Start
		}
		text, err := modules.Apply(piece.Src[lines.Start:lines.End], inner)
		if err != nil {
			p.decline(at(piece.File, lines.Start), "%v", err)
		}
		texts = append(texts, string(text)+excerpt.Closing)
		if excerpt.Removal.End > 0 { // A copy has none.
			removals = append(removals, excerpt.Removal)
		}
	}
	p.edits[piece.Path] = append(edits, removals...)
	p.draft(piece.File)
	return texts
}

// placeAbove returns the line above which the cargo must stand, if the end of the file is too late.
// That is above its first user, as far as what it needs while it is loaded allows.
func (p *part) placeAbove() (offset int, ok bool) {
	to := p.cargo.destination
	if p.traits.FolderModules { // The order of declarations has no meaning.
		return 0, false
	}
	earliest := p.endOfNeeds()
	wanted, latest := len(to.Src), len(to.Src)
	for _, use := range to.Scope.Uses {
		if p.usesCargo(to, use) && use.Entries == nil {
			wanted = min(wanted, use.Start())
			if use.RunsAtLoad() {
				latest = min(latest, use.Start())
			}
		}
	}
	if latest < earliest {
		p.decline(at(to, latest), "%s uses it here, above something that it needs while the file is loaded", to.Path)
	}
	if last := len(to.Scope.Statements) - 1; to.Scope.IsScript && last >= 0 && declaredBy(to, to.Scope.Statements[last]) == "" {
		wanted = min(wanted, to.Scope.Statements[last].Start)
	}
	statements := to.Scope.Statements
	i := slices.IndexFunc(statements, func(s source.Span) bool { return s.End > wanted && s.Start >= earliest })
	if i < 0 {
		return 0, false
	}
	// Overloads stay together.
	for i > 0 && statements[i-1].Start >= earliest && declaredBy(to, statements[i]) != "" && declaredBy(to, statements[i-1]) == declaredBy(to, statements[i]) {
		i--
	}
	if !source.StartsLine(to.Src, statements[i].Start) {
		p.decline(at(to, statements[i].Start), "it must go above this statement, which shares its line with another")
	}
	return source.LineStart(to.Src, to.Syntax.DocStart(to.Src, &source.Decl{Span: statements[i]})), true
}

// endOfNeeds returns where the destination has bound all that the cargo needs while it is loaded.
func (p *part) endOfNeeds() int {
	to, end := p.cargo.destination, 0
	for _, name := range p.cargo.needs {
		for _, d := range modules.Declared(to, name) {
			end = max(end, d.End)
		}
		for _, b := range to.Scope.TopBindings(name) {
			end = max(end, b.End)
		}
	}
	return end
}

// usesCargo is for a use in the destination.
func (p *part) usesCargo(f *lang.File, use *source.Use) bool {
	if module, n := p.before.Reach(f, use); module == p.cargo.home && n < len(use.Names) {
		return p.cargo.has(use.Names[n].In(f.Src))
	}
	if use.Binding != nil {
		return p.draft(f).Changes(use.Binding) && p.importedName(f, use.Binding) != ""
	}
	return p.cargo.has(use.Names[0].In(f.Src))
}

// declaredBy returns the first name that a top-level statement declares, or "".
func declaredBy(f *lang.File, statement source.Span) string {
	if d := modules.DeclaredBy(f, statement); d != nil {
		return d.Name
	}
	return ""
}
