package query

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// maxOutlinedFiles bounds the files of a folder whose symbols are listed.
const maxOutlinedFiles = 200

// ErrMiss matches an error that says what to ask instead, as opposed to a failure.
var ErrMiss = errors.New("not found")

type miss struct{ error }

func (miss) Is(target error) bool { return target == ErrMiss }

// Miss returns an error that matches [ErrMiss].
func Miss(format string, args ...any) error { return miss{fmt.Errorf(format, args...)} }

func (q *Query) abs(name string) string {
	if native := filepath.FromSlash(name); filepath.IsAbs(native) {
		return native
	}
	return filepath.Join(q.Workspace.Root(), filepath.FromSlash(name))
}

func (q *Query) isPointed(name string) bool { return q.Workspace.Pointed(q.abs(name)) }

// file returns a file of the workspace, or one that a server has pointed to.
func (q *Query) file(name string) (*workspace.File, error) {
	if f := q.snapshot.File(name); f != nil {
		return f, nil
	}
	if q.isPointed(name) {
		return q.Workspace.Resolve(q.snapshot, q.abs(name))
	}
	return nil, q.noSuchPath(name)
}

func (q *Query) source(name string) (*workspace.Source, error) {
	f, err := q.file(name)
	if err != nil {
		return nil, err
	}
	s, err := f.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return q.adopt(s), nil
}

func (q *Query) noSuchPath(name string) error {
	if info, err := os.Stat(q.abs(name)); err == nil && info.IsDir() && len(q.snapshot.Under(name)) > 0 {
		return Miss("%s is a folder; give a file, or outline the folder", name)
	} else if err == nil {
		return Miss("%s is ignored or empty, so it is not in the workspace", name)
	}
	var near []string
	for _, f := range q.snapshot.Files {
		if path.Base(f.Path) == path.Base(name) && !f.Ignored && len(near) < maxSuggestions {
			near = append(near, f.Path)
		}
	}
	if len(near) > 0 {
		return Miss("there is no %s; did you mean %s", name, strings.Join(near, ", "))
	}
	return Miss("there is no %s in %s", name, q.Workspace.Root())
}

// under returns the files at a path that are not ignored.
func (q *Query) under(name string) ([]*workspace.File, error) {
	files := slices.DeleteFunc(slices.Clone(q.snapshot.Under(name)), func(f *workspace.File) bool { return f.Ignored })
	if len(files) == 0 && name != "" && name != "." {
		if len(q.snapshot.Under(name)) > 0 {
			return nil, Miss("%s is ignored, so it is not in the workspace", name)
		}
		return nil, q.noSuchPath(name)
	}
	return files, nil
}

// Read returns a range of lines; a single line comes with those around it.
func (q *Query) Read(place Place) (*format.Answer, error) {
	const around = 10
	s, err := q.source(place.Path)
	if err != nil {
		return nil, err
	}
	from, to := max(place.Line, 1), s.LineCount()
	switch {
	case place.Line > max(to, 1):
		return nil, Miss("%s has only %d lines", s.Path, to)
	case place.EndLine > 0 && place.EndLine < from:
		return nil, fmt.Errorf("the range %d-%d ends before it starts", from, place.EndLine)
	case place.EndLine > 0:
		to = min(to, place.EndLine)
	case place.Line > 0:
		from, to = max(from-around, 1), min(to, from+around)
	}
	name := fmt.Sprintf("%s: lines %d-%d of %d", s.Path, min(from, to), to, s.LineCount())
	result := format.Result{Symbol: format.Symbol{Name: name, Kind: "file", Path: s.Path, Line: from}}
	for line := from; line <= to; line++ {
		result.Hits = append(result.Hits, format.Hit{Path: s.Path, Line: line, Column: 1, Verdict: format.Match, Text: string(s.Line(line))})
	}
	return &format.Answer{Op: format.Read, Subject: s.Path, Results: []format.Result{result}}, nil
}

// Outline returns a file's symbols, or a folder's files with their top-level symbols.
func (q *Query) Outline(name string) (*format.Answer, error) {
	a := &format.Answer{Op: format.Outline, Subject: name}
	if _, err := q.file(name); err == nil {
		s, err := q.source(name)
		if err != nil {
			return nil, err
		}
		if s.Syntax == nil {
			q.note("%s is not source code; read it instead (%d lines)", name, s.LineCount())
		}
		a.Subject, a.Results = s.Path, []format.Result{q.outlineResult(s, true)}
		return a, nil
	}
	files, err := q.under(name)
	if err != nil {
		return nil, err
	}
	if len(files) > maxOutlinedFiles {
		files, a.Results = collapseFolders(name, files)
	}
	sources := make([]*workspace.Source, len(files))
	each(files, func(i int, f *workspace.File) {
		if f.Syntax != nil && i < maxOutlinedFiles {
			if s := q.load(f); s != nil && !isMinified(s) {
				sources[i] = s
				q.outline(s)
			}
		} else if f.Syntax != nil {
			q.incomplete(fmt.Sprintf("symbols are listed for the first %d files; outline the others one by one", maxOutlinedFiles), f.Path)
		}
	})
	for i, f := range files {
		result := format.Result{Symbol: format.Symbol{Name: f.Path, Kind: "file", Path: f.Path}}
		if sources[i] != nil {
			result = q.outlineResult(sources[i], false)
		}
		a.Results = append(a.Results, result)
	}
	return a, nil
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
		folders = append(folders, format.Result{Symbol: format.Symbol{Name: fmt.Sprintf("%s (%d files)", folder, n), Kind: "folder", Path: folder}})
		files = files[n:]
	}
	return direct, folders
}

func (q *Query) outlineResult(s *workspace.Source, members bool) format.Result {
	result := format.Result{Symbol: format.Symbol{Name: s.Path, Kind: "file", Path: s.Path}}
	for _, d := range q.outline(s) {
		if d.rank != rankNamed || !members && d.owner != "" {
			continue
		}
		at := site{s, d.at}
		h, e := q.hit(at, format.Declaration), q.extent(at)
		h.Container, h.Target, h.Kind, h.Text = d.owner, d.qualified(), d.kind, q.signature(at, d)
		h.StartLine, h.EndLine, h.Abstract = e.decorators, e.last, q.isAbstract(at, d) && (d.parent == nil || d.parent.kind != "interface")
		for parent := d.parent; parent != nil; parent = parent.parent {
			h.Depth++
		}
		result.Hits = append(result.Hits, h)
	}
	return result
}
