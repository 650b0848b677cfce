package corpus

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
)

// A pin says which release of a package makes a corpus. Its language chooses the registry.
type pin struct {
	Corpus
	pkg string
	// keep selects, by path inside the package, the files that its repository would hold.
	keep func(path string) bool
	// remove names files of a Go module that are left out.
	remove []string
	// add holds configuration that the package does not ship.
	add map[string]string
}

// zod's tests import "zod/v4", which reaches src only under this export condition.
const zodConfig = `{
  "compilerOptions": {
    "target": "es2020",
    "module": "nodenext",
    "moduleResolution": "nodenext",
    "customConditions": ["@zod/source"],
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  },
  "include": ["src"]
}
`

var pins = []pin{
	{Corpus: Corpus{Name: "superset", Version: "6.0.0", Language: Python}, pkg: "apache-superset",
		keep: without("superset/static/", "apache_superset.egg-info/")},
	{Corpus: Corpus{Name: "django", Version: "5.2.7", Language: Python}, pkg: "django",
		keep: without("Django.egg-info/")},
	{Corpus: Corpus{Name: "requests", Version: "2.32.5", Language: Python}, pkg: "requests",
		keep: without("src/requests.egg-info/")},
	{Corpus: Corpus{Name: "rxjs", Version: "7.8.2", Language: TypeScript}, pkg: "rxjs",
		keep: only("src/", "tsconfig.json", "package.json", "README.md", "CHANGELOG.md", "LICENSE")},
	{Corpus: Corpus{Name: "zod", Version: "4.1.12", Language: TypeScript}, pkg: "zod",
		keep: only("src/", "package.json", "README.md", "LICENSE"),
		add:  map[string]string{"tsconfig.json": zodConfig}},
	{Corpus: Corpus{Name: "gotools", Version: "0.54.0", Language: Go}, pkg: "golang.org/x/tools"},
	// Its go.work names modules that the archive leaves out.
	{Corpus: Corpus{Name: "prometheus", Version: "0.313.5", Language: Go}, pkg: "github.com/prometheus/prometheus",
		remove: []string{"go.work", "go.work.sum"}},
	// These ship test suites that are quick enough to run after every edit.
	{Corpus: Corpus{Name: "flask", Version: "3.1.2", Language: Python}, pkg: "flask", keep: without("PKG-INFO")},
	{Corpus: Corpus{Name: "avvio", Version: "9.2.0", Language: TypeScript}, pkg: "avvio", keep: without(".github/")},
	{Corpus: Corpus{Name: "cobra", Version: "1.10.1", Language: Go}, pkg: "github.com/spf13/cobra"},
	{Corpus: Corpus{Name: "goldmark", Version: "1.8.2", Language: Go}, pkg: "github.com/yuin/goldmark"},
}

// unscored are the corpora of the languages that no benchmark has an oracle for.
var unscored = []pin{
	{Corpus: Corpus{Name: "bytes", Version: "1.10.1", Language: Rust}, pkg: "bytes", keep: without("Cargo.toml.orig", ".github/")},
	{Corpus: Corpus{Name: "roxmltree", Version: "0.20.0", Language: Rust}, pkg: "roxmltree", keep: without("Cargo.toml.orig", ".github/")},
	{Corpus: Corpus{Name: "jansson", Version: "2.14", Language: C}, pkg: "libjansson4", keep: without("test/suites/valid", "test/suites/invalid")},
	// Its tests need a copy of GoogleTest that the archive leaves out.
	{Corpus: Corpus{Name: "leveldb", Version: "1.23", Language: C}, pkg: "libleveldb1d", keep: func(path string) bool {
		return !strings.Contains(path, "_test.") && !strings.Contains(path, "testutil") && !strings.HasPrefix(path, "benchmarks/")
	}},
	{Corpus: Corpus{Name: "jsoup", Version: "1.21.2", Language: Java}, pkg: "org.jsoup:jsoup", keep: only("org/"),
		add: map[string]string{"pom.xml": jsoupBuild}},
	reka, dataframe,
}

const jsoupBuild = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.jsoup</groupId>
  <artifactId>jsoup</artifactId>
  <version>1.21.2</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.0</version></dependency>
  </dependencies>
