package profile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// machine is a temporary folder that holds a project, a cache and programs.
type machine struct {
	*testing.T
	dir     string
	project Project
}

// newMachine writes executable files, given as names and contents in turn.
func newMachine(t *testing.T, files ...string) *machine {
	m := &machine{T: t, dir: realPath(t.TempDir())}
	m.project = Project{Root: m.abs("project"), CacheDir: m.abs("cache"), Env: []string{"PATH=" + m.abs("bin")}}
	m.must(os.Mkdir(m.project.Root, 0o700))
	m.write(files...)
	return m
}

func (m *machine) abs(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(files ...string) {
	m.Helper()
	for pair := range slices.Chunk(files, 2) {
		m.must(os.MkdirAll(filepath.Dir(m.abs(pair[0])), 0o700))
		m.must(os.WriteFile(m.abs(pair[0]), []byte(pair[1]), 0o700))
	}
}

func TestTypeScriptFor(t *testing.T) {
	declares := func(version string) string { return fmt.Sprintf(`{"devDependencies": {"typescript": %q}}`, version) }
	for _, c := range []struct{ top, nested, installed, want string }{
		{"{}", "{}", "", "native"},
		{"not JSON", declares("~5.9.3"), "", "tsserver"},
		{"\uFEFF" + declares("^6.0.0"), declares("5"), "", "native"},
		{declares("^7.1.0"), declares("5"), "5.9.3", "native"},
		{declares("npm:typescript@5.4"), "{}", "", "tsserver"},
		{declares("latest"), "{}", "", "native"},
		{declares("catalog:"), "{}", "5.9.3", "tsserver"},
		{declares("catalog:react19"), "{}", "5.9.3", "tsserver"},
	} {
		m := newMachine(t, "project/package.json", c.top, "project/a/package.json", c.nested,
			"project/node_modules/typescript/package.json", fmt.Sprintf(`{"version": %q}`, c.installed))
		m.project.Markers = []string{"a/package.json", "package.json"}
		if got := TypeScriptFor(m.project); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
