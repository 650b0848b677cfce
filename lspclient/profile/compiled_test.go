package profile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// launchOn configures a server for a project with some files, given as names and contents in turn.
func launchOn(t *testing.T, server string, files ...string) *Launch {
	m := newMachine(t)
	var names []string
	for pair := range slices.Chunk(files, 2) {
		m.write("project/"+pair[0], pair[1])
		names = append(names, pair[0])
		if slices.Contains(Named(server).RootMarkers, pair[0][strings.LastIndexByte(pair[0], '/')+1:]) {
			m.project.Markers = append(m.project.Markers, pair[0])
		}
	}
	m.project.Files = func() []string { return slices.Clone(names) }
	launch, err := Named(server).Launch(Executable{Command: []string{server}}, m.project)
	m.must(err)
	return launch
}

func TestClangdSaysWhenFlagsAreGuessed(t *testing.T) {
	for _, c := range []struct {
		files []string
		want  string
	}{
		{[]string{"a.c", ""}, "there is no compile_commands.json"},
		{[]string{"a.c", "", "build/compile_commands.json", "[]"}, ""},
		{[]string{"a.c", "", "compile_commands.json", "["}, "compile_commands.json is not valid JSON"},
		{[]string{"a.c", "", "compile_flags.txt", "-Ix"}, ""},
		{[]string{"a.c", "", ".clangd", "CompileFlags:\n  Add: [-Ix]"}, ""},
		{[]string{"a.c", "", ".clangd", "Diagnostics:\n  Suppress: [x]"}, "there is no compile_commands.json"},
		{[]string{"tool/a.c", "", "tool/compile_flags.txt", "-Ix"}, ""},
		{[]string{"b.c", "", "tool/a.c", "", "tool/compile_flags.txt", "-Ix"}, "no compile_commands.json covers b.c"},
	} {
		if got, _, _ := strings.Cut(launchOn(t, "clangd", c.files...).Caveat, ","); got != c.want {
			t.Errorf("%q: got %q, want %q", c.files, got, c.want)
		}
	}
}

func TestCargoWorkspacesPastTheLimitAreNamed(t *testing.T) {
	var files []string
	for i := range mostCargoProjects {
		files = append(files, fmt.Sprintf("w%d/Cargo.toml", i), "[workspace]", fmt.Sprintf("w%d/member/Cargo.toml", i), "[package]")
	}
	if caveat := launchOn(t, "rust-analyzer", files...).Caveat; caveat != "" {
		t.Errorf("at the limit: %s", caveat)
	}
	caveat := launchOn(t, "rust-analyzer", append(files, "w0/fuzz/Cargo.toml", "[workspace]")...).Caveat
	if !strings.Contains(caveat, "only 8 of 9") || !strings.Contains(caveat, "w0/fuzz/Cargo.toml") {
		t.Errorf("past the limit: %q", caveat)
	}
}

func TestJavaFoldersWithOneClassAreKeptApart(t *testing.T) {
	for _, c := range []struct {
		roots  string
		rivals [][2]string
		want   string
	}{
		{"src test", nil, "[{. [src test]}]"},
		{"lib one/src one/test two/src two/test", [][2]string{{"one/src", "two/src"}},
			"[{. [lib]} {one [one/src one/test]} {two [two/src two/test]}]"},
		{"src/java src/java11 src/test", [][2]string{{"src/java", "src/java11"}}, "[{. [src/test]} {src/java [src/java]} {src/java11 [src/java11]}]"},
		{". copy", [][2]string{{".", "copy"}}, "[{. [.]} {copy [copy]}]"},
	} {
		if got := fmt.Sprint(groupRoots(strings.Fields(c.roots), c.rivals)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.roots, got, c.want)
		}
	}
}
