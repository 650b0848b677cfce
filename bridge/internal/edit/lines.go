package edit

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// Describe numbers the changed lines as they are afterwards, and counts them. A run
// of lines that grows or shrinks is numbered by its first line.
func Describe(r workspace.Rewrite) format.ChangedFile {
	file := format.ChangedFile{Path: r.Path, Lines: []int{}, From: r.Twin, Created: r.Creates, Deleted: r.Removes}
	addChanges(&file, string(r.Old), string(r.New), 1)
	return file
}

// addChanges compares two texts. The second starts at the given line of the file.
func addChanges(file *format.ChangedFile, before, after string, line int) {
	offset := 0
	for _, e := range udiff.Lines(before, after) {
		line += lineCount(before[offset:e.Start])
		offset = e.End
		old := before[e.Start:e.End]
		if old == before && e.New == after {
			addRun(file, lineCount(old), lineCount(e.New), line)
		} else {
			// go-udiff 0.4 gives up after about 100 differences, and returns the
			// middle of the text as one. So each part is compared again.
			addChanges(file, old, e.New, line)
		}
		line += lineCount(e.New)
	}
}

func addRun(file *format.ChangedFile, removed, added, line int) {
	file.Removed += removed
	file.Added += added
	file.Lines = append(file.Lines, line)
	for i := 1; removed == added && i < added; i++ {
		file.Lines = append(file.Lines, line+i)
	}
}

func lineCount(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}
