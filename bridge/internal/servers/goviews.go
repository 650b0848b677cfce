package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build"
	"path"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/lang"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// MaxVariants bounds the extra gopls processes of a workspace, and of one question.
const MaxVariants = 3

// The reasons why a file has no server.
var (
	ErrUnbuildable  = errors.New("no build configuration that was tried includes the file")
	ErrManyVariants = fmt.Errorf("a question loads at most %d further Go build configurations; set build_tags to cover more", MaxVariants)
	// ErrNeverBuilt is no failure, since the file is no part of any program.
	ErrNeverBuilt = errors.New("go leaves the file out of every build")
)

// Variant is a Go build configuration other than the default, which is the zero
// value. Each has a gopls of its own, so that no answer depends on which views
// earlier questions happened to load.
type Variant struct {
	GOOS, GOARCH string
	// Tags are added to those of the default build, and Without are taken away.
	Tags, Without string
}

func (v Variant) String() string {
	var parts []string
	for _, part := range []string{"GOOS=" + v.GOOS, "GOARCH=" + v.GOARCH, "tags=" + v.Tags, "without=" + v.Without} {
		if !strings.HasSuffix(part, "=") {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

// context turns the default build into this one.
func (v Variant) context(c build.Context) build.Context {
	if v.GOOS != "" {
		c.GOOS, c.GOARCH, c.CgoEnabled = v.GOOS, v.GOARCH, false
	}
	c.BuildTags = slices.DeleteFunc(slices.Concat(c.BuildTags, strings.Split(v.Tags, ",")), func(tag string) bool {
		return tag == "" || slices.Contains(strings.Split(v.Without, ","), tag)
	})
	return c
}

func (v Variant) apply(p profile.Project, settings *goSettings) profile.Project {
	if v.GOOS != "" {
		p = withEnv(p, "GOOS="+v.GOOS, "GOARCH="+v.GOARCH, "CGO_ENABLED=0")
	}
	if v.Tags != "" || v.Without != "" {
		// One entry, even an empty one, makes the flag that overrides GOFLAGS.
		p.BuildTags = []string{strings.Join(v.context(settings.context).BuildTags, ",")}
	}
	return p
}

// View is the part of a Go workspace that one references request covers.
type View struct {
	Variant Variant
	// Module is the folder of the nearest go.mod, or "".
	Module string
	// Loose files belong to no package of the build: testdata, a folder that go.mod
	// ignores, or "go:build ignore".
	Loose bool
	// NeverBuilt files are loose ones that gopls cannot load: _old.go, or "go:build !go1.21".
	NeverBuilt bool
	// Unbuildable files may be part of some build, but of none that was tried.
	Unbuildable bool
}

// HasViews reports whether a file is in a language that has build configurations.
// All other files have the zero View.
func HasViews(f *workspace.File) bool { return HasVariants(f.Language) }

// HasVariants reports whether a language, which may be nil, has build configurations.
func HasVariants(language lang.Language) bool { return language != nil && language.Name() == "go" }

// IsDefault reports whether the main server builds the file.
func (v View) IsDefault() bool { return v.Variant == Variant{} && !v.Unbuildable && !v.NeverBuilt }

// NeedsOpen reports whether gopls loads the file only while it is open, as it
// does with a nested module or a loose file.
func (v View) NeedsOpen(f *workspace.File) bool {
	return HasViews(f) && !f.Outside && (v.Module != "." || v.Loose)
}

// View says how a Go file is built. It depends on that file, the go.mod files and
// the go command's settings alone.
func (s *Set) View(snapshot *workspace.Snapshot, source *workspace.Source) View {
	if source.Outside {
		return View{}
	}
	view := placeOf(snapshot, source.Path)
	file, c := goFile{path.Base(source.Path), source.Bytes()}, s.build().context
	switch {
	case file.isIn(c):
	case file.isScript():
		view.Loose = true
	case file.isNeverBuilt(c):
		view.Loose, view.NeverBuilt = true, true
	default:
		variant, ok := file.variant(c)
		if !ok {
			return View{Module: view.Module, Unbuildable: true}
		}
		view.Variant = variant
	}
	return view
}

// VariantOf returns the build that some version of a Go file belongs to.
func (s *Set) VariantOf(name string, content []byte) Variant {
	file, c := goFile{path.Base(name), content}, s.build().context
	if file.isIn(c) {
		return Variant{}
	}
	variant, _ := file.variant(c) // A file in no build has the zero value.
	return variant
}

// Includes reports whether a build has a Go file.
func (s *Set) Includes(build Variant, source *workspace.Source) bool {
	return goFile{path.Base(source.Path), source.Bytes()}.isIn(build.context(s.build().context))
}

// placeOf returns the part of a view that a file's folder decides.
func placeOf(snapshot *workspace.Snapshot, file string) View {
	var view View
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if goMod := snapshot.File(path.Join(dir, "go.mod")); goMod != nil {
			view.Module = dir
			view.Loose = view.Loose || isIgnoredBy(goMod, strings.TrimPrefix(file, dir+"/"))
			return view
		}
		if dir == "." {
			return view
		}
		base := path.Base(dir)
		view.Loose = view.Loose || base == "testdata" || base == "vendor" || isHiddenFromGo(base)
	}
}

// admitGo readies gopls for a file that is about to be opened, or says why it
// cannot load the file. The caller has the turn.
func (l *Lease) admitGo(ctx context.Context, snapshot *workspace.Snapshot, s *workspace.Source) error {
	if (goFile{path.Base(s.Path), s.Bytes()}).isNeverBuilt(l.goSettings.context) {
		return ErrNeverBuilt
	}
	module := placeOf(snapshot, s.Path).Module
	if l.goSettings.usesModules() && (module != "" || l.goSettings.hasModule()) {
		if err := l.checkModule(ctx, cmp.Or(module, ".")); err != nil {
			return err
		}
	}
	return l.refreshEmbeds(s)
}
