package langtest

import (
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Joined has a line for each import, signature and call that is put on one line.
func Joined(file *source.File, src []byte) string {
	var lines []string
	add := func(line string) {
		if line != "" {
			lines = append(lines, strings.TrimSpace(strings.TrimPrefix(line, source.BOM)))
		}
	}
	for _, imported := range file.Imports {
		add(file.JoinedImport(src, imported))
	}
	for _, d := range file.Outline {
		add(file.JoinedSignature(src, d))
	}
	for _, name := range file.Names {
		if name.Role.Has(source.Call) {
			add(file.JoinedCall(src, int(name.Offset)))
		}
	}
	return strings.Join(lines, "\n")
}
