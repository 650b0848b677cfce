package python

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/internal/pystdlib"
)

// This file goes from imports to files and back. A module is named by the path of its
// file, which for a package is its __init__.py. A package without one is named by its folder.

const packageFile = "__init__.py"

type modules struct {
	Language
	tree *lang.Tree
	// rootsOf has, for each top-level name, the folders from which it can be imported.
	rootsOf map[string][]string
	// packageScopes are those of the __init__.py files that were read.
	packageScopes map[string]*source.Scope
}

// Modules implements [lang.Modular].
func (l Language) Modules(tree *lang.Tree) lang.Modules {
	m := &modules{Language: l, tree: tree, rootsOf: map[string][]string{}, packageScopes: map[string]*source.Scope{}}
	for _, file := range tree.Paths {
		if !slices.Contains(Endings, path.Ext(file)) {
			continue
		}
		folder := path.Dir(file)
		if isPackageFile(file) && !m.isPackage(path.Dir(folder)) {
			m.addRoot(path.Base(folder), path.Dir(folder))
		}
		if root := m.sourceFolder(file); root != "" {
			rest, _ := lang.Below(root, withoutEnding(file))
			top, _, _ := strings.Cut(rest, "/")
			m.addRoot(top, root)
		}
	}
	return m
}

func (m *modules) addRoot(name, root string) {
	if !slices.Contains(m.rootsOf[name], root) {
		m.rootsOf[name] = append(m.rootsOf[name], root)
	}
}

func withoutEnding(file string) string {
	if ending := path.Ext(file); slices.Contains(Endings, ending) {
		return strings.TrimSuffix(file, ending)
	}
	return file
}

// stemOf returns the path that a module's dotted name is made from.
func stemOf(module string) string {
	if isPackageFile(module) {
		return path.Dir(module)
	}
	return withoutEnding(module)
}

// isPackage is false of the root, whose own name is not known.
func (m *modules) isPackage(folder string) bool {
	return folder != "." && m.tree.Has(path.Join(folder, packageFile))
}

// sourceFolder returns the nearest folder named src around a file, unless that is a package.
func (m *modules) sourceFolder(file string) string {
	for _, folder := range lang.Folders(file) {
		if path.Base(folder) == "src" && !m.isPackage(folder) {
			return folder
		}
	}
	return ""
}

// outermostPackage returns "" for a file that lies in no package.
func (m *modules) outermostPackage(file string) string {
	for _, folder := range slices.Backward(lang.Folders(file)) {
		if m.isPackage(folder) {
			return folder
		}
	}
	return ""
}

// usualRoot returns the folder from which a file is imported, going by the layout alone.
func (m *modules) usualRoot(file string) string {
	if outermost := m.outermostPackage(file); outermost != "" {
		return path.Dir(outermost)
	}
	return cmp.Or(m.sourceFolder(file), m.tree.Nearest(file, "pyproject.toml", "setup.py", "manage.py"), ".")
}

// moduleAt returns the module whose path is stem, with or without an ending.
func (m *modules) moduleAt(stem string) string {
	for _, file := range []string{path.Join(stem, packageFile), stem + ".py", path.Join(stem, packageFile+"i"), stem + ".pyi"} {
		if m.tree.Has(file) {
			return file
		}
	}
	if slices.ContainsFunc(m.tree.Under(stem), func(file string) bool { return withoutEnding(file) != file }) {
		return stem
	}
	return ""
}

// Of joins a stub with its module.
func (m *modules) Of(file string) string {
	if module := strings.TrimSuffix(file, "i"); path.Ext(file) == ".pyi" && m.tree.Has(module) {
		return module
	}
	return file
}

// Files implements [lang.Finder].
func (m *modules) Files(module string) []string {
	if m.tree.Has(module) {
		return []string{module}
	}
	return nil
}

// Resolve tries the folders around the file that are no packages, and then the tree's other top-level packages.
func (m *modules) Resolve(file, written string) string {
	if strings.HasPrefix(written, ".") {
		return m.moduleAt(modulePath(path.Dir(file), written))
	}
	top, _, _ := strings.Cut(written, ".")
	stem := modulePath("", written)
	// Only a script's own folder comes before the standard library.
	if pystdlib.Has(top) {
		if found := m.moduleAt(path.Join(path.Dir(file), stem)); m.outermostPackage(file) == "" && m.tree.Has(found) {
			return found
		}
		return ""
	}
	roots := slices.DeleteFunc(lang.Folders(file), m.isPackage)
	others := slices.Clone(m.rootsOf[top])
	slices.SortStableFunc(others, func(x, y string) int { return len(commonFolder(y+"/.", file)) - len(commonFolder(x+"/.", file)) })
	folder := ""
	for _, root := range append(roots, others...) {
		found := m.moduleAt(path.Join(root, stem))
		if m.tree.Has(found) {
			return found
		}
		folder = cmp.Or(folder, found)
	}
	return folder
}

// commonFolder returns the deepest folder that holds two files.
func commonFolder(x, y string) string {
	for _, folder := range lang.Folders(x) {
		if _, holds := lang.Below(folder, y); holds {
			return folder
		}
	}
	return "."
}

