// Package modules follows the imports of one language, and rewrites them. It works from
// syntax alone, on the workspace as it is or as an edit would leave it.
package modules

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
)

// Project is the files of a workspace, read by the rules of one language. It is not safe
// for concurrent use.
type Project struct {
	lang.Modules
	Language lang.Language
	Tree     *lang.Tree

	// sourceAt returns nil for a file that is missing or cannot be read.
	sourceAt func(file string) *workspace.Source
	// base is the project that this one differs from in the changed files, or nil.
	base    *Project
	changed map[string][]byte
	files   map[string]*lang.File
	// drafts has the last content that [Project.Parse] read for each path.
	drafts map[string]*lang.File
}

// Open returns nil for a language whose imports cannot be rewritten.
func Open(a *attempt.Attempt, language lang.Language) *Project {
	if _, ok := language.(lang.Modular); !ok {
		return nil
	}
	return newProject(language, pathsOf(a.Snapshot), func(file string) *workspace.Source {
		f := a.Snapshot.File(file)
		if f == nil {
			return nil
		}
		s, _ := f.Load() // The search for a name reports a file that has it and cannot be read.
		return s
	})
}

func newProject(language lang.Language, paths []string, sourceAt func(string) *workspace.Source) *Project {
	p := &Project{Language: language, sourceAt: sourceAt, files: map[string]*lang.File{}, drafts: map[string]*lang.File{}}
	p.Tree = &lang.Tree{Paths: paths, Read: func(file string) []byte {
		if s := sourceAt(file); s != nil {
			return s.Bytes()
		}
		return nil
	}}
	p.Modules = language.(lang.Modular).Modules(p.Tree)
	return p
}

// pathsOf keeps an ignored file only beside others, where it is generated code and no build folder.
func pathsOf(snapshot *workspace.Snapshot) []string {
	isKept := map[string]bool{}
	for _, f := range snapshot.Files {
		if !f.Ignored {
			isKept[path.Dir(f.Path)] = true
		}
	}
	var paths []string
	for _, f := range snapshot.Files {
		if isKept[path.Dir(f.Path)] {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// With returns the project with other contents at some paths. A nil content removes a file.
func (p *Project) With(contents map[string][]byte) *Project {
	paths := slices.AppendSeq(slices.Clone(p.Tree.Paths), maps.Keys(contents))
	paths = slices.DeleteFunc(paths, func(file string) bool {
		content, isChanged := contents[file]
		return isChanged && content == nil
	})
	slices.Sort(paths)
	other := newProject(p.Language, slices.Compact(paths), func(file string) *workspace.Source {
		content, isChanged := contents[file]
		switch {
		case !isChanged:
			return p.sourceAt(file)
		case content == nil:
			return nil
		}
		return workspace.Draft(file, p.Language, content)
	})
	other.base, other.changed = p, contents
	return other
}

// File returns nil for a file that cannot be read or parsed.
func (p *Project) File(file string) *lang.File {
	p.ReadAll([]string{file})
	return p.files[file]
}

// ReadAll parses files on several cores, ahead of a loop that would parse them one by one.
func (p *Project) ReadAll(files []string) {
	var own, shared []string
	for _, file := range files {
		_, isKnown := p.files[file]
		_, isChanged := p.changed[file]
		switch {
		case isKnown:
		case isChanged && p.base.hasDraft(file, p.changed[file]):
			p.files[file] = p.base.drafts[file]
		case isChanged || p.base == nil:
			own = append(own, file)
		default:
			shared = append(shared, file)
		}
	}
	if len(shared) > 0 {
		p.base.ReadAll(shared)
	}
	for _, file := range shared {
		p.files[file] = p.base.files[file]
	}
	for i, f := range attempt.Map(own, func(file string) *lang.File { return p.read(p.sourceAt(file)) }) {
		p.files[own[i]] = f
	}
}

// Parse reads content as if it stood at a path. It may return nil, as [Project.File] does.
func (p *Project) Parse(file string, src []byte) *lang.File {
	if !p.hasDraft(file, src) {
		p.drafts[file] = p.read(workspace.Draft(file, p.Language, src))
	}
	return p.drafts[file]
}

func (p *Project) hasDraft(file string, src []byte) bool {
	return src != nil && p.drafts[file] != nil && bytes.Equal(p.drafts[file].Src, src)
}

func (p *Project) read(s *workspace.Source) *lang.File {
	if s == nil {
		return nil
	}
	scope := p.Scope(s.Path, s.Bytes())
	if scope == nil {
		return nil
	}
	return &lang.File{Path: s.Path, Src: s.Bytes(), Syntax: s.Syntax(), Scope: scope}
}

// Members returns the files that share their top-level names with one, itself among them.
func (p *Project) Members(file string) []*lang.File {
	paths := []string{file}
	if p.Language.Traits().FolderModules {
		paths = attempt.Keep(p.Tree.In(path.Dir(file)), func(other string) bool {
			return path.Ext(other) == path.Ext(file) && p.Of(other) == p.Of(file)
		})
	}
	p.ReadAll(paths)
	var members []*lang.File
	for _, member := range paths {
		if f := p.files[member]; f != nil {
			members = append(members, f)
		}
	}
	return members
}

// IsEntry reports whether a file stands for its folder, and so mostly has its imports for others.
func IsEntry(language lang.Language, file string) bool {
	importer, ok := language.(lang.FolderImporter)
	return ok && importer.StandsForFolder(file) || path.Base(file) == language.Traits().PackageFile
}

// Declared returns the declarations of a top-level name in a file.
func Declared(f *lang.File, name string) []*source.Decl {
	return attempt.Keep(f.Syntax.Outline, func(d *source.Decl) bool { return d.Name == name && IsTopLevel(d) })
}

// IsTopLevel reports whether a declaration binds a name for its whole file.
func IsTopLevel(d *source.Decl) bool {
	isVariable := d.Rank == source.Incidental && d.Is(source.Variable, source.Constant)
	return d.Parent == nil && d.Owner == "" && d.IsSymbol() && !d.Assigned && !d.IsMember() && !d.Is(source.Test, source.Package) && (d.Rank == source.Named || isVariable)
}

// AreTypes reports whether some declarations have no value.
func AreTypes(decls []*source.Decl) bool {
	return len(decls) > 0 && !slices.ContainsFunc(decls, func(d *source.Decl) bool { return !d.Is(source.Interface, source.Type) })
}
