package workspace

import (
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// syntaxCache holds a file's syntax for as long as that version lives, since
// parsing costs far more than reading.
type syntaxCache struct {
	once  sync.Once
	facts atomic.Pointer[source.File]
}

// Syntax parses the file on first use. A file that is not code is one long comment.
func (s *Source) Syntax() *source.File {
	s.syntax.once.Do(func() {
		if s.Language != nil {
			s.syntax.facts.Store(s.Language.Parse(s.Path, s.Bytes()))
			return
		}
		all := source.Text{Span: source.Span{End: len(s.Bytes())}, Kind: source.Comment}
		s.syntax.facts.Store(&source.File{Parsed: true, Texts: []source.Text{all}})
	})
	return s.syntax.facts.Load()
}

// HasSyntax reports whether [Source.Syntax] would return at once.
func (f *File) HasSyntax() bool { return f.syntax.facts.Load() != nil }

// LanguageName returns "" for a file that is not source code.
func (f *File) LanguageName() string {
	if f.Language == nil {
		return ""
	}
	return f.Language.Name()
}

// Traits returns those of the file's language, or the zero value if it has none.
func (f *File) Traits() *lang.Traits {
	if f.Language == nil {
		return &lang.Traits{}
	}
	return f.Language.Traits()
}

// IsBundle recognises minified code, whose declarations are not what anyone asks
// for. It counts names, so one long string does not make a bundle.
func (s *Source) IsBundle() bool {
	const smallest, longLine, namesPerLine = 2000, 500, 50
	size, lines := len(s.Bytes()), max(s.LineCount(), 1)
	return size > smallest && size/lines > longLine && len(s.Syntax().Names)/lines > namesPerLine
}

// Draft returns content that is in no workspace and not on disk, such as the
// result of an edit that has yet to be written. It can be read and parsed only.
func Draft(path string, language lang.Language, data []byte) *Source {
	file := &File{Path: path, Language: language, stamp: Stamp{size: int64(len(data))}}
	return &Source{File: file, Content: text.New(data)}
}

// scriptLanguage goes by the "#!" line of a file. It returns nil if there is none.
func scriptLanguage(name string) lang.Language {
	const longest = 128
	file, err := os.Open(name)
	if err != nil {
		return nil // A search reports a file that cannot be read.
	}
	defer file.Close()
	head := make([]byte, longest)
	n, _ := io.ReadFull(file, head) // a shorter file is no fault
	line, _, _ := strings.Cut(string(head[:n]), "\n")
	if !strings.HasPrefix(line, "#!") {
		return nil
	}
	return registry.ForScript(line)
}
