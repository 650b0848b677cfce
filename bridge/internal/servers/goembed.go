package servers

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// refreshEmbeds makes gopls look again for the files that a source embeds, unless
// they are known to be the same. It reads the disk, since they are often ignored
// build output. The caller has the turn.
//
// gopls 0.23 neither watches such files nor heeds events for them. It does list a
// package again when a comment that begins like the directive comes or goes.
func (l *Lease) refreshEmbeds(s *workspace.Source) error {
	if l.refreshed[s.File] {
		return nil
	}
	l.refreshed[s.File] = true
	patterns := embedPatterns(s.Bytes())
	if len(patterns) == 0 {
		return nil
	}
	found := embedded(os.DirFS(filepath.Dir(s.Abs())), patterns)
	if last, _ := l.state.embedded.Swap(s.Path, found); last == found {
		return nil
	}
	marked := slices.Concat(s.Bytes(), []byte("\n//go:embedded\n"))
	return l.Open(lspclient.Document{Path: s.Abs(), Content: text.New(marked)})
}

func embedPatterns(src []byte) []string {
	if !bytes.Contains(src, []byte("//go:embed")) {
		return nil
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, scanner.ScanComments)
	var patterns []string
	for {
		at, kind, comment := tokens.Scan()
		if kind == token.EOF {
			return patterns
		}
		directive, ok := ast.ParseDirective(at, comment)
		if !ok || directive.Tool != "go" || directive.Name != "embed" {
			continue
		}
		args, _ := directive.ParseArgs() // a malformed directive fails whatever is on disk
		for _, arg := range args {
			patterns = append(patterns, arg.Arg)
		}
	}
}

// embedded describes what decides whether patterns are in error: their matches,
// and for a folder the first file that it can embed.
func embedded(dir fs.FS, patterns []string) string {
	var found strings.Builder
	for _, pattern := range patterns {
		glob, withHidden := strings.CutPrefix(pattern, "all:")
		matches, _ := fs.Glob(dir, glob) // a malformed pattern matches nothing
		for _, match := range matches {
			fmt.Fprintln(&found, pattern, match, firstFile(dir, match, withHidden))
		}
	}
	return found.String()
}

func firstFile(dir fs.FS, start string, withHidden bool) (first string) {
	_ = fs.WalkDir(dir, start, func(name string, entry fs.DirEntry, err error) error { // what cannot be read holds no file
		if err != nil {
			return err
		}
		isHidden := name != start && !withHidden && isHiddenFromGo(entry.Name())
		switch {
		case isHidden && entry.IsDir():
			return fs.SkipDir
		case !isHidden && entry.Type().IsRegular():
			first = name
			return fs.SkipAll
		}
		return nil
	})
	return first
}
