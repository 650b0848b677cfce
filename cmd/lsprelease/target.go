package main

import (
	"fmt"
	"slices"
)

// A target is a platform that gets an archive.
type target struct {
	// os and arch are Go's names for it.
	os, arch string
	// triple is Zig's name for it.
	triple string
}

// Linux uses musl because it can be linked statically, so one binary runs on
// every distribution. macOS 12 is the oldest that Go 1.26 supports; left to
// itself, Zig would make the binary demand a newer one.
var allTargets = []target{
	{"linux", "amd64", "x86_64-linux-musl"},
	{"linux", "arm64", "aarch64-linux-musl"},
	{"darwin", "amd64", "x86_64-macos.12.0"},
	{"darwin", "arm64", "aarch64-macos.12.0"},
	{"windows", "amd64", "x86_64-windows-gnu"},
	{"windows", "arm64", "aarch64-windows-gnu"},
}

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) matches(name string) bool {
	return name == t.os || name == t.arch || name == t.String()
}

func selectTargets(names []string) ([]target, error) {
	for _, name := range names {
		if !slices.ContainsFunc(allTargets, func(t target) bool { return t.matches(name) }) {
			return nil, fmt.Errorf("there is no target %q; give linux, darwin or windows, amd64 or arm64, or both as linux/amd64", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(allTargets), func(t target) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, t.matches)
	}), nil
}
