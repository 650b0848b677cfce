// Package outline shows what a file or a folder holds: its symbols, or its lines.
package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/source"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// maxFiles bounds the files of a folder whose symbols are listed.
const maxFiles = 200

// Answer returns a file's symbols, or a folder's files with their top-level symbols.
func Answer(a *attempt.Attempt, name string) (*format.Answer, error) {
	if _, err := a.File(name); err != nil {
		return ofFolder(a, name)
	}
	s, err := a.Source(name)
	if err != nil {
		return nil, err
	}
	if s.Language == nil {
		a.Note("%s is not source code; read it instead (%d lines)", name, s.LineCount())
	}
	outline := a.Outline(s)
	a.GapIfBroken(s)
	result := describe(a, s, attempt.Keep(outline, isShown))
	return &format.Answer{Op: format.Outline, Subject: s.Path, Results: []format.Result{result}}, nil
}

// isShown is true of top-level symbols and members, and of the functions, types
// and tests nested in them.
func isShown(d *source.Decl) bool {
	isNestedCode := d.Callable && !d.Abstract || d.IsType() || d.Is(source.Test)
	return !d.Repeat && (d.Rank == source.Named || isNestedCode || isDestructured(d))
}

// isDestructured is true of the f of a top-level "const {f} = lib".
func isDestructured(d *source.Decl) bool { return d.Is(source.Variable) && d.Rank == source.Incidental }

func ofFolder(a *attempt.Attempt, name string) (*format.Answer, error) {
	answer := &format.Answer{Op: format.Outline, Subject: name}
	files, err := a.Under(name)
	if err != nil {
		return nil, err
	}
	if len(files) > maxFiles {
		files, answer.Results = collapseFolders(name, files)
		answer.Map, answer.Results = true, append(packagesIn(a, name), answer.Results...)
	}
	sources := make([]*workspace.Source, len(files))
	attempt.Each(files, func(i int, f *workspace.File) {
		if f.Language == nil {
			return
		}
		if i >= maxFiles {
			a.Gap(fmt.Sprintf("symbols are listed for the first %d files; outline the others one by one", maxFiles), f.Path)
			return
		}
		if s := a.Load(f); s != nil && !s.IsBundle() {
			sources[i] = s
			a.Outline(s)
			a.GapIfBroken(s)
		}
	})
	for i, f := range files {
		result := format.Result{Symbol: format.Symbol{Name: f.Path, Kind: "file", Path: f.Path}}
		if s := sources[i]; s != nil {
			result = describe(a, s, topLevel(a.Outline(s)))
		}
		answer.Results = append(answer.Results, result)
	}
	return answer, nil
}

// topLevel takes the last of several overloads, which is the implementation.
func topLevel(outline source.Outline) []*source.Decl {
	var decls []*source.Decl
	for _, d := range outline {
		if d.Rank != source.Named && !isDestructured(d) || d.Owner != "" || d.Repeat {
			continue
		}
		if last := len(decls) - 1; last >= 0 && d.Callable && decls[last].Name == d.Name {
			decls = slices.Delete(decls, last, last+1)
		}
		decls = append(decls, d)
	}
	return decls
}

// collapseFolders keeps the files directly in dir, and counts those in each subfolder.
func collapseFolders(dir string, files []*workspace.File) (direct []*workspace.File, folders []format.Result) {
	prefix := strings.TrimPrefix(dir+"/", "./")
	for len(files) > 0 {
		child, _, nested := strings.Cut(strings.TrimPrefix(files[0].Path, prefix), "/")
		if !nested {
			direct, files = append(direct, files[0]), files[1:]
			continue
		}
		folder, n := prefix+child+"/", 0
		for n < len(files) && strings.HasPrefix(files[n].Path, folder) {
			n++
		}
		name := fmt.Sprintf("%s (%d files)", folder, n)
		if n == 1 {
			name = folder + " (1 file)"
		}
		folders = append(folders, format.Result{Symbol: format.Symbol{Name: name, Kind: "folder", Path: folder}})
		files = files[n:]
	}
	return direct, folders
}

func describe(a *attempt.Attempt, s *workspace.Source, decls []*source.Decl) format.Result {
	result := format.Result{Symbol: format.Symbol{Name: s.Path, Kind: "file", Path: s.Path}}
	depths := map[*source.Decl]int{}
	for _, d := range decls {
		h := a.Hit(attempt.SiteAt(s, d.At), format.Declaration)
		h.Container, h.Target, h.Kind, h.Text = d.Owner, d.Qualified(), string(d.Kind), label(s, d)
		h.StartLine, h.EndLine = s.OffsetLine(d.Start), s.OffsetLine(max(d.End-1, d.At))
		h.Abstract = d.Abstract && !d.Parent.Is(source.Interface)
		for parent := d.Parent; parent != nil && h.Depth == 0; parent = parent.Parent {
			if depth, shown := depths[parent]; shown {
				h.Depth = depth + 1
			}
		}
		depths[d] = h.Depth
		result.Hits = append(result.Hits, h)
	}
	return result
}

// label is a declaration's line in the outline.
func label(s *workspace.Source, d *source.Decl) string {
	syntax := s.Syntax()
	if d.Is(source.ReExport) {
		imported, _ := syntax.ImportAt(d.At)
		return strings.TrimSuffix("re-export "+d.Name+" from "+imported.Module, " from ")
	}
	if isDestructured(d) && s.OffsetLine(d.At) > s.OffsetLine(d.Start) {
		return "{ " + d.Name + " }" // Its signature would repeat all the names above it.
	}
	signature := syntax.Signature(s.Bytes(), d)
	if d.Is(source.Test) {
		return signature + ")"
	}
	if len(d.Decorators) > 0 {
		return syntax.DecoratorText(s.Bytes(), d) + " " + signature
	}
	return signature
}
