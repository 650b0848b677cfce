package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// This file fits new text into the lines around a declaration.

// Action is a way to edit a declaration.
type Action string

// The actions.
const (
	Replace      Action = "replace"
	InsertBefore Action = "insert_before"
	InsertAfter  Action = "insert_after"
	Delete       Action = "delete"
)

// splice is the edits for one block.
type splice struct {
	edits          []text.Edit
	keptDecorators bool
}

func (b block) splice(action Action, newText string) splice {
	if action == Delete {
		return splice{edits: []text.Edit{b.deletion()}}
	}
	f := newFragment(b, newText)
	if action == Replace {
		return b.replacement(f)
	}
	if b.belongsOutsideList(f) {
		b = b.wholeList()
	}
	return b.insertion(action, f)
}

// belongsOutsideList is true of a function that is put beside one type of a group.
func (b block) belongsOutsideList(f fragment) bool {
	list := b.decl.List
	if list == nil || list.Keyword == "" {
		return false
	}
	// Any keyword that is left begins a line, and so another declaration.
	item := f.without(list.Keyword)
	own := source.Indentation([]byte(item.text), 0)
	for offset := 0; offset < len(item.text); offset = source.LineEnd([]byte(item.text), offset) + 1 {
		first := min(offset+len(own), len(item.text))
		if item.syntax.IsCode(first) && b.Language.IsKeyword(source.WordAt([]byte(item.text), first)) {
			return true
		}
	}
	return false
}

// wholeList returns the block of the list that this one is an item of.
func (b block) wholeList() block {
	span := b.decl.List.Span
	return newBlock(b.Site, &source.Decl{Kind: source.Type, Span: span, At: span.Start, Head: span.Start}, b.repairs)
}

// separator returns what ends the block's last item, or "".
func (b block) separator() string {
	rest := b.Syntax().Mask(b.Bytes(), source.Span{Start: b.decl.Start, End: b.end})
	if bytes.HasSuffix(bytes.TrimSpace(rest), []byte(",")) {
		return ","
	}
	if list := b.decl.List; list != nil && bytes.HasSuffix(bytes.TrimSpace(rest), []byte(list.Terminator)) {
		return list.Terminator
	}
	return ""
}

// endsList is true of the last constant of a Java enum, if a semicolon follows it.
func (b block) endsList() bool {
	list := b.decl.List
	return list != nil && list.Terminator != "" && b.separator() == list.Terminator
}

// takesAsItem reports whether a fragment would parse as an item before this one.
func (b block) takesAsItem(f fragment) bool {
	item := f.endedBy(b.decl.List.Separator).text + "\n"
	trial := slices.Concat(b.Bytes()[:b.doc], []byte(item), b.Bytes()[b.doc:])
	return len(b.Language.Parse(b.Path, trial).Errors) <= len(b.Syntax().Errors)
}

// render writes a fragment as an item beside this block.
func (b block) render(f fragment, separator string) string {
	if list := b.decl.List; list != nil {
		f = f.without(list.Keyword)
	}
	body := f.endedBy(separator).indented(b.indentation(), b.Traits().Tabs)
	return strings.ReplaceAll(body, "\n", b.newline())
}

func (b block) insertion(action Action, f fragment) splice {
	needed := b.separator()
	if list := b.decl.List; list != nil && list.Separator != "" {
		needed = list.Separator
	}
	gap := b.gapTo(f)
	if action == InsertBefore {
		return splice{edits: []text.Edit{{Start: b.doc, End: b.doc, Text: b.render(f, needed) + gap}}}
	}
	if b.endsList() && !b.takesAsItem(f) {
		return splice{edits: []text.Edit{{Start: b.end, End: b.end, Text: b.newline() + b.newline() + b.render(f, "")}}}
	}
	var edits []text.Edit
	if b.separator() != needed { // The block was the last item.
		end := b.codeEnd()
		if b.endsList() {
			end = b.Syntax().PreviousCode(b.Bytes(), b.end) + 1
		}
		edits = append(edits, text.Edit{Start: end - len(b.separator()), End: end, Text: needed})
	}
	return splice{edits: append(edits, text.Edit{Start: b.end, End: b.end, Text: gap + b.render(f, b.separator())})}
}

