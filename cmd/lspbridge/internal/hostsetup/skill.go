package hostsetup

import _ "embed"

// skill is loaded by a host when its description fits the task, so it can say more than the note.
//
//go:embed SKILL.md
var skill string

// skillEntry is a whole file. One that someone has edited is left alone.
type skillEntry struct{}

func (skillEntry) addTo(text, _ string) (string, error) {
	if text == "" {
		return skill, nil
	}
	return text, nil
}

func (skillEntry) removeFrom(text, newline string) (string, error) {
	if text == withNewline(skill, newline) {
		return "", nil
	}
	return text, nil
}
