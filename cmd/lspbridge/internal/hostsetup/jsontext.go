package hostsetup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// This file splices JSON that may have comments and trailing commas. hujson's own
// formatter would lay out the whole file anew.

type document struct {
	text string
	// step is one level of indentation.
	step string
}

// item is a member of an object, or an element of a list.
type item struct {
	name string
	// first is the name of a member, and the value of an element.
	first, value *hujson.Value
}

func itemsOf(v *hujson.Value) (items []item) {
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			m := &container.Members[i]
			items = append(items, item{m.Name.Value.(hujson.Literal).String(), &m.Name, &m.Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{"", &container.Elements[i], &container.Elements[i]})
		}
	}
	return items
}

// findPath returns the top-level object, and the values that a path of names leads
// through, as far as they exist. It takes blank text for an empty object.
func findPath(text string, path []string) (document, []*hujson.Value, error) {
	if strings.TrimSpace(text) == "" {
		text += "{}"
	}
	// hujson rejects a line comment that no newline ends.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return document{}, nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return document{}, nil, errors.New("it is not a JSON object")
	}
	doc, chain := document{text, "  "}, []*hujson.Value{&root}
	if members := itemsOf(&root); len(members) > 0 {
		doc.step = cmp.Or(indentAt(text, members[0].first.StartOffset), doc.step)
	}
	for i, name := range path {
		if chain[i].Value.Kind() != '{' {
			return doc, nil, fmt.Errorf("its %q is not an object", path[i-1])
		}
		named := slices.DeleteFunc(itemsOf(chain[i]), func(m item) bool { return m.name != name })
		if len(named) > 1 {
			return doc, nil, fmt.Errorf("it has %q twice", name)
		}
		if len(named) == 0 {
			break
		}
		chain = append(chain, named[0].value)
	}
	return doc, chain, nil
}

// addMember gives a path a value, unless it has one. It makes the objects on the way.
func addMember(text, newline string, path []string, value string) (string, error) {
	if strings.TrimSpace(text) == "" {
		text += "{}" + newline
	}
	doc, chain, err := findPath(text, path)
	if err != nil || len(chain) > len(path) {
		return text, err
	}
	missing := path[len(chain)-1:]
	lines := []string{fmt.Sprintf("%q: %s", missing[len(missing)-1], value)}
	for _, name := range slices.Backward(missing[:len(missing)-1]) {
		for i := range lines {
			lines[i] = doc.step + lines[i]
		}
		lines = slices.Concat([]string{fmt.Sprintf("%q: {", name)}, lines, []string{"}"})
	}
	return doc.insert(chain[len(chain)-1], newline, lines...), nil
}

// insert adds a last item to an object or a list.
func (d document) insert(container *hujson.Value, newline string, lines ...string) string {
	text, items, bracket := d.text, itemsOf(container), container.EndOffset-1
	outer := indentAt(text, container.StartOffset)
	indent := outer + d.step
	valueEnd, before, after := container.StartOffset+1, "", ""
	if len(items) > 0 {
		last := items[len(items)-1]
		if strings.Contains(string(last.first.BeforeExtra), "\n") {
			indent = indentAt(text, last.first.StartOffset)
		}
		if valueEnd, before = last.value.EndOffset, ","; hasTrailingComma(items) {
			before, after = "", ","
		}
	}
	// Go past any comments, so that each stays on the line that it describes.
	at := len(strings.TrimRight(text[:bracket], " \t"))
	added := indent + strings.Join(lines, newline+indent) + after + newline
	if text[at-1] != '\n' {
		at, added = bracket, newline+added+outer
	}
	return text[:valueEnd] + before + text[valueEnd:at] + added + text[at:]
}

// hasTrailingComma goes by hujson's mark for one, an AfterExtra that is not nil.
func hasTrailingComma(items []item) bool { return items[len(items)-1].value.AfterExtra != nil }

// remove takes out the last value of a chain, and each one above it that is then empty or
// has only incidental keys. It returns "" if that is the whole document.
func (d document) remove(chain []*hujson.Value, incidental ...string) string {
	for ; len(chain) > 1; chain = chain[:len(chain)-1] {
		container, gone := chain[len(chain)-2], chain[len(chain)-1]
		items := itemsOf(container)
		isKept := func(it item) bool { return it.value != gone && !slices.Contains(incidental, it.name) }
		isDescribed := len(chain) > 2 && hasCommentAfterName(chain[len(chain)-3], container)
		if slices.ContainsFunc(items, isKept) || hasComment(container) || isDescribed {
			return d.cut(items, slices.IndexFunc(items, func(it item) bool { return it.value == gone }))
		}
	}
	return ""
}

// hasCommentAfterName looks between the name of a member and its colon.
func hasCommentAfterName(object, value *hujson.Value) bool {
	return slices.ContainsFunc(itemsOf(object), func(it item) bool { return it.value == value && !it.first.AfterExtra.IsStandard() })
}

// hasComment looks between the items of a container, and around it.
func hasComment(container *hujson.Value) bool {
	gaps := []hujson.Extra{container.BeforeExtra, container.AfterExtra}
	switch v := container.Value.(type) {
	case *hujson.Object:
		gaps = append(gaps, v.AfterExtra)
	case *hujson.Array:
		gaps = append(gaps, v.AfterExtra)
	}
	for _, it := range itemsOf(container) {
		gaps = append(gaps, it.first.BeforeExtra, it.first.AfterExtra, it.value.BeforeExtra, it.value.AfterExtra)
	}
	return slices.ContainsFunc(gaps, func(gap hujson.Extra) bool { return !gap.IsStandard() })
}

// cut takes out one item with a comma, and its line if nothing else is on that.
func (d document) cut(items []item, i int) string {
	commaAfter := func(it item) int { return it.value.EndOffset + len(it.value.AfterExtra) }
	before, after := d.text[:items[i].first.StartOffset], d.text[items[i].value.EndOffset:]
	switch {
	case i < len(items)-1 || hasTrailingComma(items):
		after = string(items[i].value.AfterExtra) + d.text[commaAfter(items[i])+1:]
	case i > 0:
		before = before[:commaAfter(items[i-1])] + before[commaAfter(items[i-1])+1:]
	}
	lineStart := strings.TrimRight(before, " \t")
	nextLine, endsLine := strings.CutPrefix(strings.TrimLeft(after, " \t\r"), "\n")
	if endsLine && strings.HasSuffix(lineStart, "\n") {
		return lineStart + nextLine
	}
	return before + after
}

// indentAt returns the blanks that start the line around an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
