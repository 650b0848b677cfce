package lspclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/lspclient/profile"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// Diagnostic is a problem in a file.
type Diagnostic struct {
	Offset int
	// Severity is "error", "warning", "information" or "hint".
	Severity string
	Message  string
	// Code is the server's name or number for the kind of problem, or "".
	Code string
}

// Diagnostics opens doc and returns the problems in exactly that version. An
// empty result means that the server checked it and found none.
func (c *Client) Diagnostics(ctx context.Context, doc Document) ([]Diagnostic, error) {
	style := c.launch.Profile.Diagnostics
	if style == profile.PullIfOffered && c.offers["diagnosticProvider"] == nil {
		return c.awaitDiagnostics(ctx, doc)
	}
	if err := c.Open(doc); err != nil {
		return nil, err
	}
	if style == profile.TSServerCommand {
		return c.tsserverDiagnostics(ctx, doc)
	}
	if style == profile.JavaCommand {
		return c.javaDiagnostics(ctx, doc)
	}
	var report *struct {
		Items []protocol.Diagnostic `json:"items"`
	}
	err := c.request(ctx, protocol.MethodTextDocumentDiagnostic, object{"textDocument": c.identifier(doc.Path)}, &report)
	if err != nil {
		return nil, err
	}
	if report == nil {
		return nil, fmt.Errorf("%s did not check %s", c.launch.Profile.Name, doc.Path)
	}
	return c.toDiagnostics(doc, report.Items), nil
}

func (c *Client) toDiagnostics(doc Document, items []protocol.Diagnostic) []Diagnostic {
	severities := [...]string{"error", "error", "warning", "information", "hint"}
	found := make([]Diagnostic, len(items))
	for i, item := range items {
		found[i] = Diagnostic{
			Offset:   doc.Content.PositionOffset(toRange(item.Range).Start, c.dialect),
			Severity: severities[min(int(item.Severity), len(severities)-1)],
		}
		if item.Code != nil {
			found[i].Code = fmt.Sprint(item.Code)
		}
		switch message := item.Message.(type) {
		case protocol.String:
			found[i].Message = string(message)
		case *protocol.MarkupContent:
			found[i].Message = message.Value
		}
	}
	return found
}

// tsserverDiagnostics goes past typescript-language-server, whose pushes carry
// no version and so cannot be matched to content.
func (c *Client) tsserverDiagnostics(ctx context.Context, doc Document) ([]Diagnostic, error) {
	var found []Diagnostic
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		var reply struct {
			Success bool `json:"success"`
			Body    []struct {
				Start struct {
					Line   int `json:"line"`
					Offset int `json:"offset"`
				} `json:"start"`
				Text     string `json:"text"`
				Category string `json:"category"`
				Code     int    `json:"code"`
			} `json:"body"`
		}
		params := object{"command": "typescript.tsserverRequest", "arguments": []any{command, object{"file": uri.File(doc.Path)}}}
		if err := c.request(ctx, protocol.MethodWorkspaceExecuteCommand, params, &reply); err != nil {
			return nil, err
		}
		if !reply.Success {
			return nil, fmt.Errorf("tsserver did not check %s", doc.Path)
		}
		for _, d := range reply.Body {
			if d.Category != "error" && d.Category != "warning" {
				d.Category = "hint"
			}
			at := text.Position{Line: d.Start.Line - 1, Character: d.Start.Offset - 1}
			found = append(found, Diagnostic{doc.Content.PositionOffset(at, c.dialect), d.Category, d.Text, fmt.Sprint(d.Code)})
		}
	}
	return found, nil
}

// pushedDiagnostics hands published diagnostics to the one request that awaits them.
type pushedDiagnostics struct {
	turn chan struct{} // a lock that can be waited for with a deadline

	mu      sync.Mutex
	path    string
	version int32
	waiter  chan []protocol.Diagnostic
	// latest is the last push about path, with or without a version.
	latest *protocol.PublishDiagnosticsParams
}

// take waits until no other request awaits a push.
func (p *pushedDiagnostics) take(ctx context.Context) (release func(), err error) {
	select {
	case p.turn <- struct{}{}:
		return func() { <-p.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// follow starts on the pushes about a path, and returns the last one before.
func (p *pushedDiagnostics) follow(path string) *protocol.PublishDiagnosticsParams {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := p.latest
	p.path, p.latest = path, nil
	return last
}

func (p *pushedDiagnostics) deliver(params *protocol.PublishDiagnosticsParams) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !nativePaths.names(params.URI, p.path) {
		return
	}
	p.latest = params
	if version, ok := params.Version.Get(); ok && p.waiter != nil && version >= p.version {
		p.waiter <- params.Diagnostics
		p.waiter = nil
	}
}

// javaDiagnostics has jdtls check an open file. Its pushes carry no version, but that of
// this command comes before the reply.
func (c *Client) javaDiagnostics(ctx context.Context, doc Document) ([]Diagnostic, error) {
	release, err := c.pushed.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	c.pushed.follow(c.launch.ServerPath(doc.Path))
	params := object{"command": "java.project.refreshDiagnostics", "arguments": []any{c.uriOf(doc.Path), "thisFile", false}}
	if err := c.request(ctx, protocol.MethodWorkspaceExecuteCommand, params, nil); err != nil {
		return nil, err
	}
	pushed := c.pushed.follow("")
	if pushed == nil {
		return nil, fmt.Errorf("%s did not check the file", c.launch.Profile.Name)
	}
	const inNoProject = "16"
	found := c.toDiagnostics(doc, pushed.Diagnostics)
	if slices.ContainsFunc(found, func(d Diagnostic) bool { return d.Code == inNoProject }) {
		return nil, errors.New("the build leaves the file out, so it cannot be checked")
	}
	return found, nil
}

// awaitDiagnostics reopens doc and waits for a push that names the new version.
func (c *Client) awaitDiagnostics(ctx context.Context, doc Document) ([]Diagnostic, error) {
	p := &c.pushed
	release, err := p.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	waiter := make(chan []protocol.Diagnostic, 1)
	c.documents.mu.Lock()
	known := c.documents.open[doc.Path]
	_ = c.closeLocked(doc.Path) // opening reports a server that is down
	p.mu.Lock()
	p.path, p.version, p.waiter = doc.Path, c.documents.clock+1, waiter
	p.mu.Unlock()
	err = c.openLocked(doc)
	c.documents.open[doc.Path].pinned = known != nil && known.pinned
	c.documents.mu.Unlock()
	if err != nil {
		return nil, err
	}
	// Unlike a wait for a push, a request lets the watchdog tell a hung server from a slow one.
	if c.launch.Profile.ReparsesOnlyOpened {
		if err := c.requestParse(ctx, doc.Path); err != nil {
			return nil, err
		}
	}
	bound, cancel := context.WithTimeout(ctx, 2*c.watchdog.stall)
	defer cancel()
	select {
	case items := <-waiter:
		return c.toDiagnostics(doc, items), nil
	case <-c.life.Done():
		return nil, c.Err()
	case <-bound.Done():
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("%s published no versioned diagnostics in time", c.launch.Profile.Name)
	}
}
