package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"github.com/gofrs/flock"
	"go.lsp.dev/jsonrpc2"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

const (
	// linger is how long a daemon with no workspace waits for one.
	linger = time.Minute
	// callGrace is how long calls have to end when the daemon stops. An edit that
	// takes longer is cut off as by a kill, and is recovered from its journal.
	callGrace = 3 * time.Second
	// noticeTimeout is how long a client has to take the notice that the daemon stops.
	noticeTimeout = time.Second
	// socketCheck is how often the daemon makes sure that clients can still find it.
	socketCheck = 5 * time.Second
)

type server struct {
	pool *bridge.Pool
	life context.Context
	stop context.CancelFunc
	// clients has a key for each *connection.
	clients sync.Map
	// calls counts those under way.
	calls atomic.Int64
}

// Serve is the daemon. It calls ready once it listens, or has found that another
// daemon does. It returns when ctx ends, it is stopped, it has no workspace left, or
// its socket has been deleted.
func Serve(ctx context.Context, dir string, limits bridge.Limits, ready func()) error {
	base, err := basePath(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	lock := flock.New(base + ".lock")
	if won, err := lock.TryLock(); err != nil || !won {
		ready()
		return err
	}
	defer lock.Close()
	socket := base + ".sock"
	_ = os.Remove(socket) // left by a daemon that was killed
	if err := os.WriteFile(base+".pid", fmt.Appendln(nil, os.Getpid()), 0o600); err != nil {
		return err
	}
	var listener *net.UnixListener
	err = withAddress(socket, func(address string) error {
		return privately(func() (err error) {
			listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: address})
			return err
		})
	})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	isReachable := stillThere(socket)
	ready()

	s := &server{pool: bridge.NewPool(limits)}
	s.life, s.stop = context.WithCancel(ctx)
	// Connections close last, so that "stop" can wait for the servers to be gone.
	finished, hangUp := context.WithCancel(context.Background())
	var connections sync.WaitGroup
	connections.Go(func() {
		defer s.stop()
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			connections.Go(func() { s.serve(finished, conn) })
		}
	})
	s.waitUntilIdle(min(cmp.Or(limits.Idle, linger), linger), isReachable)
	s.stop()
	if isReachable() { // Otherwise these files are gone, or a later daemon's.
		_, _ = os.Remove(socket), os.Remove(base+".pid") // the next daemon replaces them anyway
	}
	err = listener.Close()
	s.pool.Close()
	_ = lock.Close()
	idle := s.awaitCalls()
	hangUp()
	if idle { // A call that ignores its context must not keep the process alive.
		connections.Wait()
	}
	return err
}

// awaitCalls reports whether every call ended in time.
func (s *server) awaitCalls() bool {
	deadline := time.Now().Add(callGrace)
	for s.calls.Load() > 0 && time.Now().Before(deadline) {
		time.Sleep(exitPoll)
	}
	return s.calls.Load() == 0
}

// stillThere returns a test of whether a name still leads to the file that it does now.
func stillThere(name string) func() bool {
	first, firstErr := os.Lstat(name)
	return func() bool {
		now, err := os.Lstat(name)
		if err != nil {
			return !errors.Is(err, os.ErrNotExist)
		}
		return firstErr != nil || os.SameFile(first, now)
	}
}

func (s *server) waitUntilIdle(grace time.Duration, isReachable func() bool) {
	checks := time.NewTicker(socketCheck)
	defer checks.Stop()
	timer := time.NewTimer(max(grace, time.Second))
	defer timer.Stop()
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.pool.Emptied():
			timer.Reset(grace)
		case <-checks.C:
			// New clients would start another daemon, with servers of its own.
			if s.calls.Load() == 0 && !isReachable() {
				return
			}
		case <-timer.C:
			if s.pool.Len() == 0 {
				return
			}
		}
	}
}

