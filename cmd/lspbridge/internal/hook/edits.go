package hook

import (
	"os"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge"
)

// This file tells which files a host's own tool has edited.

// editingTools are those of Claude Code, Codex, Cursor, VS Code and Gemini CLI. A hook
// needs the list because VS Code runs it after every tool.
var editingTools = strings.Fields(`Edit Write MultiEdit Delete apply_patch write_file replace edit create str_replace_editor
	replace_string_in_file multi_replace_string_in_file create_file insert_edit_into_file editFiles`)

// maxFileBytes bounds a file that is read to work out what it held before.
const maxFileBytes = 4 << 20

func (e event) editedFiles() []bridge.EditedFile {
	if !slices.Contains(editingTools, e.Tool) {
		return nil
	}
	var files []bridge.EditedFile
	for _, name := range e.editedPaths() {
		path := e.absolute(name)
		if !slices.ContainsFunc(files, func(f bridge.EditedFile) bool { return f.Path == path }) {
			files = append(files, bridge.EditedFile{Path: path})
		}
	}
	if len(files) == 1 {
		files[0].Before = e.contentBefore(files[0].Path)
	}
	return files[:min(len(files), bridge.MaxEditedFiles)]
}

func (e event) editedPaths() []string {
	input, _ := e.Input.(object)
	if patch, ok := firstText(input, "command", "input", "patch"); ok && len(patchedPaths(patch)) > 0 {
		return patchedPaths(patch)
	}
	if patch, ok := e.Input.(string); ok {
		return patchedPaths(patch)
	}
	var paths []string
	replacements, _ := input["replacements"].([]any)
	for _, edit := range append(replacements, input) {
		if path, ok := firstText(edit, "file_path", "filePath", "path"); ok {
			paths = append(paths, path)
		}
	}
	listed, _ := input["files"].([]any)
	for _, item := range listed {
		if path, ok := item.(string); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// patchedPaths reads the headers of a patch in the format of apply_patch.
func patchedPaths(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		if path, ok := cutAnyPrefix(line, "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "); ok {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}

// contentBefore returns nil unless the event holds the old content, or a replacement that
// can be undone in only one way.
func (e event) contentBefore(path string) []byte {
	response, _ := e.Response.(object)
	for _, holder := range []any{response, response["returnDisplay"]} {
		if content, ok := firstText(holder, "originalFile", "originalContent"); ok {
			return []byte(content)
		}
	}
	old, hasOld := firstText(e.Input, "old_string", "oldString", "old_str")
	replacement, _ := firstText(e.Input, "new_string", "newString", "new_str")
	info, err := os.Stat(path)
	if !hasOld || replacement == "" || err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil
	}
	now, err := os.ReadFile(path)
	if err != nil || strings.Count(string(now), replacement) != 1 {
		return nil
	}
	return []byte(strings.Replace(string(now), replacement, old, 1))
}
