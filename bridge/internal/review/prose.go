package review

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file tells a name in prose from the same word in its everyday sense.

var (
	// codeMarkBefore and codeMarkAfter match the marks with which writers show that a word is code.
	codeMarkBefore = regexp.MustCompile("([`\\[]|[\\w)\\]](\\.|::|#)|@(link|see|func|name|alias|typedef|callback) +)$")
	codeMarkAfter  = regexp.MustCompile("^(`|\\(|\\.[\\pL_]\\w*\\()")
	// sentenceEnd matches what stands before the first word of a sentence in a comment.
	sentenceEnd = regexp.MustCompile(`(^|[.!?:]\s)[\s/*#"']*$`)
)

// IsMarkedAsCode reports whether a word in prose is written as code is: `name`, [name], a.name or name().
func IsMarkedAsCode(at site) bool {
	const reach = 20
	data := at.Bytes()
	end := at.Offset + len(at.Word())
	return codeMarkBefore.Match(data[max(at.Offset-reach, 0):at.Offset]) || codeMarkAfter.Match(data[end:min(end+2*reach, len(data))])
}

// IsPlainWord reports whether a word in a comment reads as prose: it is in lower case,
// is not marked as code, and does not begin a sentence, where prose would have a capital.
func IsPlainWord(at site) bool {
	word := at.Word()
	if IsDistinctive(word) || strings.ContainsFunc(word, unicode.IsUpper) || IsMarkedAsCode(at) {
		return false
	}
	return !beginsSentence(at)
}

func beginsSentence(at site) bool {
	data := at.Bytes()
	from := source.LineStart(data, at.Offset)
	// The line before may end the sentence before, or be no comment at all.
	if above := source.LineStart(data, max(from-1, 0)); isInText(at.Moved(above + len(bytes.TrimRight(data[above:from], " \t\r\n")) - 1)) {
		from = above
	}
	return sentenceEnd.Match(data[from:at.Offset])
}

func isInText(at site) bool { return at.Offset >= 0 && !at.IsCode() }
