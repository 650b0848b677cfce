package main

import (
	"slices"
	"testing"
)

func TestLinkerFlags(t *testing.T) {
	const common = "-s -w -X main.version=v1 -buildid abc -extldflags "
	for _, test := range []struct{ os, stubs, want string }{
		{"linux", "/stubs", `'-s -static'`},
		{"windows", "/stubs", `-s`},
		{"darwin", "/stubs", `'-s -L/stubs -F/stubs'`},
		{"darwin", "/my stubs", `"-s '-L/my stubs' '-F/my stubs'"`},
	} {
		b := build{target: target{os: test.os}, version: "v1", stubs: test.stubs}
		if got, err := b.linkerFlags("abc"); err != nil || got != common+test.want {
			t.Errorf("%s with %s: got %s, %v", test.os, test.stubs, got, err)
		}
	}
}

func TestEnvironment(t *testing.T) {
	b := build{target: target{os: "linux", arch: "arm64", triple: "aarch64-linux-musl"}, zig: "/my tools/zig"}
	env, err := b.environment()
	must(t, err)
	for _, want := range []string{"GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=1", "CC='/my tools/zig' cc -target aarch64-linux-musl"} {
		if !slices.Contains(env, want) {
			t.Errorf("%q lacks %s", env, want)
		}
	}
}

func TestJoinArgs(t *testing.T) {
	for arg, want := range map[string]string{
		`/bin/zig`:        `/bin/zig cc`,
		`/$HOME;/zig`:     `/$HOME;/zig cc`,
		`C:\My Tools\zig`: `'C:\My Tools\zig' cc`,
		`/o'neil/zig`:     `"/o'neil/zig" cc`,
		`/"a"/zig`:        `'/"a"/zig' cc`,
	} {
		if got, err := joinArgs(arg, "cc"); err != nil || got != want {
			t.Errorf("%s: got %s, %v", arg, got, err)
		}
	}
	if got, err := joinArgs(`/'a"/zig`); err == nil {
		t.Errorf("both kinds of quotes give %s and no error", got)
	}
}