// Child is "" if the package gives the name another meaning, as with "from .load import load".
func (m *modules) Child(module, name string) string {
	if module == "" || !isPackageFile(module) && m.tree.Has(module) {
		return ""
	}
	child := m.moduleAt(path.Join(stemOf(module), name))
	if child == "" || !m.tree.Has(module) {
		return child
	}
	if m.packageScopes[module] == nil {
		m.packageScopes[module] = cmp.Or(m.Scope(module, m.tree.Read(module)), &source.Scope{})
	}
	scope := m.packageScopes[module]
	takesFromAnother := func(b *source.Binding) bool {
		from := m.Resolve(module, b.Module)
		return b.Name != "" && from != "" && from != module
	}
	if scope.Offered[name] != "" || slices.ContainsFunc(scope.TopBindings(name), takesFromAnother) {
		return ""
	}
	return child
}

// Passes leaves out the packages around the file itself, which have begun to load already.
func (m *modules) Passes(file, module string) []string {
	var passed []string
	for _, folder := range lang.Folders(stemOf(module)) {
		if _, holdsFile := lang.Below(folder, file); !holdsFile && m.isPackage(folder) {
			passed = append(passed, path.Join(folder, packageFile))
		}
	}
	return passed
}

// Spell implements [lang.Finder].
func (m *modules) Spell(file, module string, like lang.Example) (lang.Spelling, error) {
	stem := stemOf(module)
	common := commonFolder(file, stem+"/x")
	_, isInPackage := lang.Below(m.usualRoot(file), path.Dir(common))
	if strings.HasPrefix(like.Written, ".") && isInPackage && common != m.usualRoot(file) {
		up, _ := lang.Below(common, file)
		rest, _ := lang.Below(common, stem)
		dotted, err := m.dottedName(rest)
		return lang.Spelling{Text: strings.Repeat(".", 1+strings.Count(up, "/")) + dotted}, err
	}
	return m.spellAbsolute(file, module, like)
}

func (m *modules) spellAbsolute(file, module string, like lang.Example) (lang.Spelling, error) {
	stem, root := stemOf(module), m.usualRoot(module)
	exampleRoot := rootOf(like)
	rest, isBelow := lang.Below(exampleRoot, stem)
	switch {
	case exampleRoot != "" && isBelow && rest != "." && (!strings.HasPrefix(rest, "src/") || strings.HasPrefix(like.Written, "src.")):
		root = exampleRoot
	case m.outermostPackage(module) == "" && path.Dir(module) == path.Dir(file):
		root = path.Dir(file)
	}
	rest, _ = lang.Below(root, stem)
	dotted, err := m.dottedName(rest)
	if err == nil && (dotted == "" || m.Resolve(file, dotted) != module) {
		err = fmt.Errorf("%s could not import %s, since the name %q would lead elsewhere", file, module, dotted)
	}
	spelling := lang.Spelling{Text: dotted}
	ownRoot := path.Dir(cmp.Or(m.outermostPackage(file), file))
	if root != exampleRoot && root != ownRoot {
		spelling.Doubt = fmt.Sprintf("importing %s needs the folder %s on Python's path", dotted, root)
	}
	return spelling, err
}

// rootOf returns the folder from which an absolute import was found, or "".
func rootOf(example lang.Example) string {
	if example.Written == "" || example.Written[0] == '.' {
		return ""
	}
	root := stemOf(example.Module)
	for range strings.Count(example.Written, ".") + 1 {
		root = path.Dir(root)
	}
	return root
}

func (m *modules) dottedName(stem string) (string, error) {
	if stem == "." {
		return "", nil
	}
	for part := range strings.SplitSeq(stem, "/") {
		if m.CheckName(part, nil, 0) != nil {
			return "", fmt.Errorf("%q cannot be part of a module's name", part)
		}
	}
	return strings.ReplaceAll(stem, "/", "."), nil
}

// Whole writes "from a import b", unless the form is "import a.b".
func (m *modules) Whole(file, module string, like lang.Example, form source.ImportSpec) (source.ImportSpec, error) {
	spelling, err := m.Spell(file, module, like)
	isPlain := form.Module != "" && form.Name == ""
	if isPlain || strings.Trim(spelling.Text, ".") == "" {
		spelling, err = m.spellAbsolute(file, module, like)
	}
	spec := source.ImportSpec{Module: spelling.Text, Local: spelling.Text, TypesOnly: form.TypesOnly}
	if dot := strings.LastIndexByte(spelling.Text, '.'); dot >= 0 && !isPlain {
		spec.Module, spec.Name, spec.Local = spelling.Text[:dot], spelling.Text[dot+1:], spelling.Text[dot+1:]
		if strings.Trim(spec.Module, ".") == "" {
			spec.Module += "."
		}
	}
	return spec, err
}

// Dotted implements [lang.Finder].
func (m *modules) Dotted(module string) string {
	rest, _ := lang.Below(m.usualRoot(module), stemOf(module))
	dotted, _ := m.dottedName(rest) // No string can load a module with no valid name.
	return dotted
}

// Rebase implements [lang.Finder].
func (*modules) Rebase(file, written string, moved func(string) string) string {
	if !strings.HasPrefix(written, ".") {
		return written
	}
	relative := lang.Relative(path.Dir(moved(file)), moved(modulePath(path.Dir(file), written)))
	dots := "."
	var names []string
	for part := range strings.SplitSeq(relative, "/") {
		if part == ".." {
			dots += "."
		} else if part != "." {
			names = append(names, part)
		}
	}
	return dots + strings.Join(names, ".")
}