</project>
`

func only(prefixes ...string) func(string) bool {
	return func(path string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
	}
}

func without(prefixes ...string) func(string) bool {
	return func(path string) bool { return !only(prefixes...)(path) }
}

// Names lists the pinned corpora.
func Names() []string {
	names := make([]string, len(pins))
	for i, p := range pins {
		names[i] = p.Name
	}
	return names
}

// Fetch returns a pinned corpus, downloading it on first use. The corpus is a
// git repository with one commit.
func Fetch(ctx context.Context, name string) (Corpus, error) {
	all := slices.Concat(pins, unscored)
	i := slices.IndexFunc(all, func(p pin) bool { return p.Name == name })
	if i < 0 {
		return Corpus{}, fmt.Errorf("no corpus is named %q; choose from %s", name, strings.Join(Names(), ", "))
	}
	p := all[i]
	dir, err := toolcache.Dir("corpora", p.Name+"-"+p.Version)
	if err != nil {
		return Corpus{}, err
	}
	if err := toolcache.Fill(ctx, dir, func() error { return p.fill(ctx, dir) }); err != nil {
		return Corpus{}, fmt.Errorf("fetching %s: %w", name, err)
	}
	p.Root, err = filepath.EvalSymlinks(dir)
	return p.Corpus, err
}

func (p pin) fill(ctx context.Context, dir string) error {
	downloads, err := os.MkdirTemp("", "lspbench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(downloads) }()

	switch p.Language {
	case Go:
		err = p.copyModule(ctx, downloads, dir)
	case Python:
		err = p.unpack(ctx, downloads, dir, toolcache.Python(), "-m", "pip", "download", "--quiet", "--no-deps",
			"--ignore-requires-python", "--no-binary", p.pkg, p.pkg+"=="+p.Version)
	case TypeScript:
		err = p.unpack(ctx, downloads, dir, "npm", "pack", "--silent", "--ignore-scripts", p.pkg+"@"+p.Version)
	case Rust:
		err = p.unpackCrate(ctx, downloads, dir)
	case C:
		err = p.unpackDebianSource(ctx, downloads, dir)
	case Java:
		err = p.unpackSourcesJar(ctx, downloads, dir)
	}
	if err != nil {
		return err
	}
	for name, content := range p.add {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return commitAll(ctx, dir, p.pkg+" "+p.Version)
}

// unpack runs a command that leaves one archive in downloads, and extracts it.
func (p pin) unpack(ctx context.Context, downloads, dir string, argv ...string) error {
	if _, err := toolcache.Run(ctx, downloads, nil, argv...); err != nil {
		return err
	}
	entries, err := os.ReadDir(downloads)
	if err != nil {
		return err
	}
	if len(entries) != 1 {
		return fmt.Errorf("%s left %d files, expected one archive", argv[0], len(entries))
	}
	return extract(filepath.Join(downloads, entries[0].Name()), dir, p.keep)
}

func (p pin) copyModule(ctx context.Context, downloads, dir string) error {
	out, err := toolcache.Run(ctx, downloads, nil, "go", "mod", "download", "-json", p.pkg+"@v"+p.Version)
	if err != nil {
		return fmt.Errorf("%w %s", err, out)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(out, &module); err != nil {
		return err
	}
	if err := copyTree(module.Dir, dir, false); err != nil {
		return err
	}
	for _, name := range p.remove {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	// With its dependencies in the module cache, the corpus type-checks offline.
	_, err = toolcache.Run(ctx, dir, []string{"GOWORK=off"}, "go", "mod", "download")
	return err
}

// commitAll ignores the user's git configuration, whose hooks, signing and
// line-ending rules would make the corpus differ between machines.
func commitAll(ctx context.Context, dir, message string) error {
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	git := []string{"git", "-c", "user.name=lspbench", "-c", "user.email=lspbench@example.invalid", "-c", "gc.auto=0"}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main"},
		{"add", "--all"},
		{"commit", "--quiet", "--message", message},
		{"repack", "-a", "-d", "--quiet"}, // one pack is quicker to copy than thousands of objects
	} {
		if _, err := toolcache.Run(ctx, dir, env, slices.Concat(git, args)...); err != nil {
			return err
		}
	}
	return nil
}
