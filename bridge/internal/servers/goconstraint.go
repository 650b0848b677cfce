package servers

import (
	"bytes"
	"cmp"
	"go/build"
	"go/build/constraint"
	"go/scanner"
	"go/token"
	"io"
	"slices"
	"strings"
)

// goFile is what decides which builds include a Go file.
type goFile struct {
	name string
	src  []byte
}

func isHiddenFromGo(name string) bool {
	return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".")
}

func (f goFile) isIn(c build.Context) bool {
	c.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.src)), nil }
	ok, err := c.MatchFile(".", f.name)
	return ok || err != nil // a syntax error excludes no file from the build
}

// header returns the file's constraint, or nil, and the name of its package.
func (f goFile) header() (expr constraint.Expr, pkg string) {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(f.src)), f.src, nil, scanner.ScanComments)
	var modern constraint.Expr
	for {
		_, kind, text := tokens.Scan()
		if kind != token.COMMENT {
			_, _, pkg = tokens.Scan()
			return cmp.Or(modern, expr), pkg // "go:build" overrules any "+build".
		}
		line, err := constraint.Parse(text)
		switch {
		case err != nil:
		case constraint.IsGoBuild(text):
			modern = line
		case expr == nil:
			expr = line
		default:
			expr = &constraint.AndExpr{X: expr, Y: line}
		}
	}
}

// isScript reports whether the file is a program for "go run", which gopls loads by itself.
func (f goFile) isScript() bool {
	expr, pkg := f.header()
	return expr != nil && expr.String() == "ignore" && pkg == "main" && !isHiddenFromGo(f.name)
}

// isNeverBuilt reports whether the toolchain leaves the file out, whatever the platform and the tags.
func (f goFile) isNeverBuilt(c build.Context) bool {
	const mostTags = 12
	if f.isIn(c) || f.isScript() {
		return false
	}
	if isHiddenFromGo(f.name) {
		return true
	}
	expr, _ := f.header()
	free := slices.DeleteFunc(tagsOf(expr), isFixedTag)
	if expr == nil || len(free) > mostTags {
		return false
	}
	fixed := slices.Concat(c.ReleaseTags, c.ToolTags, c.BuildTags, []string{c.Compiler})
	for _, chosen := range subsets(free) {
		isSet := func(tag string) bool {
			return slices.Contains(chosen, tag) || isFixedTag(tag) && slices.Contains(fixed, tag)
		}
		if expr.Eval(isSet) {
			return false
		}
	}
	return true
}

// variant returns the first configuration that includes the file.
func (f goFile) variant(c build.Context) (Variant, bool) {
	const mostTags = 4
	expr, _ := f.header()
	tags := slices.DeleteFunc(tagsOf(expr), func(tag string) bool { return isFixedTag(tag) || isPlatformTag(tag) })
	for _, platform := range append([]string{"/"}, platforms...) {
		goos, goarch, _ := strings.Cut(platform, "/")
		for _, flipped := range subsets(tags[:min(len(tags), mostTags)]) {
			var added, removed []string
			for _, tag := range flipped {
				if slices.Contains(c.BuildTags, tag) {
					removed = append(removed, tag)
				} else {
					added = append(added, tag)
				}
			}
			v := Variant{goos, goarch, strings.Join(added, ","), strings.Join(removed, ",")}
			if f.isIn(v.context(c)) {
				return v, true
			}
		}
	}
	return Variant{}, false
}

// platforms are tried in order, so that few variants cover many files.
var platforms = strings.Fields(`windows/amd64 darwin/arm64 linux/amd64 linux/arm64 darwin/amd64 windows/arm64 freebsd/amd64
	linux/386 linux/arm windows/386 js/wasm wasip1/wasm openbsd/amd64 netbsd/amd64 dragonfly/amd64 solaris/amd64 illumos/amd64
	plan9/amd64 aix/ppc64 android/arm64 linux/riscv64 linux/ppc64le linux/ppc64 linux/s390x linux/loong64 linux/mips linux/mips64`)

// isFixedTag is true of the tags that no variant changes: the compiler, the dotted ones
// such as go1.21 and goexperiment.x, and "ignore", which would break the standard library.
func isFixedTag(tag string) bool {
	return tag == "gc" || tag == "gccgo" || tag == "ignore" || strings.Contains(tag, ".")
}

// isPlatformTag asks go/build, which leaves out a file that is named after another platform.
func isPlatformTag(tag string) bool {
	namedAfter := goFile{"a_" + tag + ".go", []byte("package a")}
	return tag == "unix" || tag == "cgo" || !strings.Contains(tag, "_") && !namedAfter.isIn(build.Context{})
}

func tagsOf(expr constraint.Expr) []string {
	if expr == nil {
		return nil
	}
	var tags []string
	expr.Eval(func(tag string) bool { // Eval visits every tag.
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
		return false
	})
	return tags
}

// subsets begins with the empty one.
func subsets(tags []string) [][]string {
	all := [][]string{nil}
	for _, tag := range tags {
		for _, smaller := range all {
			all = append(all, append(slices.Clip(smaller), tag))
		}
	}
	return all
}
