package lspclient

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Watch is a set of files whose changes a server wants to be told of.
type Watch struct {
	// Base is an absolute path.
	Base string
	// Pattern is a slash-separated glob below Base, or "" for Base itself.
	Pattern string
}

// Matches reports whether an absolute path is in the set.
func (w Watch) Matches(path string) bool {
	rel, err := filepath.Rel(w.Base, path)
	if err != nil || !filepath.IsLocal(rel) {
		return false
	}
	if w.Pattern == "" {
		return rel == "."
	}
	return doublestar.MatchUnvalidated(w.Pattern, filepath.ToSlash(rel))
}

// Watches returns what the server has asked to have watched. The client watches
// nothing itself: report changes with [Client.FilesChanged].
func (c *Client) Watches() []Watch {
	c.watches.mu.Lock()
	registered := slices.Collect(maps.Values(c.watches.byID))
	c.watches.mu.Unlock()
	var all []Watch
	for _, watches := range registered {
		all = append(all, watches()...)
	}
	return all
}

// watchRegistry decodes a registration only when it is asked for, because
// typescript-language-server 5.3 sends its whole list again for each new file.
type watchRegistry struct {
	mu   sync.Mutex
	byID map[string]func() []Watch
}

type registration struct {
	ID      string          `json:"id"`
	Method  string          `json:"method"`
	Options json.RawMessage `json:"registerOptions"`
}

// update applies the parameters of a request to register or to unregister.
func (r *watchRegistry) update(params []byte, folder string) error {
	var request struct {
		Added   []registration `json:"registrations"`
		Removed []registration `json:"unregisterations"` // so the protocol spells it
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID == nil {
		r.byID = map[string]func() []Watch{}
	}
	for _, removed := range request.Removed {
		if removed.Method == protocol.MethodWorkspaceDidChangeWatchedFiles {
			delete(r.byID, removed.ID)
		}
	}
	for _, added := range request.Added {
		if added.Method == protocol.MethodWorkspaceDidChangeWatchedFiles {
			r.byID[added.ID] = sync.OnceValue(func() []Watch { return decodeWatches(added.Options, folder) })
		}
	}
	return nil
}

// decodeWatches leaves out the patterns that are malformed.
func decodeWatches(options []byte, folder string) []Watch {
	var decoded struct {
		Watchers []struct {
			Glob any `json:"globPattern"`
		} `json:"watchers"`
	}
	if json.Unmarshal(options, &decoded) != nil {
		return nil
	}
	var watches []Watch
	for _, watcher := range decoded.Watchers {
		base := folder
		pattern, _ := watcher.Glob.(string)
		if relative, ok := watcher.Glob.(object); ok {
			base = basePath(relative["baseUri"])
			pattern, _ = relative["pattern"].(string)
		}
		if base != "" && pattern != "" {
			watches = append(watches, newWatch(base, pattern))
		}
	}
	return watches
}

// basePath takes a URI or a workspace folder. It returns "" unless that is on disk.
func basePath(base any) string {
	if folder, ok := base.(object); ok {
		base = folder["uri"]
	}
	text, _ := base.(string)
	parsed, err := uri.Parse(text)
	if err != nil || !strings.HasPrefix(text, "file:") {
		return ""
	}
	return parsed.FsPath()
}

// newWatch moves the fixed start of a pattern into the base. Brackets there are
// taken as they are, since the TypeScript servers do not escape "[id].ts".
func newWatch(base, pattern string) Watch {
	fixed, glob := pattern, ""
	if wildcard := strings.IndexAny(pattern, "*?{"); wildcard >= 0 {
		split := strings.LastIndexByte(pattern[:wildcard], '/') + 1
		fixed, glob = pattern[:split], pattern[split:]
	}
	fixed = filepath.FromSlash(fixed)
	if filepath.IsAbs(fixed) {
		return Watch{filepath.Clean(fixed), glob}
	}
	return Watch{filepath.Join(base, fixed), glob}
}
