package typescript

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/generic"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
)

// This file holds what else changes when a file is made or moved.

// Begin keeps the licence, and directives such as "use client".
func (*modules) Begin(_ string, from *lang.File) (string, error) {
	header := generic.Licence(from)
	for _, text := range from.Syntax.TextsIn(source.Span{End: from.Scope.HeaderEnd}) {
		isCheck := text.Kind == source.Pragma && strings.Contains(text.In(from.Src), "@ts-")
		if isCheck || text.Kind == source.String {
			header += string(from.Src[text.Start:source.LineEnd(from.Src, text.End-1)]) + "\n\n"
		}
	}
	return header, nil
}

// Companions implements [lang.Settler].
func (*modules) Companions(_, _ string) []string { return nil }

// Features implements [lang.Settler].
func (*modules) Features(*lang.File, source.Span) []source.ImportSpec { return nil }

// Mismatch lets JavaScript become TypeScript, whose errors are then reported, but not the reverse.
func (m *modules) Mismatch(from *lang.File, toPath string, to *lang.File) string {
	switch {
	case !isJavaScript(from.Path) && isJavaScript(toPath):
		return "TypeScript cannot go into a JavaScript file"
	case m.OnlyDeclares(from.Path) != m.OnlyDeclares(toPath):
		return "only one of the two files is a file of declarations"
	case isJavaScript(toPath) && m.isLoadedAsModule(from.Path) != m.isLoadedAsModule(toPath) && isModule(from) != m.isLoadedAsModule(toPath):
		return "Node would load one of the two as an ES module, and the other as CommonJS"
	case path.Ext(toPath) == ".cjs" && isModule(from):
		return "a .cjs file cannot hold an ES module"
	case to != nil && directives(from) != directives(to):
		return `the two files begin with different directives, such as "use server"`
	}
	return ""
}

// isLoadedAsModule goes by a file's ending, and the "type" of its package.
func (m *modules) isLoadedAsModule(file string) bool {
	if ending := path.Ext(file); ending == ".mjs" || ending == ".cjs" {
		return ending == ".mjs"
	}
	return readManifest(m.tree, path.Join(m.tree.Nearest(file, "package.json"), "package.json")).Type == "module"
}

// directives leaves out "use strict", which holds in every ES module.
func directives(f *lang.File) string {
	all := ""
	for _, text := range f.Syntax.TextsIn(source.Span{End: f.Scope.HeaderEnd}) {
		if directive := strings.Trim(text.In(f.Src), `"'`); text.Kind == source.String && directive != "use strict" {
			all += directive + ";"
		}
	}
	return all
}

// pathKeys are the settings whose strings are paths, at any depth.
var pathKeys = strings.Fields(`main module browser types typings bin exports imports files
	extends include exclude path paths baseUrl rootDir typeRoots`)

// Settle makes the paths in a package.json or a tsconfig.json follow what they name.
func (m *modules) Settle(file string, src []byte, moved func(string) string) ([]source.Edit, error) {
	if !isProjectFile(file) && path.Base(file) != "package.json" {
		return nil, nil
	}
	blanked := bytes.Replace(src, []byte(source.BOM), []byte("   "), 1)
	settings, err := hujson.Parse(append(blanked, '\n'))
	if err != nil {
		return nil, nil // The server reports it, and the review list has its paths.
	}
	var p project
	m.readProject(file, &p, 0)
	var edits []source.Edit
	eachPath(&settings, "", func(key string, quoted source.Span) {
		folder := path.Dir(file)
		if key == "paths" {
			folder = cmp.Or(p.base, folder)
		}
		if followed := m.followPath(folder, quoted.In(src), moved); followed != quoted.In(src) {
			edits = append(edits, source.Edit{Span: quoted, Text: followed})
		}
	})
	return edits, nil
}

// eachPath visits the strings under [pathKeys]. Key is the one that a value lies under, or "".
func eachPath(value *hujson.Value, key string, visit func(key string, quoted source.Span)) {
	switch v := value.Value.(type) {
	case hujson.Literal:
		if key != "" && v.Kind() == '"' {
			visit(key, source.Span{Start: value.StartOffset + 1, End: value.EndOffset - 1})
		}
	case *hujson.Array:
		for i := range v.Elements {
			eachPath(&v.Elements[i], key, visit)
		}
	case *hujson.Object:
		for i, member := range v.Members {
			switch name := member.Name.Value.(hujson.Literal).String(); {
			case key != "":
				eachPath(&v.Members[i].Value, key, visit)
			case slices.Contains(pathKeys, name):
				eachPath(&v.Members[i].Value, name, visit)
			case name == "compilerOptions" || name == "references":
				eachPath(&v.Members[i].Value, "", visit)
			}
		}
	}
}

// followPath rewrites a path or a glob that starts from a folder.
func (m *modules) followPath(folder, written string, moved func(string) string) string {
	fixed, glob := written, ""
	if star := strings.IndexByte(written, '*'); star >= 0 {
		cut := strings.LastIndexByte(written[:star], '/') + 1
		fixed, glob = written[:cut], written[cut:]
	}
	target := path.Join(folder, fixed)
	now := moved(target)
	if !m.tree.Has(target) && !m.tree.IsFolder(target) {
		file := m.fileAt(target)
		if file == "" {
			return written
		}
		now = withoutEnding(moved(file)) + strings.TrimPrefix(target, withoutEnding(file))
	}
	if path.Join(moved(folder), fixed) == now {
		return written
	}
	followed := path.Join(lang.Relative(moved(folder), now), glob)
	if isRelative(written) && !isRelative(followed) {
		return "./" + followed
	}
	return followed
}

// IsPublic is true of a default export, which a framework may load by its path, and of
// every export of a package that can be published.
func (l Language) IsPublic(tree *lang.Tree, sym lang.Symbol, src []byte) bool {
	top := sym.Decl
	for top.Parent != nil {
		top = top.Parent
	}
	isHidden := l.IsPrivate(src, sym.Decl)
	isExported := top.Assigned || source.WordAt(src, top.Head) == "export"
	isDefault := top.Name == "default"
	for _, offset := range source.Words(src, top.Name) {
		role := sym.File.RoleAt(offset)
		isExported = isExported || role.Has(source.Imported)
		isDefault = isDefault || role.Has(source.DefaultExport)
	}
	settings := readManifest(tree, path.Join(tree.Nearest(sym.Path, "package.json"), "package.json"))
	isPublished := !settings.Private && (settings.Exports != nil || cmp.Or(settings.Main, settings.Module, settings.Types) != "")
	return !isHidden && (isDefault && top == sym.Decl || l.OnlyDeclares(sym.Path) || (isExported || isDefault) && isPublished)
}
