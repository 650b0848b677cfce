package arm

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// A Workspace is where one arm runs.
type Workspace struct {
	// Corpus is a scratch copy, which the tool may write to.
	corpus.Corpus
	// Home is an empty folder that stands in for the user's home.
	Home string
	// Lspbridge is the path of the binary under test.
	Lspbridge string

	env []string
}

// NewWorkspace redirects per-user state to home and turns telemetry off. Every
// arm that runs gopls shares goplsCache, so none pays for filling it.
func NewWorkspace(ctx context.Context, scratch corpus.Corpus, home, goplsCache, lspbridge string) (Workspace, error) {
	w := Workspace{Corpus: scratch, Home: home, Lspbridge: lspbridge}
	cache, err := toolcache.Dir()
	if err != nil {
		return w, err
	}
	w.env = []string{"DO_NOT_TRACK=1", "LSPBRIDGE_CACHE_DIR=" + cache, "GOPLSCACHE=" + goplsCache, "HOME=" + home, "USERPROFILE=" + home}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA"} {
		w.env = append(w.env, name+"="+filepath.Join(home, strings.ToLower(name)))
	}
	if err := os.MkdirAll(home, 0o750); err != nil || scratch.Language != corpus.Go {
		return w, err
	}

	// The go command finds these under the real home, and the corpus's dependencies are there.
	out, err := toolcache.Run(ctx, scratch.Root, nil, "go", "env", "-json", "GOPATH", "GOMODCACHE", "GOCACHE", "GOFLAGS", "GOPROXY")
	if err != nil {
		return w, err
	}
	var settings map[string]string
	if err := json.Unmarshal(out, &settings); err != nil {
		return w, err
	}
	for name, value := range settings {
		w.env = append(w.env, name+"="+value)
	}
	_, err = w.run(ctx, "go", "telemetry", "off")
	return w, err
}

func (w Workspace) withEnv(env ...string) Workspace {
	w.env = slices.Concat(w.env, env)
	return w
}

// withPath puts the folder of a program first on PATH.
func (w Workspace) withPath(program string) Workspace {
	return w.withEnv("PATH=" + filepath.Dir(program) + string(os.PathListSeparator) + os.Getenv("PATH"))
}

func (w Workspace) command(argv ...string) child.Command {
	return child.Command{Argv: argv, Dir: w.Root, Env: w.env}
}

func (w Workspace) run(ctx context.Context, argv ...string) ([]byte, error) {
	return toolcache.Run(ctx, w.Root, w.env, argv...)
}

// step returns a function that runs a command and discards its output.
func (w Workspace) step(argv ...string) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := w.run(ctx, argv...)
		return err
	}
}

// writeConfig writes a JSON file into the home folder and returns its path.
func (w Workspace) writeConfig(name string, config any) (string, error) {
	content, err := json.Marshal(config)
	if err != nil {
		return "", err
	}
	path := filepath.Join(w.Home, name)
	return path, os.WriteFile(path, content, 0o600)
}

// hit makes a hit from a path that is absolute or relative to the root.
func (w Workspace) hit(path string, line int) Hit {
	if rel, err := filepath.Rel(w.Root, path); err == nil {
		path = rel
	}
	return Hit{Place: oracle.Place{Path: filepath.ToSlash(path), Line: line}}
}

// hits reads a hit from each match of a pattern, whose groups are a path and,
// if the tool gives one, a line counted from first.
func (w Workspace) hits(text string, pattern *regexp.Regexp, first int) []Hit {
	var hits []Hit
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		line := 0
		if len(match) > 2 {
			line = number(match[2]) + 1 - first
		}
		hits = append(hits, w.hit(match[1], line))
	}
	return hits
}

// number reads digits that a pattern has matched; an empty match is 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
