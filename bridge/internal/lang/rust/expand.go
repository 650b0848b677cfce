package rust

import (
	"bytes"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// Invocation implements [lang.Expander]. The span has the macro's path, and what it is given.
func (Language) Invocation(file *source.File, src []byte, at int) (source.Span, bool) {
	mark := at + len(source.WordAt(src, at))
	if !bytes.HasPrefix(src[mark:], []byte("!")) {
		return source.Span{}, false
	}
	open := file.NextCode(src, mark+1)
	if open >= len(src) || strings.IndexByte("([{", src[open]) < 0 {
		return source.Span{}, false
	}
	for bytes.HasSuffix(src[:at], []byte("::")) {
		at, _ = source.NameAt(src[:at-len("::")], at-len("::"))
	}
	depth := 0
	for i := open; i < len(src); i++ {
		switch {
		case strings.IndexByte("([{", src[i]) >= 0 && file.IsCode(i):
			depth++
		case strings.IndexByte(")]}", src[i]) >= 0 && file.IsCode(i):
			if depth--; depth == 0 {
				return source.Span{Start: at, End: i + 1}, true
			}
		}
	}
	return source.Span{}, false
}

// Inline implements [lang.Expander]. In a function, a macro may stand for several statements.
func (Language) Inline(expansion string, role source.Role) string {
	if role.Has(source.InFunction) {
		return "({\n" + expansion + "\n})"
	}
	return expansion + "\n"
}
