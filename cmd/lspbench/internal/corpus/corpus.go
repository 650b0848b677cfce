// Package corpus provides the source trees that benchmarks run on: pinned
// packages fetched into the cache, or a folder of the user's own.
package corpus

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
)

// Language is the language that a corpus is questioned in.
type Language string

// The languages that have an oracle.
const (
	Go         Language = "go"
	Python     Language = "python"
	TypeScript Language = "typescript"
)

// The languages that have none, and are checked against their compilers alone.
const (
	Rust Language = "rust"
	C    Language = "c"
	Java Language = "java"
)

// LanguageOf returns the language of a source file, or "" for any other file.
func LanguageOf(path string) Language {
	switch filepath.Ext(path) {
	case ".go":
		return Go
	case ".py", ".pyi":
		return Python
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return TypeScript
	}
	return ""
}

// A Corpus is a source tree. Treat it as read-only, and change a [Corpus.Copy].
type Corpus struct {
	Name     string   `json:"name"`
	Version  string   `json:"version,omitempty"`
	Language Language `json:"language"`
	Root     string   `json:"-"`
}

// Open treats a folder as a corpus, in the language that most of its source files have.
func Open(ctx context.Context, root string) (Corpus, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return Corpus{}, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return Corpus{}, err
	}
	c := Corpus{Name: filepath.Base(root), Root: root}
	files, err := c.Files(ctx)
	if err != nil {
		return Corpus{}, err
	}
	counts := map[Language]int{}
	for _, file := range files {
		counts[LanguageOf(file)]++
	}
	most := 0
	for _, language := range []Language{Go, Python, TypeScript} {
		if counts[language] > most {
			c.Language, most = language, counts[language]
		}
	}
	if most == 0 {
		return Corpus{}, fmt.Errorf("%s has no Go, Python or TypeScript files", root)
	}
	return c, nil
}

// Files lists the regular files that git does not ignore, sorted, relative to
// the root and with forward slashes. Without git it leaves out hidden folders
// and node_modules.
func (c Corpus) Files(ctx context.Context) ([]string, error) {
	out, err := toolcache.Run(ctx, c.Root, nil, "git", "ls-files", "-z", "-co", "--exclude-standard")
	if err != nil || len(out) == 0 {
		return c.walk()
	}
	var files []string
	for file := range strings.SplitSeq(string(out), "\x00") {
		if info, err := os.Lstat(c.Path(file)); err == nil && info.Mode().IsRegular() {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func (c Corpus) walk() ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(c.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case entry.Type().IsRegular():
			files = append(files, path)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// Path returns the absolute path of a file that [Corpus.Files] lists.
func (c Corpus) Path(file string) string {
	return filepath.Join(c.Root, filepath.FromSlash(file))
}

// EachText calls visit with the content of every file that is not binary.
func (c Corpus) EachText(ctx context.Context, visit func(file string, content []byte)) error {
	files, err := c.Files(ctx)
	if err != nil {
		return err
	}
	for _, file := range files {
		content, err := os.ReadFile(c.Path(file))
		if err != nil {
			return err
		}
		if bytes.IndexByte(content, 0) < 0 {
			visit(file, content)
		}
	}
	return nil
}

// Size is how much text a corpus holds.
type Size struct {
	Files       int `json:"files"`
	Lines       int `json:"lines"`
	SourceLines int `json:"source_lines"` // in the corpus's language
}

// Size counts the corpus's text files and their lines.
func (c Corpus) Size(ctx context.Context) (Size, error) {
	var size Size
	err := c.EachText(ctx, func(file string, content []byte) {
		lines := bytes.Count(content, []byte("\n"))
		size.Files++
		size.Lines += lines
		if LanguageOf(file) == c.Language {
			size.SourceLines += lines
		}
	})
	return size, err
}
