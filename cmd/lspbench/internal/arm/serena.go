package arm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

const serenaVersion = "2.1.0"

// newSerena gives Serena the language server that fits the project, and its classic
// tools: its REPL would need a model to write the code.
func newSerena(ctx context.Context, w Workspace) (Arm, error) {
	bin, err := toolcache.PyPI(ctx, "serena-agent", serenaVersion)
	if err != nil {
		return Arm{}, err
	}
	server, err := locate(ctx, w, profile.TypeScriptFor)
	if err != nil {
		return Arm{}, err
	}
	language := string(w.Language)
	if server.Profile.Name == "native" {
		language = "typescript_tsgo"
	}
	// JSON is valid YAML.
	_, err = w.writeConfig("serena_config.yml", map[string]any{
		"projects":        []string{},
		"web_dashboard":   false,
		"agent_interface": "tools",
		"ls_specific_settings": map[string]any{
			language: map[string]any{"ls_base_cmd": server.Command, "ls_args": []string{}},
		},
	})
	// Serena takes gopls from PATH, whatever the settings say.
	w = w.withPath(server.Command[0]).withEnv("SERENA_HOME="+w.Home, "SERENA_USAGE_REPORTING=false")
	serena := filepath.Join(bin, "serena")
	return Arm{
		Version: fmt.Sprintf("serena-agent %s with %s", serenaVersion, describe(server)),
		Index:   w.step(serena, "project", "index", "--language", language, w.Root),
		Connect: connectMCP(w.command(serena, "start-mcp-server", "--project", w.Root, "--context", "ide"), w.askSerena),
	}, err
}

func (w Workspace) askSerena(ctx context.Context, d *dialogue, q oracle.Question) error {
	d.Source = true
	name := "/" + q.Symbol.Name
	if q.Symbol.Container != "" {
		name = q.Symbol.Container + "/" + q.Symbol.Name
		if w.Language == corpus.Go {
			name = q.Symbol.Name // Serena lists Go methods without their receivers
		}
	}
	if q.Kind == oracle.Definition {
		text, err := d.call(ctx, "find_symbol", arguments{"name_path_pattern": name, "include_body": true})
		if err != nil {
			return err
		}
		d.Hits, err = w.readSerenaSymbols(text, q.Symbol)
		return err
	}

	text, err := d.call(ctx, "find_referencing_symbols", arguments{"name_path": name, "relative_path": q.Symbol.Path})
	if err != nil || !json.Valid([]byte(text)) {
		// Overloads and namesakes in one file need the exact name path, such as f[1].
		exact, ok := w.serenaNamePath(ctx, d, name, q.Symbol)
		if ok {
			text, err = d.call(ctx, "find_referencing_symbols", arguments{"name_path": exact, "relative_path": q.Symbol.Path})
		}
	}
	if err != nil {
		return err
	}
	d.Hits, err = w.readSerenaReferences(text)
	return err
}

// A serenaSymbol counts lines from 0.
type serenaSymbol struct {
	NamePath string `json:"name_path"`
	Path     string `json:"relative_path"`
	Body     struct {
		Start int `json:"start_line"`
		End   int `json:"end_line"`
	} `json:"body_location"`
	Source string `json:"body"`
	Around string `json:"content_around_reference"`
}

func (w Workspace) serenaHit(s serenaSymbol) Hit {
	hit := w.hit(s.Path, s.Body.Start+1)
	hit.End = s.Body.End + 1
	return hit
}

func (w Workspace) serenaNamePath(ctx context.Context, d *dialogue, name string, symbol oracle.Symbol) (string, bool) {
	text, err := d.call(ctx, "find_symbol", arguments{"name_path_pattern": name, "relative_path": symbol.Path})
	var symbols []serenaSymbol
	if err != nil || json.Unmarshal([]byte(text), &symbols) != nil {
		return "", false
	}
	for _, s := range symbols {
		if w.serenaHit(s).Covers(symbol.Place) {
			return "/" + strings.TrimPrefix(s.NamePath, "/"), true
		}
	}
	return "", false
}

func (w Workspace) readSerenaSymbols(text string, wanted oracle.Symbol) ([]Hit, error) {
	var symbols []serenaSymbol
	if json.Unmarshal([]byte(text), &symbols) != nil {
		return nil, fmt.Errorf("find_symbol: %.200s", text)
	}
	// A Go method could not be asked for by its type, but a reader can tell from what is shown.
	receiver := regexp.MustCompile(`^func \([^)]*\b` + regexp.QuoteMeta(wanted.Container) + `\b`)
	var hits []Hit
	for _, s := range symbols {
		if w.Language != corpus.Go || wanted.Container == "" || receiver.MatchString(s.Source) || s.NamePath == wanted.Container+"/"+wanted.Name {
			hits = append(hits, w.serenaHit(s))
		}
	}
	return hits, nil
}

var serenaMarkedLine = regexp.MustCompile(`(?m)^ *> *(\d+):`)

func (w Workspace) readSerenaReferences(text string) ([]Hit, error) {
	var byFileAndKind map[string]map[string][]serenaSymbol
	if json.Unmarshal([]byte(text), &byFileAndKind) != nil {
		return nil, fmt.Errorf("find_referencing_symbols: %.200s", text)
	}
	var hits []Hit
	for file, byKind := range byFileAndKind {
		for _, s := range slices.Concat(slices.Collect(maps.Values(byKind))...) {
			for _, marked := range serenaMarkedLine.FindAllStringSubmatch(s.Around, -1) {
				hits = append(hits, w.hit(file, number(marked[1])+1))
			}
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int { return a.Compare(b.Place) })
	return hits, nil
}
