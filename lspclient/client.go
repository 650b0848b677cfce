// Package lspclient drives one language server process without an editor.
//
// [Start] launches a server from a [profile.Launch]; a [Supervisor] also
// restarts it. Tell the client about changes on disk with [Client.FilesChanged],
// and the next answer reflects them. Requests take byte offsets; results carry
// the server's positions, which [Client.Dialect] converts.
package lspclient

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/lspbridge/lspbridge/lspclient/internal/proc"
	"github.com/lspbridge/lspbridge/lspclient/profile"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

// ErrDown is wrapped by every error of a server that crashed, hung or was closed.
var ErrDown = errors.New("server is down")

// ErrUnsupported is wrapped when a server does not offer a request.
var ErrUnsupported = errors.New("not supported")

// Options are the limits of a client. The zero value gives the defaults.
type Options struct {
	// Stall is how long a server may be silent and idle, with a request pending,
	// before it counts as hung and is killed. The default is 15 seconds. A server
	// that is using the processor gets twenty times as long.
	Stall time.Duration
}

// Client is one running server. It is safe for concurrent use.
type Client struct {
	launch  *profile.Launch
	pid     int
	conn    jsonrpc2.Conn
	dialect text.Dialect
	version string
	offers  object

	life     context.Context // ends, with the cause, when the server is down
	fail     context.CancelCauseFunc
	closing  atomic.Bool
	exited   chan struct{}
	owned    sync.WaitGroup
	watchdog watchdog
	ready    gate
	// turn is full while a request is under way, if the server takes one at a time.
	turn chan struct{}

	documents documents
	pushed    pushedDiagnostics
	watches   watchRegistry
	status    status
	classes   savedClasses
}

// Start launches a server and completes the handshake. The server outlives
// ctx; end it with [Client.Close].
func Start(ctx context.Context, launch *profile.Launch, opts Options) (*Client, error) {
	c := &Client{launch: launch, dialect: launch.Profile.Dialect, exited: make(chan struct{})}
	c.life, c.fail = context.WithCancelCause(context.Background())
	c.pushed.turn, c.turn = make(chan struct{}, 1), make(chan struct{}, 1)
	c.ready.set(launch.Profile.ReadyLog == nil && !launch.Profile.ReportsStatus)
	if err := c.spawn(opts); err != nil {
		c.fail(err)
		c.removeScratch()
		return nil, fmt.Errorf("starting %s: %w", launch.Profile.Name, err)
	}
	if err := c.initialize(ctx); err != nil {
		c.kill("failed to start")
		c.owned.Wait()
		return nil, err
	}
	return c, nil
}

func (c *Client) spawn(opts Options) error {
	if len(c.launch.Command) == 0 {
		return errors.New("it has no command")
	}
	cmd := exec.CommandContext(c.life, c.launch.Command[0], c.launch.Command[1:]...)
	cmd.Dir, cmd.Env = c.launch.Folder, c.launch.Env
	stderr := &tail{}
	cmd.Stderr = stderr
	cmd.WaitDelay = 100 * time.Millisecond // a grandchild may hold stderr open
	proc.Group(cmd)
	cmd.Cancel = func() error { proc.KillGroup(cmd.Process.Pid); return nil }
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := proc.Start(cmd); err != nil {
		return err
	}
	c.pid = cmd.Process.Pid
	c.watchdog.init(opts.Stall, c.pid, c.kill)

	pipes := newTransport(stdout, stderr)
	c.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipes), jsonrpc2.WithCodec(codec{}))
	c.conn.Go(c.life, c.handle)
	c.owned.Go(func() { pipes.drain(stdin, c.exited) })
	c.owned.Go(func() {
		_ = proc.Wait(cmd)
		c.kill(fmt.Sprintf("exited (%v) %s", cmd.ProcessState, stderr))
		close(c.exited)
		c.removeScratch()
	})
	c.owned.Go(func() {
		<-c.conn.Done()
		// The exit status explains more than a broken pipe, if one is coming.
		select {
		case <-c.exited:
		case <-time.After(2 * cmd.WaitDelay):
			c.kill(fmt.Sprintf("broke the connection (%v)", c.conn.Err()))
		}
	})
	return nil
}

// removeScratch may fail, and a later launch then removes the folder.
func (c *Client) removeScratch() {
	if c.launch.Scratch != "" {
		_ = os.RemoveAll(c.launch.Scratch)
	}
}

// kill ends the process. The first reason given is the one reported.
func (c *Client) kill(reason string) {
	if c.closing.Load() {
		reason = "was stopped"
	}
	c.fail(fmt.Errorf("%w: %s %s", ErrDown, c.launch.Profile.Name, strings.TrimSpace(reason)))
}

