package hostsetup

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonEntry is a server in a JSON file, which may have comments and trailing commas.
type jsonEntry struct {
	section string
	// subsection holds the server if the file already has it within section.
	subsection string
	server     string
}

func (e jsonEntry) addTo(text, newline string) (string, error) {
	if strings.TrimSpace(text) == "" {
		text += "{}" + newline
	}
	// hujson rejects a line comment that no newline ends.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return "", fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := root.Value.(*hujson.Object)
	if !ok {
		return "", errors.New("it is not a JSON object")
	}
	style := jsonStyle{newline: newline, step: "  "}
	if len(top.Members) > 0 {
		style.step = cmp.Or(indentAt(text, top.Members[0].Name.StartOffset), style.step)
	}
	line := fmt.Sprintf("%q: %s", Command, e.server)
	section, err := objectMember(&root, e.section)
	if err != nil {
		return "", err
	} else if section == nil {
		return style.insert(text, &root, fmt.Sprintf("%q: {", e.section), style.step+line, "}"), nil
	}
	parent := section
	if e.subsection != "" {
		if nested, err := objectMember(section, e.subsection); err != nil {
			return "", err
		} else if nested != nil {
			parent = nested
		}
	}
	for _, place := range []*hujson.Value{section, parent} {
		if existing, err := objectMember(place, Command); err != nil || existing != nil {
			return text, err
		}
	}
	return style.insert(text, parent, line), nil
}

// objectMember returns an object's member that is itself an object, or nil.
func objectMember(object *hujson.Value, name string) (found *hujson.Value, err error) {
	for _, member := range object.Value.(*hujson.Object).Members {
		switch {
		case member.Name.Value.(hujson.Literal).String() != name:
		case found != nil:
			return nil, fmt.Errorf("it has %q twice", name)
		case member.Value.Value.Kind() != '{':
			return nil, fmt.Errorf("its %q is not an object", name)
		default:
			found = &member.Value
		}
	}
	return found, nil
}

type jsonStyle struct{ newline, step string }

// insert adds a last member to an object. It splices text, since hujson's own
// formatter would lay out the whole file anew.
func (s jsonStyle) insert(text string, object *hujson.Value, lines ...string) string {
	members, brace := object.Value.(*hujson.Object).Members, object.EndOffset-1
	outer := indentAt(text, object.StartOffset)
	indent := outer + s.step
	valueEnd, before, after := object.StartOffset+1, "", ""
	if len(members) > 0 {
		last := members[len(members)-1]
		if strings.Contains(string(last.Name.BeforeExtra), "\n") {
			indent = indentAt(text, last.Name.StartOffset)
		}
		// hujson marks a trailing comma by a non-nil AfterExtra.
		if valueEnd, before = last.Value.EndOffset, ","; last.Value.AfterExtra != nil {
			before, after = "", ","
		}
	}
	// Go past any comments, so that each stays on the line that it describes.
	at := len(strings.TrimRight(text[:brace], " \t"))
	added := indent + strings.Join(lines, s.newline+indent) + after + s.newline
	if text[at-1] != '\n' {
		at, added = brace, s.newline+added+outer
	}
	return text[:valueEnd] + before + text[valueEnd:at] + added + text[at:]
}

// indentAt returns the blanks that start the line around an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
