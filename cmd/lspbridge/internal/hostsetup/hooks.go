package hostsetup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hookCommand begins every command by which a hook of ours is known.
const hookCommand = Command + " hook "

// hookEvent names an event, and the tools for which it counts. An empty matcher takes all.
type hookEvent struct{ name, matcher string }

// hooksEntry is a hook for each of some events, in a JSON file.
type hooksEntry struct {
	host    string
	events  []hookEvent
	timeout int
	// grouped means that an event lists groups, each with a matcher and its own hooks.
	grouped bool
	// versioned means that the file must state the version of its format.
	versioned bool
}

func (e hooksEntry) addTo(text, newline string) (_ string, err error) {
	if e.versioned {
		if text, err = addMember(text, newline, []string{"version"}, "1"); err != nil {
			return "", err
		}
	}
	for _, event := range e.events {
		path := []string{"hooks", event.name}
		if text, err = addMember(text, newline, path, "[]"); err != nil {
			return "", err
		}
		doc, chain, err := findPath(text, path)
		if err != nil {
			return "", err
		}
		list := chain[len(path)]
		if list.Value.Kind() != '[' {
			return "", fmt.Errorf("its %q is not a list", event.name)
		}
		if findHook(list, runsOurs) == nil {
			text = doc.insert(list, newline, e.item(event))
		}
	}
	return text, nil
}

func (e hooksEntry) item(event hookEvent) string {
	matcher := ""
	if event.matcher != "" {
		matcher = fmt.Sprintf(`"matcher": %q, `, event.matcher)
	}
	hook := fmt.Sprintf(`"type": "command", "command": %q, "timeout": %d`, hookCommand+e.host, e.timeout)
	if e.grouped {
		return fmt.Sprintf(`{%s"hooks": [{%s}]}`, matcher, hook)
	}
	return "{" + matcher + hook + "}"
}

func (e hooksEntry) removeFrom(text, _ string) (string, error) {
	// These keys mean nothing once the hooks beside them are gone.
	incidental := []string{"matcher"}
	if e.versioned {
		incidental = append(incidental, "version")
	}
	for {
		doc, chain, err := findPath(text, []string{"hooks"})
		if err != nil || len(chain) < 2 {
			return text, err
		}
		toHook := findHook(chain[1], e.isUnedited)
		if toHook == nil {
			return text, nil
		}
		text = doc.remove(slices.Concat(chain[:1], toHook), incidental...)
	}
}

func runsOurs(command string) bool { return strings.HasPrefix(command, hookCommand) }

// isUnedited is false of a command to which someone has added work of their own.
func (e hooksEntry) isUnedited(command string) bool { return command == hookCommand+e.host }

// findHook returns the values from one down to the first hook whose command passes a test, or nil.
func findHook(v *hujson.Value, test func(command string) bool) []*hujson.Value {
	for _, item := range itemsOf(v) {
		literal, _ := item.value.Value.(hujson.Literal)
		if item.name == "command" && test(literal.String()) {
			return []*hujson.Value{v}
		}
		if below := findHook(item.value, test); below != nil {
			return append([]*hujson.Value{v}, below...)
		}
	}
	return nil
}
