package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const (
	module  = "github.com/lspbridge/lspbridge/"
	engine  = "bridge/internal/"
	langDir = engine + "lang/"
)

// isQuestion is true of every engine package above the languages, the files and the servers.
func isQuestion(pkg string) bool {
	name, ok := strings.CutPrefix(pkg, engine)
	return ok && !strings.HasPrefix(name, "lang") && name != "workspace" && !strings.HasPrefix(name, "servers")
}

// mayImport holds the rules of docs/architecture.md. The module's own packages lack its prefix.
func mayImport(importer, imported string) bool {
	first, _, _ := strings.Cut(imported, "/")
	isOurs := first == "bridge" || first == "format" || first == "lspclient" || first == "cmd"
	switch {
	case imported == "go.lsp.dev/protocol":
		return strings.HasPrefix(importer, "lspclient")
	case strings.Contains(imported, "mcp-go"):
		return importer == "bridge/mcpserver"
	case strings.Contains(imported, "lspbench"):
		return strings.HasPrefix(importer, "cmd/lspbench")
	case importer == "format", importer == engine+"source":
		return !isOurs && !strings.Contains(first, ".") && !slices.Contains([]string{"os", "io", "time"}, first)
	case strings.HasPrefix(importer, engine+"lang"):
		return languageMayImport(importer, imported, isOurs)
	case strings.Contains(imported, "tree-sitter"):
		return false
	case isQuestion(importer):
		// A spec may begin with a file's name, which only the registry can tell.
		isRegistryForSpecs := importer == engine+"resolve" && imported == langDir+"registry"
		return first != "go" && (!strings.HasPrefix(imported, langDir) || isRegistryForSpecs)
	}
	return true
}

// languageMayImport keeps a language from I/O, from servers and from the other languages.
func languageMayImport(importer, imported string, isOurs bool) bool {
	if !isOurs {
		return !slices.Contains([]string{"os", "os/exec", "io", "net", "regexp"}, imported)
	}
	shared := []string{engine + "source", engine + "lang", langDir + "generic", langDir + "treesitter"}
	isOwnPart := importer != engine+"lang" && strings.HasPrefix(imported, importer+"/")
	return slices.Contains(shared, imported) || isOwnPart || importer == langDir+"registry" && strings.HasPrefix(imported, langDir)
}

func goList(t *testing.T, template string) string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", template, module+"...").Output()
	if err != nil || !strings.Contains(string(out), module+"format") {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.ReplaceAll(string(out), module, "")
}

func TestImportBoundaries(t *testing.T) {
	for line := range strings.Lines(goList(t, `{{.ImportPath}} {{join .Imports " "}}`)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if !mayImport(names[0], imported) {
				t.Errorf("%s must not import %s", names[0], imported)
			}
		}
	}
}

// TestNoQuestionNamesALanguage looks for the name of a language or a server, or a
// file ending, among the identifiers and strings of the questions.
func TestNoQuestionNamesALanguage(t *testing.T) {
	banned := []string{"golang", "javascript"}
	for _, p := range profile.All() {
		banned = append(banned, p.Name, p.Language)
		for ending := range p.Extensions {
			banned = append(banned, ending)
		}
	}
	checked := 0
	for line := range strings.Lines(goList(t, `{{$p := .}}{{range .GoFiles}}{{$p.ImportPath}} {{.}}{{"\n"}}{{end}}`)) {
		pkg, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !isQuestion(pkg) {
			continue
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, filepath.Join("..", "..", pkg, name), nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		checked++
		for node := range ast.Preorder(file) {
			if namesOneOf(node, banned) {
				t.Errorf("%s names a language or a server; give lang.Language the rule", files.Position(node.Pos()))
			}
		}
	}
	if checked == 0 {
		t.Error("no question was checked")
	}
}

func namesOneOf(node ast.Node, banned []string) bool {
	switch node := node.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(node.Value) // a number gives ""
		return slices.Contains(banned, strings.ToLower(text))
	case *ast.Ident:
		// Shorter names, such as "c" and "native", are ordinary words.
		return slices.ContainsFunc([]string{"golang", "python", "typescript", "javascript", "gopls", "pyright", "clang"}, func(word string) bool {
			return strings.Contains(strings.ToLower(node.Name), word)
		})
	}
	return false
}
