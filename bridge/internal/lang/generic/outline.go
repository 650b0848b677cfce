package generic

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// ServerOutline implements [lang.Language].
func (l Language) ServerOutline(file *source.File, src []byte, symbols []source.Symbol) source.Outline {
	o := &outliner{Language: l, file: file, src: src}
	o.add(symbols, nil, false)
	o.outline.Sort()
	return o.outline
}

type outliner struct {
	Language
	file    *source.File
	src     []byte
	outline source.Outline
}

// add converts symbols. Those inside an anonymous function are local.
func (o *outliner) add(symbols []source.Symbol, parent *source.Decl, anonymous bool) {
	for _, symbol := range symbols {
		d := o.named(symbol)
		if d == nil || parent != nil && d.At == parent.At {
			o.add(symbol.Children, parent, true)
			continue
		}
		// TypeScript 7 lists the members of a type literal in a header as the class's.
		if parent.IsType() && d.At < parent.HeaderEnd {
			continue
		}
		d.SetParent(parent)
		d.Callable = o.isCallable(d)
		if anonymous {
			d.Rank = source.Local
		}
		settleKind(d)
		o.findStart(d)
		o.describe(d)
		o.outline = append(o.outline, d)
		o.add(symbol.Children, d, false)
	}
}

// named finds a symbol's name in the file. It returns nil for a callback, an
// import, or anything else that declares no name.
func (o *outliner) named(symbol source.Symbol) *source.Decl {
	d := &source.Decl{Name: strings.TrimPrefix(symbol.Name, "#"), Kind: source.Kind(symbol.Kind), Span: symbol.Span, At: symbol.At}
	d.End = max(d.Start, d.End)
	selected := source.WordAt(o.src, d.At)
	switch {
	case symbol.Kind == "type parameter":
		return nil
	case symbol.Kind == "object" && strings.HasPrefix(d.Name, "impl"): // as rust-analyzer lists one
		return o.extension(d)
	case selected != "" && strings.HasPrefix(d.Name, selected+"("): // a name with its parameters
		d.Name = selected
	}
	// clangd names a method that is defined outside its class "T::m".
	if i := strings.LastIndex(d.Name, "::"); i > 0 {
		d.Owner, d.Name = strings.ReplaceAll(d.Name[:i], "::", "."), d.Name[i+2:]
	}
	if selected != d.Name {
		d.At = o.findName(d)
	}
	if d.At < 0 || o.file.RoleAt(d.At).Has(source.Imported) {
		return nil
	}
	d.Start, d.End = min(d.Start, d.At), max(d.End, d.At+len(d.Name))
	return d
}

// findName looks inside a declaration, and then before it on its line: TypeScript 7
// gives "exports.f = function () {}" the range of the function. It may return -1.
func (o *outliner) findName(d *source.Decl) int {
	before := source.Span{Start: source.LineStart(o.src, d.Start), End: d.Start}
	for _, span := range []source.Span{d.Span, before} {
		for _, name := range o.file.NamesIn(span) {
			if source.WordAt(o.src, int(name.Offset)) == d.Name {
				return int(name.Offset)
			}
		}
	}
	return -1
}

// extension names a block after the type that it extends. Any name before that
// may be what the block implements.
func (o *outliner) extension(d *source.Decl) *source.Decl {
	if d.At = o.file.NameAfter(d.At - 1); d.At < 0 {
		return nil
	}
	d.Name, d.Kind = source.WordAt(o.src, d.At), source.Extension
	for _, name := range o.file.NamesIn(source.Span{Start: source.LineStart(o.src, d.At), End: d.At}) {
		d.Bases = append(d.Bases, int(name.Offset))
	}
	return d
}

// isCallable is also true of a variable whose value is a function literal.
func (o *outliner) isCallable(d *source.Decl) bool {
	if !d.Is(source.Variable, source.Constant, source.Property, source.Field) {
		return d.Is(source.Function, source.Method, source.Constructor)
	}
	return slices.ContainsFunc(o.lexicon.FunctionMarks, func(mark string) bool {
		for at := o.find(d.At+len(d.Name), d.End, mark[0]); at < d.End; at = o.find(at+1, d.End, mark[0]) {
			if bytes.HasPrefix(o.src[at:], []byte(mark)) {
				return true
			}
		}
		return false
	})
}

// settleKind evens out the kinds that servers give to members.
func settleKind(d *source.Decl) {
	inValue := d.Parent.Is(source.Variable, source.Constant, source.Property)
	d.Constructs = d.Is(source.Constructor)
	switch {
	case d.Parent.Is(source.Enum) && !d.Callable:
		d.Kind, d.Positional = source.EnumMember, true
	case d.Parent.IsType() && d.Is(source.Function):
		d.Kind = source.Method
	case d.Parent.IsType() && d.Is(source.Variable):
		d.Kind = source.Field
	case inValue && d.Is(source.Variable, source.Constant):
		d.Rank = source.Local
	case inValue && !d.Callable, d.Parent == nil && d.Is(source.Property):
		d.Rank = max(d.Rank, source.Incidental)
	}
}