// Close asks the server to exit, and kills it and its children if it does not.
func (c *Client) Close() {
	c.closing.Store(true)
	ctx, cancel := context.WithTimeout(c.life, 500*time.Millisecond)
	defer cancel()
	if c.call(ctx, protocol.MethodShutdown, nil, nil) == nil && c.notify(protocol.MethodExit, nil) == nil {
		<-ctx.Done()
	}
	c.kill("was stopped")
	c.owned.Wait()
}

// Err returns why the server is down, or nil while it is up.
func (c *Client) Err() error { return context.Cause(c.life) }

// Launch returns what the server was started from.
func (c *Client) Launch() *profile.Launch { return c.launch }

// Dialect returns how the server counts positions.
func (c *Client) Dialect() text.Dialect { return c.dialect }

// PID returns the server's process id.
func (c *Client) PID() int { return c.pid }

// Version returns the server's version, or "" if it is not known.
func (c *Client) Version() string { return c.version }

// Memory returns the resident bytes of the server and its children; 0 on Windows.
func (c *Client) Memory() int64 {
	usage, _ := proc.Measure(c.pid)
	return usage.Memory
}

// Ready waits until the server's answers are no longer partial. Requests wait
// for that themselves.
func (c *Client) Ready(ctx context.Context) error {
	defer c.watchdog.watch()()
	select {
	case <-c.ready.opened():
		return c.Err()
	case <-c.life.Done():
		return c.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// request waits for readiness, then calls. It repeats a request that the server
// dropped for reasons of its own, as pyright does when another arrives.
func (c *Client) request(ctx context.Context, method string, params, result any) error {
	const attempts = 8
	const requestCancelled, contentModified, serverCancelled = -32800, -32801, -32802
	for attempt := 1; ; attempt++ {
		if err := c.Ready(ctx); err != nil {
			return err
		}
		err := c.callInTurn(ctx, method, params, result)
		refusal, ok := errors.AsType[*jsonrpc2.Error](err)
		if !ok {
			return err
		}
		if refusal.Code == jsonrpc2.MethodNotFound {
			return fmt.Errorf("%s: %s is %w", c.launch.Profile.Name, method, ErrUnsupported)
		}
		// Once pyright 1.1.414 has failed a search for references like this, it fails every later one.
		if strings.Contains(refusal.Message, "_token.cancel is not a function") {
			c.kill("can no longer search for references")
			return c.Err()
		}
		dropped := refusal.Code == requestCancelled || refusal.Code == contentModified || refusal.Code == serverCancelled
		if !dropped || attempt == attempts {
			return fmt.Errorf("%s: %w", c.launch.Profile.Name, err)
		}
	}
}

func (c *Client) callInTurn(ctx context.Context, method string, params, result any) error {
	if c.launch.Profile.OneRequestAtATime {
		select {
		case c.turn <- struct{}{}:
			defer func() { <-c.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return c.call(ctx, method, params, result)
}

func (c *Client) call(ctx context.Context, method string, params, result any) error {
	defer c.watchdog.watch()()
	bound, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	err := c.send(bound, method, params, result)
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	}
	if _, answered := errors.AsType[*jsonrpc2.Error](err); answered || err == nil {
		c.watchdog.heard()
	} else {
		select { // Either the reply did not decode or the connection is closing.
		case <-c.life.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
	// An answer from a server that has since died is not to be trusted.
	if down := c.Err(); down != nil {
		return down
	}
	return err
}

// send waits for a request's reply. If ctx ends first, it asks the server to
// cancel the request, unless that would harm the server.
func (c *Client) send(ctx context.Context, method string, params, result any) error {
	if method == protocol.MethodTextDocumentReferences && c.launch.Profile.CannotCancelSearch {
		_, err := c.conn.Call(ctx, method, params, result)
		return err
	}
	return protocol.Call(ctx, c.conn, method, params, result)
}

func (c *Client) notify(method string, params any) error {
	if err := c.conn.Notify(c.life, method, params); err != nil {
		c.kill("cannot be written to: " + err.Error())
	}
	return c.Err()
}

// gate is a condition that can be awaited and can turn false again.
type gate struct {
	mu   sync.Mutex
	open bool
	ch   chan struct{}
}

func (g *gate) set(open bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ch == nil || g.open && !open {
		g.ch, g.open = make(chan struct{}), false
	}
	if open && !g.open {
		close(g.ch)
		g.open = true
	}
}

func (g *gate) opened() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.ch
}
