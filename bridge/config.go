package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// RepositoryConfigName is the file at a root that holds a [ProjectConfig].
const RepositoryConfigName = ".lspbridge.toml"

const maxConfigSize = 1 << 20

// ProjectConfig is what a repository may set. None of it names a program or a
// path to run.
type ProjectConfig struct {
	// Ignore holds patterns in .gitignore's syntax.
	Ignore    []string `toml:"ignore"`
	BuildTags []string `toml:"build_tags"`
	// Use maps a language to the name of its server.
	Use map[string]string `toml:"use"`
}

// Config is the user's configuration.
type Config struct {
	ProjectConfig
	// Servers adds language servers, by name.
	Servers map[string]ServerConfig `toml:"servers"`
	Limits  Limits                  `toml:"limits"`
}

// ServerConfig describes a language server that is not built in.
type ServerConfig struct {
	// Language defaults to the server's name. Unless it is a built-in one, it is also the LSP language id.
	Language              string         `toml:"language"`
	Command               []string       `toml:"command"`
	Extensions            []string       `toml:"extensions"`
	RootMarkers           []string       `toml:"root_markers"`
	Settings              map[string]any `toml:"settings"`
	InitializationOptions map[string]any `toml:"initialization_options"`
}

// Limits bound what stays in memory. A zero field means its default.
type Limits struct {
	// Idle is how long an unused workspace stays warm; 30 minutes.
	Idle time.Duration `toml:"idle"`
	// MemoryMB is the total for all servers past which workspaces are closed; 8192.
	MemoryMB int64 `toml:"memory_mb"`
	// Stall is how long a server may be silent and idle before it counts as hung; 15 seconds.
	Stall time.Duration `toml:"stall"`
}

// LoadConfig reads a user's configuration file. One that does not exist is empty.
func LoadConfig(name string) (Config, error) {
	var c Config
	if err := decodeConfig(name, &c, "ignore, build_tags, use, servers and limits"); err != nil {
		return c, err
	}
	for server, s := range c.Servers {
		if len(s.Command) == 0 || s.Command[0] == "" || len(s.Extensions) == 0 {
			return c, fmt.Errorf("%s: servers.%s needs a command and extensions", name, server)
		}
	}
	for _, limit := range []time.Duration{c.Limits.Idle, c.Limits.Stall} {
		if limit != 0 && limit < 10*time.Millisecond {
			return c, fmt.Errorf(`%s: a time under limits needs a unit, as in "30m" or "15s"`, name)
		}
	}
	return c, c.check(name)
}

func loadProjectConfig(root string) (ProjectConfig, error) {
	var c ProjectConfig
	name := filepath.Join(root, RepositoryConfigName)
	if err := decodeConfig(name, &c, "ignore, build_tags and use; a server's command belongs in the user's own configuration"); err != nil {
		return c, err
	}
	for _, server := range c.Use {
		if p := profile.Named(server); p != nil && p.RunsProjectCode {
			return c, fmt.Errorf("%s: %s can run a repository's code, so only the user's configuration or --server may choose it", name, server)
		}
	}
	return c, c.check(name)
}

func decodeConfig(name string, into any, known string) error {
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && (!info.Mode().IsRegular() || info.Size() > maxConfigSize) {
		return fmt.Errorf("%s is not a regular file of at most %d MB", name, maxConfigSize>>20)
	}
	meta, err := toml.DecodeFile(name, into)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, key := range meta.Undecoded() {
		// The library counts tables inside a free-form one as undecoded.
		if len(key) < 4 || key[0] != "servers" || key[2] != "settings" && key[2] != "initialization_options" {
			return fmt.Errorf("%s: unknown key %q; this file takes %s", name, key.String(), known)
		}
	}
	return nil
}

var buildTag = regexp.MustCompile(`^[\w.]+$`)

// check keeps a tag from smuggling another flag into the go command.
func (c ProjectConfig) check(name string) error {
	for _, tag := range c.BuildTags {
		if !buildTag.MatchString(tag) {
			return fmt.Errorf("%s: %q is not a build tag", name, tag)
		}
	}
	return nil
}

func (c Config) profiles() []*profile.Profile {
	var profiles []*profile.Profile
	for _, name := range slices.Sorted(maps.Keys(c.Servers)) {
		s := c.Servers[name]
		if len(s.Command) == 0 {
			continue
		}
		p := &profile.Profile{
			Name: name, Language: cmp.Or(s.Language, name), Command: s.Command, RootMarkers: s.RootMarkers,
			Settings: s.Settings, InitializationOptions: s.InitializationOptions, Extensions: map[string]string{},
			// Nothing is known of this server, so nothing is taken on trust.
			NeedsOpenFiles: true, PartialReferences: true, OnCreate: profile.NudgeByOpening,
		}
		for _, ending := range s.Extensions {
			p.Extensions["."+strings.TrimLeft(ending, "*.")] = p.Language
		}
		inheritFromBuiltIn(p)
		if slices.ContainsFunc(s.Command, func(word string) bool { return strings.Contains(word, "typescript-language-server") }) {
			p.InitializationOptions = withoutEarlyAnswers(s.InitializationOptions)
		}
		profiles = append(profiles, p)
	}
	return profiles
}

// withoutEarlyAnswers adds to typescript-language-server's options, unless the user set
// them. By default it answers from one file while a project loads, and sees writes late.
func withoutEarlyAnswers(options map[string]any) map[string]any {
	tsserver := map[string]any{"useSyntaxServer": "never", "useClientFileWatcher": true}
	own, _ := options["tsserver"].(map[string]any)
	maps.Copy(tsserver, own)
	merged := map[string]any{}
	maps.Copy(merged, options)
	merged["tsserver"] = tsserver
	return merged
}

// inheritFromBuiltIn gives a server what holds for any server of its language, if
// that is a built-in one. It gets all the language's files, and a .tsx file that is
// opened as "typescript" does not parse.
func inheritFromBuiltIn(p *profile.Profile) {
	for _, builtIn := range profile.All() {
		if builtIn.Language != p.Language {
			continue
		}
		maps.Copy(p.Extensions, builtIn.Extensions)
		p.RootMarkers = slices.Concat(p.RootMarkers, builtIn.RootMarkers)
		return
	}
}
