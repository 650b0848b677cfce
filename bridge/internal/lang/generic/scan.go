package generic

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

const (
	// maxHoles bounds the nesting of strings in strings, and so the stack.
	maxHoles = 200
	// maxRegularExpression bounds the search for a closing slash.
	maxRegularExpression = 1000
)

// scanner splits a file into tokens. Where it is unsure it says "code", since a
// server then decides, while a comment or a string is never asked about.
type scanner struct {
	*Lexicon
	src  []byte
	file *source.File

	// brackets are the ones that are open.
	brackets []byte
	holes    int
	// previous is the offset of the last byte of the last token, or -1.
	previous int
	// importDepth is how many brackets were open where the current import began, or -1.
	importDepth int
	// unclosedUntil is the end of a line on which a quote was found to stay open.
	unclosedUntil int
}

func scan(lexicon *Lexicon, src []byte) *source.File {
	s := &scanner{Lexicon: lexicon, src: src, file: &source.File{}, previous: -1, importDepth: -1}
	s.code(len(src)-len(bytes.TrimPrefix(src, []byte(source.BOM))), false)
	if len(s.brackets) > 0 {
		s.file.Unbalanced = true
	}
	s.file.Sort()
	return s.file
}

func (s *scanner) has(at int, prefix string) bool {
	return prefix != "" && len(s.src)-at >= len(prefix) && string(s.src[at:at+len(prefix)]) == prefix
}

