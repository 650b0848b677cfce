package bridge

import (
	"context"
	"time"

	"github.com/lspbridge/lspbridge/format"
)

// This file gives each question a method, and parameters with only the fields
// that apply to it. Each method is [Bridge.Ask] of its parameters' Request, so
// a caller who holds only a [Service] can use the same parameters:
//
//	service.Ask(ctx, bridge.ReferencesParams{Symbol: "Close"}.Request())

// CommonParams are the settings that every question takes. All are optional.
type CommonParams struct {
	// Timeout is how long to wait for servers before answering with what there
	// is. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Roots are folders granted for this question, after those of the [Options].
	Roots []string
	// Progress is told about once a second what is being waited for.
	Progress func(message string)
}

func (c CommonParams) addTo(r Request) Request {
	r.Timeout = c.Timeout
	r.Roots = c.Roots
	r.Progress = c.Progress
	return r
}

// ReferencesParams are the parameters of [Bridge.References].
type ReferencesParams struct {
	// Symbol is a name, a qualified name, or a place such as "src/a.py:42:7".
	Symbol string
	// Path is a file or folder that says which symbol is meant. It does not
	// narrow where references are sought.
	Path string
	// Context is the number of lines to return around each hit.
	Context int
	// JudgeTime caps the time spent telling possible hits from uses of other
	// symbols. Zero means [DefaultJudgeTime], and a negative value lifts the cap.
	JudgeTime time.Duration
	// Only keeps some of the hits: "writes", "calls", "imports", "source" or "tests".
	// It may be a list with commas.
	Only string
	// In keeps the hits in a folder, or in the files that match a glob.
	In string
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p ReferencesParams) Request() Request {
	return p.addTo(Request{
		Op:        format.References,
		Only:      p.Only,
		In:        p.In,
		Symbol:    p.Symbol,
		Path:      p.Path,
		Context:   p.Context,
		JudgeTime: p.JudgeTime,
	})
}

