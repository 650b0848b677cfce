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

// linger is how long a daemon with no workspace waits for one.
const linger = time.Minute

type server struct {
	pool *bridge.Pool
	life context.Context
	stop context.CancelFunc
}

// Serve is the daemon. It calls ready once it listens, or has found that another
// daemon does, and returns when ctx ends, it is stopped, or it has no workspace left.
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
	s.waitUntilIdle(min(cmp.Or(limits.Idle, linger), linger))
	s.stop()
	err = errors.Join(listener.Close(), os.Remove(socket))
	s.pool.Close()
	_ = lock.Close()
	hangUp()
	connections.Wait()
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}

func (s *server) waitUntilIdle(grace time.Duration) {
	timer := time.NewTimer(max(grace, time.Second))
	defer timer.Stop()
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.pool.Emptied():
			timer.Reset(grace)
		case <-timer.C:
			if s.pool.Len() == 0 {
				return
			}
		}
	}
}

// connection is one client.
type connection struct {
	*server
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
	c := &connection{server: s, conn: newConn(socket, gone), life: life}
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
