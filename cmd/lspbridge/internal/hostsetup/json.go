package hostsetup

import (
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonEntry is a server in a JSON file.
type jsonEntry struct {
	section string
	// subsection holds the server if the file already has it within section.
	subsection string
	server     string
	// directKey and directValue are the setting that shows the tools from the start, if one is needed.
	directKey, directValue string
	isDirect               bool
}

func (e jsonEntry) direct() entry {
	e.isDirect = e.directKey != ""
	return e
}

// places are where the server may stand, the preferred one last.
func (e jsonEntry) places() [][]string {
	if e.subsection == "" {
		return [][]string{{e.section, Command}}
	}
	return [][]string{{e.section, Command}, {e.section, e.subsection, Command}}
}

func (e jsonEntry) addTo(text, newline string) (string, error) {
	target := e.places()[0]
	for _, path := range e.places() {
		_, chain, err := findPath(text, path)
		if err != nil {
			return "", err
		}
		if len(chain) > len(path) {
			return e.update(text, newline, path, chain[len(path)])
		}
		if len(chain) == len(path) { // Only the server is missing.
			target = path
		}
	}
	return addMember(text, newline, target, e.text())
}

func (e jsonEntry) text() string {
	if !e.isDirect {
		return e.server
	}
	return fmt.Sprintf("%s, %q: %s}", strings.TrimSuffix(e.server, "}"), e.directKey, e.directValue)
}

// update adds the direct setting to a server that is there already.
func (e jsonEntry) update(text, newline string, path []string, server *hujson.Value) (string, error) {
	switch {
	case server.Value.Kind() != '{':
		return "", fmt.Errorf("its %q is not an object", Command)
	case !e.isDirect:
		return text, nil
	case text[server.StartOffset:server.EndOffset] == e.server:
		return text[:server.StartOffset] + e.text() + text[server.EndOffset:], nil
	}
	return addMember(text, newline, append(path, e.directKey), e.directValue)
}

func (e jsonEntry) removeFrom(text, _ string) (string, error) {
	for _, path := range e.places() {
		doc, chain, err := findPath(text, path)
		if err != nil {
			return "", err
		}
		if len(chain) > len(path) {
			text = doc.remove(chain)
		}
	}
	return text, nil
}
