// Package arm adapts each tool under test to one interface: it knows how to
// install the tool, which calls answer a question, and how to read their output.
package arm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

// The names of the arms.
const (
	Ripgrep   = "ripgrep"
	Raw       = "raw"
	Locations = "lspbridge-locations"
	Inline    = "lspbridge"
	Context   = "lspbridge-context"
	NoWatch   = "lspbridge-no-watch"
	Serena    = "serena"
	CCLSP     = "cclsp"
	Codegraph = "codegraph"
	GoplsMCP  = "gopls-mcp"
)

// Names lists every arm, in the order of the tables.
func Names() []string {
	return []string{Ripgrep, Raw, Locations, Inline, Context, NoWatch, Serena, CCLSP, Codegraph, GoplsMCP}
}

// IsPeer reports whether an arm is another project's tool for agents.
func IsPeer(name string) bool {
	return name == Codegraph || IsLSPPeer(name)
}

// IsLSPPeer reports whether an arm is a peer that asks a language server.
func IsLSPPeer(name string) bool {
	return name == Serena || name == CCLSP || name == GoplsMCP
}

// Check returns an error if a name is not an arm's.
func Check(name string) error {
	if !slices.Contains(Names(), name) {
		return fmt.Errorf("no arm is named %q; choose from %s", name, strings.Join(Names(), ", "))
	}
	return nil
}

// ErrInapplicable says that a tool is not meant for the corpus's language.
var ErrInapplicable = errors.New("does not support this language")

// An Arm is an installed tool, bound to one workspace.
type Arm struct {
	Version string
	// Connect launches a new client.
	Connect func(context.Context) (Session, error)

	// The rest are nil where the tool has no such step.

	// Index is the tool's own command to run before the first client.
	Index func(context.Context) error
	// Warm is its command to finish loading a workspace that is being served.
	Warm func(context.Context) error
	// Stop ends what the tool leaves running between clients.
	Stop func(context.Context) error
}

// New installs a tool if need be, and prepares it to run in w.
func New(ctx context.Context, name string, w Workspace) (Arm, error) {
	switch name {
	case Ripgrep:
		return newRipgrep(ctx, w)
	case Raw:
		return newRaw(ctx, w)
	case Locations:
		return newBridge(ctx, w, false, "--output", "locations")
	case Inline:
		return newBridge(ctx, w, true)
	case Context:
		return newBridge(ctx, w, true, "--context", "2")
	case NoWatch:
		return newBridge(ctx, w, true, "--no-watch")
	case Serena:
		return newSerena(ctx, w)
	case CCLSP:
		return newCCLSP(ctx, w)
	case Codegraph:
		return newCodegraph(ctx, w)
	case GoplsMCP:
		return newGoplsMCP(ctx, w)
	}
	return Arm{}, Check(name)
}

// A Session is one client of a tool.
type Session interface {
	// Ask makes the calls that answer q. After an error, the answer holds the calls made.
	Ask(ctx context.Context, q oracle.Question) (Answer, error)
	Memory(ctx context.Context) Memory
	Close(ctx context.Context)
}

// An EditListener is a session that must be told of edits, as a language
// server must. Tools for agents are left to notice for themselves.
type EditListener interface {
	Edited(ctx context.Context, file string) error
}

// A Searcher is a session that can search text without asking a language server.
type Searcher interface {
	Search(ctx context.Context, pattern string) (Answer, error)
}

// An Outliner is a session that can list the declarations of a file.
type Outliner interface {
	Outline(ctx context.Context, file string) (string, error)
}

// Memory is resident memory, in bytes.
type Memory struct {
	Total uint64 `json:"total"`
	// Own leaves out the language servers. It is known only for lspbridge.
	Own uint64 `json:"own,omitempty"`
	// Daemon is the part of Own that is not the client's.
	Daemon uint64 `json:"daemon,omitempty"`
}

// An Answer is what a tool said, and the places that it claims.
type Answer struct {
	Calls []Exchange
	Hits  []Hit
	// Source says that the output shows the source of the hits.
	Source bool
	// FilesOnly says that the tool does not give the lines that were asked for,
	// so only the hits' files can be scored.
	FilesOnly bool
	// Partial says that the tool called its answer incomplete, or left occurrences unchecked.
	Partial bool
}

// An Exchange is the text that a model would write and read for one call.
type Exchange struct {
	Request  string `json:"request"`
	Response string `json:"response"`
}

// A Hit is a line, or the lines up to End when a tool gives a declaration's range.
type Hit struct {
	oracle.Place
	End int
}

// Covers reports whether p is among the hit's lines.
func (h Hit) Covers(p oracle.Place) bool {
	return h.Path == p.Path && h.Line <= p.Line && p.Line <= max(h.Line, h.End)
}
