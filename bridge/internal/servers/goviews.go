package servers

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/build/constraint"
	"io"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// MaxVariants bounds the extra gopls processes of a workspace, and of one question.
const MaxVariants = 3

// The reasons why a file has no server.
var (
	ErrUnbuildable  = errors.New("no build configuration that was tried includes the file")
	ErrManyVariants = fmt.Errorf("a question loads at most %d further Go build configurations; set build_tags to cover more", MaxVariants)
)

// Variant is a Go build configuration other than the default, which is the zero
// value. Each has a gopls of its own, so that no answer depends on which views
// earlier questions happened to load.
type Variant struct{ GOOS, GOARCH, Tags string }

func (v Variant) String() string {
	var parts []string
	for _, part := range []string{"GOOS=" + v.GOOS, "GOARCH=" + v.GOARCH, "tags=" + v.Tags} {
		if !strings.HasSuffix(part, "=") {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func (v Variant) apply(p profile.Project) profile.Project {
	if v.GOOS != "" {
		if p.Env == nil {
			p.Env = os.Environ()
		}
		p.Env = append(slices.Clip(p.Env), "GOOS="+v.GOOS, "GOARCH="+v.GOARCH, "CGO_ENABLED=0")
	}
	if v.Tags != "" {
		p.BuildTags = slices.Concat(p.BuildTags, strings.Split(v.Tags, ","))
	}
	return p
}

// View is the part of a Go workspace that one references request covers.
type View struct {
	Variant Variant
	// Module is the folder of the nearest go.mod, or "".
	Module string
	// Loose files belong to no package of the build: testdata, or "go:build ignore".
	Loose bool
	// Unbuildable files satisfy none of the configurations tried.
	Unbuildable bool
}

// HasViews reports whether a file is in a language that has build configurations.
// All other files have the zero View.
func HasViews(f *workspace.File) bool { return f.Language != nil && f.Language.Name() == "go" }

// IsDefault reports whether the main server builds the file.
func (v View) IsDefault() bool { return v.Variant == Variant{} && !v.Unbuildable }

// NeedsOpen reports whether gopls loads the file only while it is open, as it
// does with a nested module or a loose file.
func (v View) NeedsOpen(f *workspace.File) bool {
	return HasViews(f) && !f.Outside && (v.Module != "." || v.Loose)
}

// platforms are tried in order, so that few variants cover many files.
var platforms = strings.Fields(`windows/amd64 darwin/arm64 linux/amd64 linux/arm64 darwin/amd64 windows/arm64 freebsd/amd64
	linux/386 linux/arm windows/386 js/wasm wasip1/wasm openbsd/amd64 netbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64
	plan9/amd64 aix/ppc64 android/arm64 linux/riscv64 linux/ppc64le linux/ppc64 linux/s390x linux/loong64 linux/mips linux/mips64`)

type goBuild struct{ context build.Context }

var tagsFlag = regexp.MustCompile(`-tags=(\S+)`)

func newGoBuild(p profile.Project) goBuild {
	c := build.Default
	c.GOOS, c.GOARCH = cmp.Or(p.Getenv("GOOS"), runtime.GOOS), cmp.Or(p.Getenv("GOARCH"), runtime.GOARCH)
	c.CgoEnabled = p.Getenv("CGO_ENABLED") != "0" && cmp.Or(p.Getenv("CC"), p.LookPath("gcc"), p.LookPath("clang")) != ""
	c.BuildTags = p.BuildTags
	if m := tagsFlag.FindStringSubmatch(p.Getenv("GOFLAGS")); m != nil && len(p.BuildTags) == 0 {
		c.BuildTags = strings.Split(m[1], ",")
	}
	return goBuild{c}
}

// View says how a Go file is built. It depends on that file and the go.mod files alone.
func (s *Set) View(snapshot *workspace.Snapshot, source *workspace.Source) View {
	var view View
	for dir := path.Dir(source.Path); !source.Outside; dir = path.Dir(dir) {
		if snapshot.File(path.Join(dir, "go.mod")) != nil {
			view.Module = dir
			break
		}
		if base := path.Base(dir); dir == "." {
			break
		} else if base == "testdata" || base == "vendor" || base[0] == '_' || base[0] == '.' {
			view.Loose = true
		}
	}
	if source.Outside || s.build.matches(source, Variant{}) {
		return view
	}
	tags := customTags(source.Bytes())
	if slices.Contains(tags, "ignore") {
		view.Loose = true
		return view
	}
	for _, platform := range append([]string{"/"}, platforms...) {
		goos, goarch, _ := strings.Cut(platform, "/")
		for subset := range 1 << len(tags) {
			var chosen []string
			for i, tag := range tags {
				if subset&(1<<i) != 0 {
					chosen = append(chosen, tag)
				}
			}
			if view.Variant = (Variant{goos, goarch, strings.Join(chosen, ",")}); s.build.matches(source, view.Variant) {
				return view
			}
		}
	}
	return View{Module: view.Module, Unbuildable: true}
}

func (b goBuild) matches(source *workspace.Source, v Variant) bool {
	c := b.context
	if v.GOOS != "" {
		c.GOOS, c.GOARCH, c.CgoEnabled = v.GOOS, v.GOARCH, false
	}
	c.BuildTags = slices.Concat(c.BuildTags, strings.Split(v.Tags, ","))
	c.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(source.Bytes())), nil }
	ok, err := c.MatchFile(".", path.Base(source.Path))
	return ok || err != nil // a syntax error excludes no file from the build
}

var (
	buildLine = regexp.MustCompile(`(?m)^\x{FEFF}?(//go:build .*?)\r?$`)
	// notCustom are the tags that a platform or the toolchain sets.
	notCustom = regexp.MustCompile(`^(` + strings.NewReplacer("/", "|", " ", "|").Replace(strings.Join(platforms, " ")) +
		`|unix|cgo|gc|gccgo|ios|zos|hurd|mipsle|mips64le|sparc64|go1\.\d+|goexperiment\..*)$`)
)

// customTags returns the first few tags of a file's constraint that -tags can set.
func customTags(src []byte) []string {
	const most = 4
	m := buildLine.FindSubmatch(src)
	if m == nil {
		return nil
	}
	expr, err := constraint.Parse(string(m[1]))
	if err != nil {
		return nil
	}
	var tags []string
	expr.Eval(func(tag string) bool {
		if !notCustom.MatchString(tag) && !slices.Contains(tags, tag) && len(tags) < most {
			tags = append(tags, tag)
		}
		return false
	})
	return tags
}
