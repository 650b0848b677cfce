package golang

import (
	"bytes"
	"fmt"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file holds what else changes when a file is made or moved.

// nameAfter returns the package that is named after a folder.
func nameAfter(folder string) (string, error) {
	name := strings.ToLower(strings.NewReplacer("-", "", ".", "").Replace(path.Base(folder)))
	if guessed := guessName(folder); guessed != "" && !strings.ContainsAny(path.Base(folder), "-.") {
		name = guessed
	}
	if !token.IsIdentifier(name) {
		return "", fmt.Errorf("no package can be named after the folder %s", folder)
	}
	return name, nil
}

// packageFor returns the package of code that goes from one file to another.
func (m *modules) packageFor(to string, from header, isProgram bool) (name string, err error) {
	name = m.packageName(path.Dir(to))
	switch {
	case name == "" && isProgram:
		name = "main"
	case name == "":
		name, err = nameAfter(path.Dir(to))
	}
	if isTestFile(to) && strings.HasSuffix(from.name, "_test") {
		name += "_test"
	}
	return name, err
}

// Begin keeps the licence and the build constraint.
func (m *modules) Begin(file string, from *lang.File) (string, error) {
	old := readHeader(from.Src)
	name, err := m.packageFor(file, old, false)
	text := generic.Licence(from)
	if old.constraint != "" {
		text += old.constraint + "\n\n"
	}
	return text + "package " + name + "\n\n", err
}

// Settle changes the package clause. A package that moves whole is renamed only if it was
// named after its folder.
func (m *modules) Settle(file string, src []byte, moved func(string) string) ([]source.Edit, error) {
	from, to := path.Dir(file), path.Dir(moved(file))
	if path.Ext(file) != ".go" || from == to || m.Of(file) == file {
		return nil, nil
	}
	old := readHeader(src)
	isWhole := moved(from) == to
	namesake, _ := nameAfter(from) // If there is none, no package has that name.
	if isWhole && (m.packageName(from) != namesake || m.tree.Has(path.Join(from, "go.mod"))) {
		return nil, nil
	}
	isProgram := old.name == "main" && slices.ContainsFunc(m.Parse(file, src).Outline, func(d *source.Decl) bool { return d.Qualified() == "main" && d.Callable })
	name, err := m.packageFor(moved(file), old, isProgram)
	if err != nil || name == old.name || old.name == "" {
		return nil, err
	}
	edits := []source.Edit{{Span: old.nameSpan, Text: name}}
	if at := bytes.Index(src[old.doc.Start:old.doc.End], []byte("Package "+old.name+" ")); at >= 0 {
		start := old.doc.Start + at + len("Package ")
		edits = append(edits, source.Edit{Span: source.Span{Start: start, End: start + len(old.name)}, Text: name})
	}
	return edits, nil
}

// Companions implements [lang.Settler].
func (*modules) Companions(_, _ string) []string { return nil }

// Features implements [lang.Settler].
func (*modules) Features(*lang.File, source.Span) []source.ImportSpec { return nil }

var systems = strings.Fields("aix android darwin dragonfly freebsd hurd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos")

// platformOf returns the part of a file's name that limits it to a system or a processor.
func platformOf(file string) string {
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".go"), "_test"), "_")[1:]
	platform := ""
	if last := len(parts) - 1; last >= 0 && types.SizesFor("gc", parts[last]) != nil {
		platform, parts = parts[last], parts[:last]
	}
	if last := len(parts) - 1; last >= 0 && slices.Contains(systems, parts[last]) {
		platform = parts[last] + " " + platform
	}
	return platform
}

// Mismatch compares the builds that two files are part of.
func (*modules) Mismatch(from *lang.File, toPath string, to *lang.File) string {
	isLeftOut := func(file string) bool { return strings.ContainsAny(path.Base(file)[:1], "_.") }
	switch {
	case isTestFile(from.Path) != isTestFile(toPath):
		return "only one of the two files is built for tests alone"
	case platformOf(from.Path) != platformOf(toPath), isLeftOut(from.Path) != isLeftOut(toPath):
		return "the names of the two files put them in different builds"
	case to != nil && readHeader(from.Src).constraint != readHeader(to.Src).constraint:
		return "the two files have different build constraints"
	}
	return ""
}

// IsPublic is true of the exported names of a package that other modules can import.
func (Language) IsPublic(_ *lang.Tree, sym lang.Symbol, _ []byte) bool {
	isInternal := slices.Contains(strings.Split(path.Dir(sym.Path), "/"), "internal")
	return token.IsExported(sym.Name) && !isInternal && !sym.File.Program && !isTestFile(sym.Path)
}