// announceStop tells clients not to repeat their calls, which would start another
// daemon at once. One that does not read, as when it is suspended, is cut off.
func (s *server) announceStop(ctx context.Context) {
	var sending sync.WaitGroup
	for key := range s.clients.Range {
		c := key.(*connection)
		sending.Go(func() {
			defer time.AfterFunc(noticeTimeout, func() { _ = c.socket.Close() }).Stop()
			_ = c.conn.Notify(ctx, methodStopping, nil) // a client that has gone repeats nothing
		})
	}
	sending.Wait()
}

// connection is one client.
type connection struct {
	*server
	socket net.Conn
	conn   jsonrpc2.Conn
	life   context.Context
	bridge atomic.Pointer[bridge.Bridge]
	// cancels maps the token of each call under way to its context.CancelFunc.
	cancels sync.Map

	mu   sync.Mutex
	sent map[int64]weak.Pointer[format.Answer]
}

func (s *server) serve(finished context.Context, socket net.Conn) {
	life, gone := context.WithCancel(s.life)
	defer gone()
	defer socket.Close()
	defer context.AfterFunc(finished, func() { _ = socket.Close() })()
	c := &connection{server: s, socket: socket, conn: newConn(socket, gone), life: life}
	s.clients.Store(c, nil)
	defer s.clients.Delete(c)
	c.conn.Go(finished, c.handle)
	<-c.conn.Done()
}

func (c *connection) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	switch req.Method() {
	case methodHello:
		var opts bridge.Options
		if err := json.Unmarshal(req.Params(), &opts); err != nil {
			return nil, err
		}
		b, err := c.pool.Bridge(opts)
		c.bridge.Store(b)
		return true, c.toWire(err)
	case methodStatus:
		jsonrpc2.Async(ctx)
		return c.pool.Status(), nil
	case methodStop:
		c.announceStop(ctx)
		c.stop()
		return true, nil
	}
	var params call
	if err := json.Unmarshal(req.Params(), &params); err != nil {
		return nil, err
	}
	if req.Method() == methodCancel {
		if cancel, ok := c.cancels.Load(params.Token); ok {
			cancel.(context.CancelFunc)()
		}
		return nil, nil
	}
	bound, cancel := context.WithCancel(c.life)
	c.cancels.Store(params.Token, cancel)
	defer c.cancels.Delete(params.Token)
	defer cancel()
	c.calls.Add(1)
	defer c.calls.Add(-1)
	jsonrpc2.Async(ctx)
	result, err := c.dispatch(bound, req.Method(), params)
	return result, c.toWire(err)
}

func (c *connection) dispatch(ctx context.Context, method string, params call) (any, error) {
	b := c.bridge.Load()
	if b == nil {
		return nil, errors.New("the client has not said hello")
	}
	if params.Progress {
		params.Request.Progress = func(message string) {
			_ = c.conn.Notify(ctx, methodProgress, progress{params.Token, message}) // the call's own reply reports a lost client
		}
	}
	switch method {
	case methodAsk:
		answer, err := b.Ask(ctx, params.Request)
		if err != nil || c.alreadySent(params, answer) {
			return nil, err
		}
		return answer, nil
	case methodWarm:
		return b.Warm(ctx, params.Request)
	case methodPrewarm:
		return true, b.Prewarm(ctx, params.Request)
	}
	return nil, fmt.Errorf("there is no method %q", method)
}

// alreadySent relies on the bridge returning the same pointer while nothing changes.
func (c *connection) alreadySent(params call, answer *format.Answer) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sent[params.Known].Value() == answer {
		return true
	}
	if c.sent == nil || len(c.sent) >= remembered {
		c.sent = map[int64]weak.Pointer[format.Answer]{}
	}
	c.sent[params.Token] = weak.Make(answer)
	return false
}

// toWire leaves an error of a daemon that is shutting down without a code of
// ours, so that the client tries again elsewhere.
func (c *connection) toWire(err error) error {
	switch {
	case err == nil || c.server.life.Err() != nil:
		return err
	case errors.Is(err, bridge.ErrMiss):
		return jsonrpc2.NewError(codeMiss, err.Error())
	}
	return jsonrpc2.NewError(codeFailed, err.Error())
}