// findStart evens out where a declaration starts. One server includes its
// comment and attributes, and another leaves out even its keywords.
func (o *outliner) findStart(d *source.Decl) {
	d.Start = min(o.file.NextCode(o.src, d.Start), d.At)
	lineStart := source.LineStart(o.src, d.Start)
	before := source.Span{Start: lineStart, End: d.Start}
	if before.End-before.Start < 100 && !bytes.ContainsFunc(o.file.Mask(o.src, before), isPunctuation) {
		d.Start = o.file.NextCode(o.src, lineStart)
	}
	for source.StartsLine(o.src, d.Start) {
		last := o.file.PreviousCode(o.src, d.Start)
		if last < 0 || strings.IndexByte(";{},", o.src[last]) >= 0 {
			break
		}
		above := o.file.NextCode(o.src, source.LineStart(o.src, last))
		if !o.isDecorator(above) {
			break
		}
		d.Start = above
	}
	d.Head = d.Start
	for o.isDecorator(d.Head) {
		next := o.file.NextCode(o.src, o.find(d.Head, d.End, '\n'))
		if next > d.At || next <= d.Head {
			break
		}
		name, _, _ := strings.Cut(string(o.src[d.Head:next]), "(")
		d.Decorators = append(d.Decorators, strings.TrimSpace(strings.TrimPrefix(name, "@")))
		d.Head = next
	}
}

func isPunctuation(r rune) bool { return r > ' ' && !source.IsWordRune(r) }

func (o *outliner) isDecorator(at int) bool {
	return slices.ContainsFunc(o.traits.DecoratorMarks, func(mark string) bool {
		word := source.WordAt(o.src, at)
		return word == mark || word == "" && bytes.HasPrefix(o.src[at:], []byte(mark))
	})
}

// find returns the first place of a byte in code and outside brackets, or else end.
func (o *outliner) find(from, end int, wanted byte) int {
	depth := 0
	for at := from; at < end; at++ {
		switch c := o.src[at]; {
		case c != wanted && strings.IndexByte("([{)]}", c) < 0 || !o.file.IsCode(at):
		case c == wanted && depth <= 0:
			return at
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case c != wanted:
			depth--
		}
	}
	return end
}

// findBody returns the colon or the brace that opens a body, or 0.
func (o *outliner) findBody(d *source.Decl) int {
	opener := byte('{')
	if o.lexicon.Indented {
		opener = ':'
	}
	for at := o.find(d.At, d.End, opener); at < d.End; {
		// In "A<{id: 1}> {" the first brace is part of a type argument.
		next := o.file.NextCode(o.src, min(o.find(at+1, d.End, '}')+1, d.End))
		if o.lexicon.Indented || next >= d.End || o.src[next] == ';' {
			return at
		}
		at = o.find(next, d.End, opener)
	}
	return 0
}

// headerNames returns the last part of each dotted name after a type's own,
// leaving out type arguments and keyword arguments.
func (o *outliner) headerNames(d *source.Decl) []int {
	header := source.Span{Start: d.At + len(d.Name), End: max(d.HeaderEnd, d.At+len(d.Name))}
	mask := bytes.ReplaceAll(o.file.Mask(o.src, header), []byte("=>"), []byte("  "))
	var names []int
	for _, name := range o.file.NamesIn(header) {
		at := int(name.Offset)
		word := source.WordAt(o.src, at)
		before, after := mask[:at-header.Start], mask[at-header.Start+len(word):]
		depth := countAny(before, "<[") - countAny(before, ">]")
		item := before[bytes.LastIndexByte(before, ',')+1:]
		isLast := len(after) == 0 || strings.IndexByte(".(=:", after[0]) < 0
		if depth == 0 && isLast && word != "extends" && word != "implements" && (countAny(item, "=") == 0 || countAny(item, "<[") > 0) {
			names = append(names, at)
		}
	}
	return names
}

func countAny(text []byte, chars string) int {
	n := 0
	for _, c := range text {
		if strings.IndexByte(chars, c) >= 0 {
			n++
		}
	}
	return n
}

// describe adds what the tokens of a declaration show.
func (o *outliner) describe(d *source.Decl) {
	if d.Callable || d.IsType() {
		d.HeaderEnd = o.findBody(d)
	}
	if d.Is(source.Class, source.Interface, source.Struct) && o.traits.BasesInHeader {
		d.Bases = o.headerNames(d)
	}
	d.Distinct = d.Parent.Is(source.Extension) // Two blocks may each have a member of one name.

	head := o.file.Mask(o.src, source.Span{Start: d.Start, End: d.At})
	hasNoBody := d.Callable && d.HeaderEnd == 0
	endsAbstract := o.lexicon.AbstractEnd != "" && bytes.HasSuffix(o.src[:d.End], []byte(o.lexicon.AbstractEnd))
	d.Abstract = bytes.Contains(head, []byte("abstract")) || hasNoBody && (endsAbstract || d.Parent.Is(source.Interface))
	d.Structural = d.Is(source.Interface)
	d.Optional = bytes.HasPrefix(o.src[d.At+len(d.Name):], []byte("?"))
	d.Static = source.Words(head, "static") != nil
	d.Shared = o.isPartOfStatement(d)
	// pyright gives only the name of a variable. Its statement may bind others too.
	if d.End == d.At+len(d.Name) && o.lexicon.Indented {
		d.End, d.Shared = o.file.PreviousCode(o.src, o.find(d.End, len(o.src), '\n'))+1, true
	}
}

// isPartOfStatement looks for a keyword on the line above, or outside a type a
// comma that ties one variable to the next.
func (o *outliner) isPartOfStatement(d *source.Decl) bool {
	last, next := o.file.PreviousCode(o.src, d.Start), o.file.NextCode(o.src, d.End)
	tied := last >= 0 && o.src[last] == ',' || next < len(o.src) && o.src[next] == ','
	start, _ := source.NameAt(o.src, last+1)
	followsKeyword := slices.Contains(o.lexicon.Modifiers, string(o.src[start:last+1]))
	return tied && !d.Parent.IsType() || followsKeyword
}
