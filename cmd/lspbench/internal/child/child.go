// Package child runs a program that speaks JSON-RPC on its standard streams.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// A Command says how to start a program.
type Command struct {
	Argv []string
	Dir  string
	Env  []string // added to this process's environment
}

// A Process is a running program. Its owner must call [Process.Close].
type Process struct {
	cmd     *exec.Cmd
	conn    jsonrpc2.Conn
	streams pipes
	stderr  tail
	exited  chan struct{}
}

// Start starts a program. The handler answers its requests, and must not block.
func Start(ctx context.Context, c Command, framer jsonrpc2.Framer, handler jsonrpc2.Handler) (*Process, error) {
	// The process outlives the call that starts it, and ends only in Close.
	ctx = context.WithoutCancel(ctx)
	p := &Process{cmd: exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...), exited: make(chan struct{})}
	p.cmd.Dir = c.Dir
	p.cmd.Env = append(p.cmd.Environ(), c.Env...)
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = 100 * time.Millisecond // descendants may hold the pipes open
	var err error
	if p.streams.WriteCloser, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	// Unlike StdoutPipe, this lets the last message be read after the program exits.
	reader, writer := io.Pipe()
	p.streams.PipeReader, p.cmd.Stdout = reader, writer
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait()
		_ = writer.Close()
		close(p.exited)
	}()
	p.conn = jsonrpc2.NewConn(framer(p.streams))
	p.conn.Go(ctx, handler)
	return p, nil
}

// PID returns the program's process ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Call sends a request and decodes its result.
func (p *Process) Call(ctx context.Context, method string, params, result any) error {
	_, err := p.conn.Call(ctx, method, params, result)
	var refusal *jsonrpc2.Error
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil || errors.As(err, &refusal):
		return fmt.Errorf("%s: %w", method, err)
	}
	return fmt.Errorf("%s: %w; standard error ended with: %s", method, err, p.stderr.String())
}

// Notify sends a notification.
func (p *Process) Notify(ctx context.Context, method string, params any) error {
	return p.conn.Notify(ctx, method, params)
}

// Done is closed when the connection has ended.
func (p *Process) Done() <-chan struct{} { return p.conn.Done() }

// Close ends the program's input, gives it a moment to save its caches, and
// then kills it and its descendants, except the trees rooted at spare.
func (p *Process) Close(spare ...int) {
	family := tree(p.PID(), spare)
	_ = p.streams.WriteCloser.Close()
	select {
	case <-p.exited:
	case <-time.After(2 * time.Second):
		_ = p.cmd.Process.Kill()
	}
	kill(family)
	_ = p.streams.Close()
	<-p.exited
	_ = p.conn.Close()
}

type pipes struct {
	*io.PipeReader
	io.WriteCloser
}

func (p pipes) Close() error {
	_ = p.WriteCloser.Close() // Close and Wait may have closed it already
	return p.PipeReader.Close()
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, b...)
	t.last = slices.Delete(t.last, 0, max(0, len(t.last)-400))
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.last))
}