// References lists every occurrence of a symbol's name, each with a verdict.
func (b *Bridge) References(ctx context.Context, p ReferencesParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// DefinitionParams are the parameters of [Bridge.Definition].
type DefinitionParams struct {
	// Symbol is as in [ReferencesParams]. It may also be a list, such as
	// "Store, load", or a wildcard, such as "*Spec".
	Symbol string
	// Path is a file or folder that says which symbol is meant.
	Path string
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p DefinitionParams) Request() Request {
	return p.addTo(Request{Op: format.Definition, Symbol: p.Symbol, Path: p.Path})
}

// Definition returns the whole declaration of a symbol, with its doc comment.
func (b *Bridge) Definition(ctx context.Context, p DefinitionParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// HierarchyDirection says which way [Bridge.Implementations] follows inheritance.
type HierarchyDirection string

const (
	// DirectionDown lists implementers, subclasses and overrides. It is the default.
	DirectionDown HierarchyDirection = "down"
	// DirectionUp lists interfaces, bases and overridden members.
	DirectionUp HierarchyDirection = "up"
)

// ImplementationsParams are the parameters of [Bridge.Implementations].
type ImplementationsParams struct {
	// Symbol, Path and Context are as in [ReferencesParams].
	Symbol    string
	Path      string
	Context   int
	Direction HierarchyDirection
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p ImplementationsParams) Request() Request {
	return p.addTo(Request{
		Op:        format.Implementations,
		Symbol:    p.Symbol,
		Path:      p.Path,
		Context:   p.Context,
		Direction: string(p.Direction),
	})
}

// Implementations lists what is below, or above, a type or method in its hierarchy.
func (b *Bridge) Implementations(ctx context.Context, p ImplementationsParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// CallDirection says which way [Bridge.Calls] follows calls.
type CallDirection string

const (
	// DirectionCallers lists what calls the symbol. It is the default.
	DirectionCallers CallDirection = "callers"
	// DirectionCallees lists what the symbol calls.
	DirectionCallees CallDirection = "callees"
)

// CallsParams are the parameters of [Bridge.Calls].
type CallsParams struct {
	// Symbol, Path, Context and JudgeTime are as in [ReferencesParams].
	Symbol    string
	Path      string
	Context   int
	JudgeTime time.Duration
	Direction CallDirection
	// Depth is how many levels to follow, at most 5. Zero means 1.
	Depth int
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p CallsParams) Request() Request {
	return p.addTo(Request{
		Op:        format.Calls,
		Symbol:    p.Symbol,
		Path:      p.Path,
		Context:   p.Context,
		JudgeTime: p.JudgeTime,
		Direction: string(p.Direction),
		Depth:     p.Depth,
	})
}

// Calls returns a tree of a function's callers or callees.
func (b *Bridge) Calls(ctx context.Context, p CallsParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// SearchParams are the parameters of [Bridge.Search].
type SearchParams struct {
	// Pattern is in RE2 syntax, and matches within a line.
	Pattern string
	// Path is the file or folder to search; "" means the whole workspace.
	Path string
	// Literal takes the pattern as plain text.
	Literal    bool
	IgnoreCase bool
	// Context is the number of lines to return around each hit.
	Context int
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p SearchParams) Request() Request {
	return p.addTo(Request{
		Op:         format.Search,
		Pattern:    p.Pattern,
		Path:       p.Path,
		Literal:    p.Literal,
		IgnoreCase: p.IgnoreCase,
		Context:    p.Context,
	})
}

// Search finds a pattern in all text files. It never waits for a server, so
// hits name their enclosing symbol only once one is warm.
func (b *Bridge) Search(ctx context.Context, p SearchParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// OutlineParams are the parameters of [Bridge.Outline].
type OutlineParams struct {
	// Path is a file, a folder or the name of a type; "" means the root.
	Path string
	// Unused lists only the symbols under Path that nothing uses.
	Unused bool
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p OutlineParams) Request() Request {
	return p.addTo(Request{Op: format.Outline, Path: p.Path, Unused: p.Unused})
}

// Outline lists the symbols of a file, the files and top-level symbols of a folder, or
// the members of a type.
func (b *Bridge) Outline(ctx context.Context, p OutlineParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// ReadParams are the parameters of [Bridge.Read].
type ReadParams struct {
	// Path is a file, perhaps with a range of lines, as in "src/a.py:10-40".
	Path string
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p ReadParams) Request() Request {
	return p.addTo(Request{Op: format.Read, Path: p.Path})
}

// Read returns the numbered lines of a file.
func (b *Bridge) Read(ctx context.Context, p ReadParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// DiagnosticsParams are the parameters of [Bridge.Diagnostics].
type DiagnosticsParams struct {
	// Path is a file or folder; "" means the files changed since git's HEAD, and their dependents.
	Path string
	// Context is the number of lines to return around each hit.
	Context int
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p DiagnosticsParams) Request() Request {
	return p.addTo(Request{Op: format.Diagnostics, Path: p.Path, Context: p.Context})
}

// Diagnostics lists the errors and warnings that the servers report.
func (b *Bridge) Diagnostics(ctx context.Context, p DiagnosticsParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}

// ChangesParams are the parameters of [Bridge.Changes].
type ChangesParams struct {
	// Base is a git revision; "" means HEAD.
	Base string
	// Path chooses another workspace than the default.
	Path string
	CommonParams
}

// Request returns the same question for [Service.Ask].
func (p ChangesParams) Request() Request {
	return p.addTo(Request{Op: format.ReviewChanges, Base: p.Base, Path: p.Path})
}

// Changes reviews how the workspace differs from a revision: which symbols changed, what
// that may have broken, and which tests reach them.
func (b *Bridge) Changes(ctx context.Context, p ChangesParams) (*format.Answer, error) {
	return b.Ask(ctx, p.Request())
}