// gapTo returns the line breaks between the block and new text.
func (b block) gapTo(f fragment) string {
	switch {
	case !b.decl.Callable && !b.decl.IsType() && !strings.Contains(f.text, "\n"):
		return b.newline()
	case b.Traits().WideGap && b.indentation() == "":
		return strings.Repeat(b.newline(), 3)
	}
	return strings.Repeat(b.newline(), 2)
}

// replacement keeps what the new text does not bring of its own: losing a
// decorator unasked could remove a guard.
func (b block) replacement(f fragment) splice {
	start := b.start
	if strings.Contains(f.text[:f.codeStart()], "\n") { // It has a comment of its own.
		start = b.doc
	}
	kept := b.decoratorsToKeep(f, start)
	if list := b.decl.List; list != nil {
		f = f.without(list.Keyword)
	}
	// The decorators are indented already, so they go in after the rest is.
	const placeholder = "\x00"
	f = f.replaced(source.Span{Start: f.codeStart(), End: f.codeStart()}, placeholder)
	body := strings.Replace(b.render(f, b.separator()), placeholder, kept, 1)
	return splice{edits: []text.Edit{{Start: start, End: b.replacedEnd(f), Text: body}}, keptDecorators: kept != ""}
}

// replacedEnd spares the comment and the docstring that follow a value, unless the
// new text ends in its own.
func (b block) replacedEnd(f fragment) int {
	last, _ := f.syntax.TextAt(len(f.text) - 1)
	if b.decl.HeaderEnd > 0 || b.repairs || len(b.targets) > 1 || last.Kind == source.Docstring {
		return b.end
	}
	lineEnd := source.LineEnd(b.Bytes(), b.codeEnd())
	if last.IsComment() {
		return lineEnd
	}
	return b.Syntax().PreviousCode(b.Bytes(), lineEnd) + 1
}

// decoratorsToKeep returns the decorators and directives from an offset on that new
// text lacks, as they are to stand before its code.
func (b block) decoratorsToKeep(f fragment, from int) string {
	src := b.Bytes()
	if len(b.decl.Decorators) > 0 && !b.isDecorated(f) {
		return string(src[b.decl.Start:b.decl.Head])
	}
	kept := ""
	for _, t := range b.Syntax().TextsIn(source.Span{Start: from, End: b.decl.Head}) {
		if directive := string(src[t.Start:t.End]); t.Kind == source.Directive && !f.hasDirective(directive) {
			kept += directive + b.newline() + b.indentation()
		}
	}
	return kept
}

func (b block) isDecorated(f fragment) bool {
	code := f.text[f.codeStart():]
	return slices.ContainsFunc(b.Traits().DecoratorMarks, func(mark string) bool { return strings.HasPrefix(code, mark) })
}

// deletion also takes the blank lines on one side, and leaves no block empty that may not be.
func (b block) deletion() text.Edit {
	src, syntax := b.Bytes(), b.Syntax()
	previous, next := syntax.PreviousCode(src, b.doc), syntax.NextCode(src, b.end)
	isFirst := previous >= 0 && (src[previous] == ':' || src[previous] == '{')
	isLast := next == len(src) || len(source.Indentation(src, next)) < len(b.indentation())
	if filler := b.Traits().EmptyBlock; filler != "" && isFirst && isLast {
		return text.Edit{Start: b.doc, End: b.end, Text: b.indentation() + filler}
	}
	first, last := b.OffsetLine(b.doc), b.OffsetLine(b.end)
	for isLast && b.isBlank(first-1) {
		first--
	}
	for !isLast && b.isBlank(last+1) && (isFirst || first == 1 || b.isBlank(first-1)) {
		last++
	}
	start, _ := b.LineSpan(first)
	end, _ := b.LineSpan(last + 1)
	return text.Edit{Start: start, End: end}
}

func (b block) isBlank(line int) bool {
	return line >= 1 && line <= b.LineCount() && len(bytes.TrimSpace(b.Line(line))) == 0
}
