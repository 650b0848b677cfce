// Package bridge answers questions about code: references, definitions, call
// trees, renames and more, from real language servers.
//
// Every answer reflects the disk at the moment of the call, and is either
// complete or says what it lacks. Make a [Bridge] with [New], call [Bridge.Ask],
// and render the result with package format.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/lang/registry"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// The defaults of a [Request].
const (
	// DefaultTimeout is within every known MCP host's limit for a call.
	DefaultTimeout   = 45 * time.Second
	DefaultJudgeTime = 2 * time.Second
)

// ErrMiss matches an error that says what to ask instead, such as a path that
// does not exist. A symbol that is not found is no error, but an empty answer.
var ErrMiss = attempt.ErrMiss

// MissingParsers names the languages that this build cannot parse, because it was
// made without cgo. Their declarations then come from their servers' outlines.
func MissingParsers() []string { return registry.Unparsed() }

// Service is the bridge's API, in this process or through the daemon.
type Service interface {
	// Ask answers one question. The answer is the caller's own to change.
	Ask(ctx context.Context, r Request) (*format.Answer, error)
	// Warm returns when the workspace is loaded. Of the request it uses only
	// Path, Roots, Timeout and Progress.
	Warm(ctx context.Context, r Request) (*format.WorkspaceStatus, error)
	// Prewarm starts to load the workspace, and returns at once.
	Prewarm(ctx context.Context, r Request) error
	Close() error
}

// Request is one question. Fields that its Op does not use are ignored.
type Request struct {
	Op format.Op `json:"op"`
	// Symbol is a name, a qualified name, or a place such as "src/a.py:42:7".
	Symbol string `json:"symbol,omitempty"`
	// Path narrows which symbol is meant, or is the file or folder asked about.
	Path string `json:"path,omitempty"`
	// Context is the number of lines to return around each hit.
	Context int `json:"context,omitempty"`
	// Direction is "down" or "up" for implementations, "callers" or "callees"
	// for calls. The first is the default.
	Direction string `json:"direction,omitempty"`
	Depth     int    `json:"depth,omitempty"`

	// Only keeps some references: "writes", "calls", "imports", "source" or "tests".
	// It may be a list with commas.
	Only string `json:"only,omitempty"`
	// In keeps the references in a folder, or in the files that match a glob.
	In string `json:"in,omitempty"`
	// Unused makes an outline list only the symbols that nothing uses.
	Unused bool `json:"unused,omitempty"`
	// Base is the git revision that changes are measured from. The default is HEAD.
	Base string `json:"base,omitempty"`

	// Source is the file, the folder or the top-level symbols to move, and Destination a path.
	Source      string `json:"source,omitempty"`
	Destination string `json:"destination,omitempty"`

	Pattern    string `json:"pattern,omitempty"`
	Literal    bool   `json:"literal,omitempty"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`

	NewName string `json:"new_name,omitempty"`
	// Mentions is "auto", the default, "all" or "none".
	Mentions string `json:"mentions,omitempty"`
	// Action is "replace", "insert_before", "insert_after" or "delete".
	Action string `json:"action,omitempty"`
	Text   string `json:"text,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Also names places of a rename's review list to change too, as "path:line" or
	// "path:line:column". The word "review" stands for all that spell the name.
	// An item may be a list with commas. There may be [MaxAlso] places in all.
	Also []string `json:"also,omitempty"`
	// Force makes an edit despite its review list or an incomplete search.
	Force bool `json:"force,omitempty"`

	// SinceHead makes diagnostics list what has changed since git's HEAD, as with no
	// Path. A Path then only chooses the worktree.
	SinceHead bool `json:"since_head,omitempty"`
	// Edited are the files of a [format.Recheck].
	Edited []EditedFile `json:"edited,omitempty"`

	// Method and Params are those of a raw LSP request.
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`

	// JudgeTime caps telling possible hits from other symbols'. Negative lifts the cap.
	JudgeTime time.Duration `json:"judge_time,omitempty"`
	// Timeout is how long to wait for servers before answering with what there is.
	Timeout time.Duration `json:"timeout,omitempty"`
	// Roots are granted for this request, after those of the Options.
	Roots []string `json:"roots,omitempty"`
	// CallerMayHaveMoved says that the caller may no longer work in the Dir of the
	// Options, as with an MCP host. In a repository with several worktrees, an edit
	// must then name its own with a path, or it fails with [ErrMiss].
	CallerMayHaveMoved bool `json:"caller_may_have_moved,omitempty"`
	// EveryLanguage makes warming start the servers of languages with few files too.
	EveryLanguage bool `json:"every_language,omitempty"`
	// Progress, if set, is told about once a second what is being waited for.
	Progress func(message string) `json:"-"`
}

