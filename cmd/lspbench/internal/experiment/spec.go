// Package experiment runs an external agent on arms × models × tasks × repeats,
// and records each episode.
package experiment

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

const (
	maxSpecBytes = 4 << 20
	maxEpisodes  = 100_000
)

// A Spec is an experiment file.
type Spec struct {
	Name        string       `toml:"name"`
	Corpus      string       `toml:"corpus"`
	Root        string       `toml:"root"`
	Models      []string     `toml:"models"`
	Repeats     int          `toml:"repeats"`
	Timeout     string       `toml:"timeout"`
	Seed        uint64       `toml:"seed"`
	Sample      int          `toml:"sample"`
	Agent       Agent        `toml:"agent"`
	Arms        []Arm        `toml:"arm"`
	Comparisons []Comparison `toml:"compare"`
	Tasks       []Task       `toml:"task"`

	path    string
	timeout time.Duration
}

// An Arm is one way of equipping the agent. It has at most one MCP server.
type Arm struct {
	Name string `toml:"name"`
	// Serve holds flags for lspbridge serve. Empty is not the same as absent.
	Serve []string `toml:"serve"`
	// Server, Warm and Version are the commands of any other MCP server.
	Server    []string        `toml:"server"`
	Warm      []string        `toml:"warm"`
	Version   []string        `toml:"version"`
	Kinds     map[string]Kind `toml:"kinds"`
	OwnSearch bool            `toml:"own_search"`
	Prompt    string          `toml:"prompt"`
}

func (a Arm) hasServer() bool { return a.Serve != nil || a.Server != nil }

// A Comparison names two arms. Differences are Arm minus Against.
type Comparison struct {
	Arm     string `toml:"arm" json:"arm"`
	Against string `toml:"against" json:"against"`
}

// Load reads and checks an experiment file.
func Load(path string) (*Spec, error) {
	s := &Spec{Repeats: 1, Timeout: "10m", Seed: 1}
	var err error
	if s.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	content, err := readAtMost(path, maxSpecBytes)
	if err != nil {
		return nil, err
	}
	if err := s.parse(content); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func readAtMost(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(content) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, limit>>20)
	}
	return content, err
}

// asSaved undoes what editors add: a byte order mark and CRLF line ends.
func asSaved(content []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
}

func (s *Spec) parse(content []byte) error {
	if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return errors.New("the file is not UTF-8; save it in that encoding")
	}
	meta, err := toml.Decode(string(asSaved(content)), s)
	if err != nil {
		return err
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("unknown key %q; docs/experiments.md lists the keys", unknown[0].String())
	}
	s.Name = cmp.Or(s.Name, strings.TrimSuffix(filepath.Base(s.path), ".toml"))
	if s.Root != "" && !filepath.IsAbs(s.Root) {
		s.Root = filepath.Join(filepath.Dir(s.path), s.Root)
	}
	s.timeout, err = time.ParseDuration(s.Timeout)
	switch {
	case err != nil || s.timeout <= 0:
		return fmt.Errorf(`timeout is %q; give a duration such as "10m"`, s.Timeout)
	case (s.Corpus == "") == (s.Root == ""):
		return errors.New("give either corpus, a pinned corpus's name, or root, a folder")
	case s.Repeats < 1 || s.Repeats > maxEpisodes || s.Sample < 0 || s.Sample > maxEpisodes:
		return fmt.Errorf("repeats must be from 1 to %d, and sample from 0 to %[1]d", maxEpisodes)
	case len(s.Models) == 0 || len(s.Arms) == 0 || len(s.Tasks)+s.Sample == 0:
		return errors.New("an experiment needs models, an [[arm]], and a [[task]] or sample")
	}
	return cmp.Or(distinct("model", s.Models), s.Agent.check(), s.checkArms(), s.checkTasks())
}

func distinct(what string, names []string) error {
	seen := map[string]bool{}
	for i, name := range names {
		if name == "" {
			return fmt.Errorf("%s number %d has no name", what, i+1)
		} else if seen[name] {
			return fmt.Errorf("%s %q appears twice", what, name)
		}
		seen[name] = true
	}
	return nil
}

func (s *Spec) armNames() (names []string) {
	for _, arm := range s.Arms {
		names = append(names, arm.Name)
	}
	return names
}

func (s *Spec) taskNames() (names []string) {
	for _, task := range s.Tasks {
		names = append(names, task.Name)
	}
	return names
}

func (s *Spec) checkArms() error {
	names := s.armNames()
	for _, arm := range s.Arms {
		if err := arm.check(); err != nil {
			return fmt.Errorf("arm %q: %w", arm.Name, err)
		}
	}
	for _, c := range s.Comparisons {
		if !slices.Contains(names, c.Arm) || !slices.Contains(names, c.Against) || c.Arm == c.Against {
			return fmt.Errorf("cannot compare %q against %q; choose two of %q", c.Arm, c.Against, names)
		}
	}
	if len(s.Comparisons) == 0 {
		for _, name := range names[1:] {
			s.Comparisons = append(s.Comparisons, Comparison{name, names[0]})
		}
	}
	return distinct("arm", names)
}

func (a Arm) check() error {
	switch {
	case a.Serve != nil && a.Server != nil:
		return errors.New("give serve, for lspbridge, or server, for another MCP server, not both")
	case len(a.Server) == 0 && (a.Server != nil || a.Warm != nil || a.Version != nil):
		return errors.New("server needs a command, and warm and version need server")
	case !a.hasServer() && !a.OwnSearch:
		return errors.New("the agent could not search at all; set serve, server or own_search = true")
	}
	for _, flag := range a.Serve {
		if name, _, _ := strings.Cut(flag, "="); slices.Contains([]string{"--root", "--trace", "--http", "--no-daemon"}, name) {
			return fmt.Errorf("leave %s out of serve: each episode has its own root, trace and prewarmed daemon", name)
		}
	}
	for tool, kind := range a.Kinds {
		if !slices.Contains([]Kind{Semantic, Text, Read, Other}, kind) {
			return fmt.Errorf("the kind of %q is %q; choose semantic, text, read or other", tool, kind)
		}
	}
	return checkPlaceholders(slices.Concat(a.Server, a.Warm, a.Version), pathPlaceholders)
}

func (s *Spec) checkTasks() error {
	for _, task := range s.Tasks {
		if err := task.check(); err != nil {
			return fmt.Errorf("task %q: %w", task.Name, err)
		}
	}
	if n := len(s.Arms) * len(s.Models) * len(s.Tasks) * s.Repeats; n > maxEpisodes {
		return fmt.Errorf("%d episodes are over the limit of %d", n, maxEpisodes)
	}
	return distinct("task", s.taskNames())
}