// past returns the offset after the next closer. A file that has none is damaged.
func (s *scanner) past(from int, closer string) int {
	if i := bytes.Index(s.src[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	s.file.Unbalanced = true
	return len(s.src)
}

func (s *scanner) addText(start, end int, kind source.TextKind) int {
	s.file.Texts = append(s.file.Texts, source.Text{Span: source.Span{Start: start, End: end}, Kind: kind})
	return end
}

// code scans to the end of the file, or in a hole to its closing brace, and
// returns that offset.
func (s *scanner) code(at int, inHole bool) int {
	depth := len(s.brackets)
	for at < len(s.src) {
		c := s.src[at]
		if c == '\n' && len(s.brackets) <= s.importDepth {
			s.importDepth = -1
		}
		if c <= ' ' {
			at++
			continue
		}
		if end := s.comment(at); end > at {
			at = end
			continue
		}
		if inHole && c == '}' && len(s.brackets) <= depth {
			return at
		}
		at = s.token(at)
		s.previous = at - 1
	}
	return len(s.src)
}

// comment returns the end of the comment at an offset, or the offset if none is there.
func (s *scanner) comment(at int) int {
	switch {
	case at == 0 && s.has(at, "#!/"):
		return s.addText(at, source.LineEnd(s.src, at), source.Pragma)
	case s.has(at, s.LineComment) && (s.Quotes != nil || source.StartsLine(s.src, at)):
		return s.addText(at, source.LineEnd(s.src, at), source.Comment)
	case s.BlockComments && s.has(at, "/*"):
		return s.addText(at, s.past(at+2, "*/"), source.Comment)
	}
	for _, block := range s.Blocks {
		if s.has(at, block[0]) && source.StartsLine(s.src, at) {
			return s.addText(at, s.past(at, block[1]), source.Comment)
		}
	}
	return at
}

// token returns the end of the token at an offset.
func (s *scanner) token(at int) int {
	c := s.src[at]
	if c >= '0' && c <= '9' {
		return s.number(at)
	}
	if word := source.WordAt(s.src, at); word != "" {
		return s.word(at, word)
	}
	if end := s.literal(at, at, ""); end > at {
		return end
	}
	if opener := strings.IndexByte(")]}", c); opener >= 0 {
		s.closeBracket("([{"[opener])
	} else if strings.IndexByte("([{", c) >= 0 {
		s.brackets = append(s.brackets, c)
	}
	return at + 1
}

func (s *scanner) closeBracket(opener byte) {
	last := len(s.brackets) - 1
	if last < 0 || s.brackets[last] != opener {
		s.file.Unbalanced = true
	}
	s.brackets = s.brackets[:max(last, 0)]
}

// number includes the quote of C's 1'000.
func (s *scanner) number(at int) int {
	for ; at < len(s.src); at++ {
		isSeparator := s.src[at] == '\'' && at+1 < len(s.src) && source.IsWordByte(s.src[at+1])
		if !source.IsWordByte(s.src[at]) && !isSeparator {
			break
		}
	}
	return at
}

// word records a name, or scans the string that the word is a prefix of.
func (s *scanner) word(at int, word string) int {
	end := at + len(word)
	if stringEnd := s.prefixed(at, word); stringEnd > end {
		return stringEnd
	}
	if slices.ContainsFunc(s.ImportMarks, func(mark string) bool { return s.has(at, mark) && source.StartsLine(s.src, at) }) {
		s.importDepth = len(s.brackets)
	}
	role := s.role(at, end)
	callsBase := word == "super" && role.Has(source.Call)
	if !role.Has(source.Member) && !callsBase && slices.Contains(s.Keywords, word) {
		return end
	}
	if role.Has(source.Imported) && s.follows("as") && len(s.file.Names) > 0 {
		original := int(s.file.Names[len(s.file.Names)-1].Offset)
		s.file.Aliases = append(s.file.Aliases, source.Alias{Original: original, Name: at, Imported: true})
	}
	if word != "as" || !role.Has(source.Imported) {
		s.file.AddName(at, role)
		s.noteAssignedAlias(at, end)
	}
	return end
}

// noteAssignedAlias records "Alias = module.Name", given the last name of a line.
func (s *scanner) noteAssignedAlias(start, end int) {
	if !s.has(end, "\n") && !s.has(end, "\r") && !s.has(end, ";") {
		return
	}
	names := s.file.Names
	first := len(names) - 1
	for first > 0 && names[first].Role.Has(source.Member) {
		first--
	}
	if first == 0 {
		return
	}
	alias := int(names[first-1].Offset)
	between := s.src[alias+len(source.WordAt(s.src, alias)) : names[first].Offset]
	if string(bytes.TrimSpace(between)) == "=" {
		s.file.Aliases = append(s.file.Aliases, source.Alias{Original: start, Name: alias})
	}
}

// follows reports whether the last token is some word or mark.
func (s *scanner) follows(token string) bool {
	start := s.previous + 1 - len(token)
	if start < 0 || !s.has(start, token) {
		return false
	}
	return start == 0 || !source.IsNameByte(token[0]) || !source.IsNameByte(s.src[start-1])
}

func (s *scanner) role(start, end int) source.Role {
	var role source.Role
	if start > 0 && s.src[start-1] == '#' {
		role |= source.Private
	}
	if s.follows(".") && !s.follows("..") || s.follows("->") && s.previous == start-1 || s.follows(".#") {
		role |= source.Member
	}
	if s.follows("super.") || s.follows("super().") {
		role |= source.OnSuper
	}
	if s.has(end, "(") {
		role |= source.Call
	}
	if s.Elements && s.opensTag(start) && !s.has(end, ".") {
		role |= source.Call | source.Element
	}
	if s.importDepth >= 0 {
		role |= source.Imported
	}
	return role
}

// opensTag is false of the b in "a<b" and "a << b".
func (s *scanner) opensTag(name int) bool {
	return name >= 2 && s.src[name-1] == '<' && s.src[name-2] != '<' && !source.IsNameByte(s.src[name-2])
}

// prefixed scans a string such as f"…" or r#"…"#. It returns the word's end if there is none.
func (s *scanner) prefixed(at int, word string) int {
	end := at + len(word)
	if s.Lifetimes && (word == "r" || word == "br") {
		hashes := len(s.src[end:]) - len(bytes.TrimLeft(s.src[end:], "#"))
		if s.has(end+hashes, `"`) {
			return s.addText(at, s.past(end+hashes+1, `"`+strings.Repeat("#", hashes)), source.String)
		}
	}
	isPrefix := len(word) <= 2 && strings.ContainsAny(word, s.FormatPrefixes)
	if isPrefix && (s.has(end, `"`) || s.has(end, "'")) {
		return s.literal(at, end, "{")
	}
	return end
}

// literal scans a string whose opening quote is at an offset. It returns that
// offset if there is none.
func (s *scanner) literal(start, at int, hole string) int {
	if s.RegularExpressions && s.has(at, "/") && s.expectsOperand() {
		return s.regularExpression(at)
	}
	if s.Lifetimes && s.has(at, "'") && !s.has(at+1, `\`) {
		_, size := utf8.DecodeRune(s.src[at+1:])
		if !s.has(at+1+size, "'") {
			return at
		}
	}
	for _, quote := range s.Quotes {
		if s.has(at, quote.Mark) && (quote.Multiline || s.closesOnLine(at, quote.Mark)) {
			if hole != "" {
				quote.Hole = hole
			}
			return s.quoted(start, at+len(quote.Mark), quote)
		}
	}
	return at
}

// closesOnLine is false of the apostrophe in <p>don't</p>.
func (s *scanner) closesOnLine(at int, mark string) bool {
	if at < s.unclosedUntil {
		return false
	}
	for at += len(mark); at < len(s.src) && s.src[at] != '\n'; at++ {
		switch {
		case s.has(at, "\\\r\n"):
			at += 2
		case s.src[at] == '\\':
			at++
		case s.has(at, mark):
			return true
		}
	}
	s.unclosedUntil = at
	return false
}

func (s *scanner) quoted(start, at int, quote Quote) int {
	for at < len(s.src) {
		switch {
		case s.src[at] == '\\', quote.Hole == "{" && s.has(at, "{{"):
			at += 2
		case s.has(at, quote.Mark):
			return s.addText(start, at+len(quote.Mark), source.String)
		case s.has(at, quote.Hole) && s.holes < maxHoles:
			s.holes++
			start = s.code(s.addText(start, at+len(quote.Hole), source.String), true)
			s.holes--
			at = start
		default:
			at++
		}
	}
	s.file.Unbalanced = true
	return s.addText(start, len(s.src), source.String)
}

// expectsOperand tells the slash that opens a regular expression from a division.
func (s *scanner) expectsOperand() bool {
	return s.previous < 0 || strings.IndexByte("(,=:[!&|?{;", s.src[s.previous]) >= 0 || s.follows("=>") || s.follows("return")
}

// regularExpression returns start if the line ends before the expression does.
func (s *scanner) regularExpression(start int) int {
	inClass := false
	limit := min(len(s.src), start+maxRegularExpression)
	for at := start + 1; at < limit && s.src[at] != '\n'; at++ {
		switch c := s.src[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return s.addText(start, at+1, source.String)
		}
	}
	return start
}