// Writes reports whether the request may change files.
func (r Request) Writes() bool {
	return (r.plansEdit() || r.Op == format.Undo) && !r.DryRun
}

// Options say where and how a bridge works. The zero value serves the
// repository around the current folder.
type Options struct {
	// Dir is the caller's folder.
	Dir string `json:"dir"`
	// Roots are the folders that may be read. The first is the default
	// workspace; if Roots is nil, that is the repository around Dir.
	Roots []string `json:"roots"`
	// Env is the environment of the servers; nil means this process's.
	Env []string `json:"env"`
	// CacheDir holds installed servers, and the journals and history of edits.
	CacheDir string `json:"cache_dir"`
	// NoInstall reports a missing server in place of installing it.
	NoInstall bool `json:"no_install"`
	// NoWatch checks every file before each question, in place of using the
	// kernel's change events.
	NoWatch bool `json:"no_watch"`
	// Servers maps a language to a server's name, and overrides any configuration.
	Servers map[string]string `json:"servers"`
	Config  Config            `json:"config"`
}

// Bridge answers questions for one caller. It is safe for concurrent use.
type Bridge struct {
	pool *Pool
	owns bool
	opts Options
	// toolchain tells apart callers whose servers would behave differently.
	toolchain string
}

var _ Service = (*Bridge)(nil)

// New returns a bridge with servers of its own, which start when first needed.
func New(opts Options) (*Bridge, error) {
	b, err := NewPool(opts.Config.Limits).Bridge(opts)
	if err == nil {
		b.owns = true
	}
	return b, err
}

// Close ends the servers of a bridge made by [New].
func (b *Bridge) Close() error {
	if b.owns {
		b.pool.Close()
	}
	return nil
}

// Ask implements [Service].
func (b *Bridge) Ask(ctx context.Context, r Request) (*format.Answer, error) {
	if err := r.normalize(); err != nil {
		return nil, err
	}
	if r.Op == format.Recheck {
		return b.recheck(ctx, r)
	}
	routed, err := b.route(r)
	if err != nil {
		return nil, err
	}
	r.Also, err = b.relativePlaces(routed.root, r.Also)
	if err != nil {
		return nil, err
	}
	s, release, err := b.pool.enter(b, routed.root)
	if err != nil {
		return nil, err
	}
	defer release()
	if routed.beyond != "" && !s.Workspace.IsKnownDependency(routed.beyond) {
		return nil, refusal(routed.beyond)
	}
	defer s.report(r.Progress)()
	answer, err := s.ask(ctx, r, routed)
	var notes []string
	// The notes wait for the next question if nobody would see them now.
	if ctx.Err() == nil && r.Op != format.RawRequest {
		notes = s.Workspace.TakeNotes()
	}
	if err != nil {
		return nil, failure(err, notes)
	}
	answer.Notes = slices.Insert(answer.Notes, 0, notes...)
	answer.Elsewhere = routed.elsewhere
	answer.HasWorktrees = hasOtherWorktrees(routed.root)
	return answer, nil
}

// failure makes an error tell what has happened to the files.
func failure(err error, notes []string) error {
	if half, ok := errors.AsType[*workspace.HalfWrittenError](err); ok {
		err = half // Any other failed write is wrapped in "nothing was changed".
	}
	for _, note := range notes {
		err = fmt.Errorf("%w; note: %s", err, note)
	}
	return err
}

// Warm implements [Service].
func (b *Bridge) Warm(ctx context.Context, r Request) (*format.WorkspaceStatus, error) {
	s, release, err := b.enterFor(r)
	if err != nil {
		return nil, err
	}
	defer release()
	defer s.report(r.Progress)()
	return s.warm(ctx, r)
}

// Prewarm implements [Service].
func (b *Bridge) Prewarm(_ context.Context, r Request) error {
	s, release, err := b.enterFor(r)
	if err == nil {
		s.eager.Store(true)
		release()
	}
	return err
}

func (b *Bridge) enterFor(r Request) (*session, func(), error) {
	if err := r.checkSizes(); err != nil {
		return nil, nil, err
	}
	routed, err := b.route(Request{Path: r.Path, Roots: r.Roots})
	if err != nil {
		return nil, nil, err
	}
	if routed.beyond != "" {
		return nil, nil, refusal(routed.beyond)
	}
	return b.pool.enter(b, routed.root)
}
