package rust

import (
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// findExamples finds the fenced code in documentation, which "cargo test" compiles.
func (r *reader) findExamples() {
	opened, isRust := -1, false
	for _, line := range r.docLines() {
		info, isFence := strings.CutPrefix(strings.TrimLeft(line.In(r.src), " \t*"), "```")
		switch {
		case !isFence:
		case opened < 0:
			first, _, _ := strings.Cut(strings.Trim(info, "` \r\n"), ",")
			opened, isRust = line.End, slices.Contains([]string{"", "rust", "no_run", "should_panic"}, first) && !strings.Contains(info, "ignore")
		default:
			if isRust {
				r.file.AddRegion(source.Span{Start: opened, End: line.Start}, source.Example)
			}
			opened = -1
		}
	}
}

// docLines returns the lines of all doc comments, without the marks that open them.
func (r *reader) docLines() []source.Span {
	const markLength = len("///")
	var lines []source.Span
	for _, text := range r.file.Texts {
		comment := text.In(r.src)
		if len(comment) < markLength || !slices.Contains([]string{"///", "//!", "/**", "/*!"}, comment[:markLength]) {
			continue
		}
		start := text.Start + markLength
		for line := range strings.Lines(comment[markLength:]) {
			lines = append(lines, source.Span{Start: start, End: start + len(line)})
			start += len(line)
		}
	}
	return lines
}
