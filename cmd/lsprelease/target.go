package main

import (
	"fmt"
	"slices"
)

// A target is a platform that gets an archive and packages.
type target struct {
	// os and arch are Go's names for it.
	os, arch string
	// triple is Zig's name for it.
	triple string
	// npmOS and npmCPU are Node's names for it.
	npmOS, npmCPU string
	// wheelPlatforms are the tags of a wheel for it, joined by dots.
	wheelPlatforms string
}

// Linux uses musl because it can be linked statically, so one binary runs on
// every distribution. macOS 12 is the oldest that Go 1.26 supports; left to
// itself, Zig would make the binary demand a newer one.
var allTargets = []target{
	{"linux", "amd64", "x86_64-linux-musl", "linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "aarch64-linux-musl", "linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "x86_64-macos.12.0", "darwin", "x64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "aarch64-macos.12.0", "darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64", "x86_64-windows-gnu", "win32", "x64", "win_amd64"},
	{"windows", "arm64", "aarch64-windows-gnu", "win32", "arm64", "win_arm64"},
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
