package daemon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

const (
	attempts = 4
	// patience is how long past a request's own time-out the daemon may take.
	patience = 15 * time.Second
)

// ErrUnreachable is wrapped when no daemon could be started or reached.
var ErrUnreachable = errors.New("the daemon cannot be reached")

// Client is a [bridge.Service] that works through the daemon. It starts one when
// none is running, and again if that one dies.
type Client struct {
	dir     string
	command []string
	opts    bridge.Options

	tokens    atomic.Int64
	listeners sync.Map // token → func(string)

	mu   sync.Mutex
	link *link

	answersMu sync.Mutex
	answers   map[string]received // by request
}

type received struct {
	token  int64
	answer *format.Answer
}

var _ bridge.Service = (*Client)(nil)

// NewClient connects on first use. The command must run [Serve] for dir in this
// same program, and when ready print something and close its standard output. With no
// command, it uses only a daemon that is running.
func NewClient(dir string, command []string, opts bridge.Options) (*Client, error) {
	opts, err := opts.Resolved()
	return &Client{dir: dir, command: command, opts: opts}, err
}

// Ask implements [bridge.Service].
func (c *Client) Ask(ctx context.Context, r bridge.Request) (answer *format.Answer, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(r.Timeout, bridge.DefaultTimeout)+patience,
		errors.New("the daemon did not answer in time; see lspbridge status, or use --no-daemon"))
	defer cancel()
	key, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	c.answersMu.Lock()
	known := c.answers[string(key)]
	c.answersMu.Unlock()
	params := call{Token: c.tokens.Add(1), Request: r, Known: known.token}
	if err = c.call(ctx, methodAsk, params, &answer); err != nil {
		return nil, err
	} else if answer == nil {
		return known.answer, nil
	}
	c.answersMu.Lock()
	defer c.answersMu.Unlock()
	if c.answers == nil || len(c.answers) >= remembered {
		c.answers = map[string]received{}
	}
	c.answers[string(key)] = received{params.Token, answer}
	return answer, nil
}

// Warm implements [bridge.Service].
func (c *Client) Warm(ctx context.Context, r bridge.Request) (status *format.WorkspaceStatus, err error) {
	err = c.call(ctx, methodWarm, call{Token: c.tokens.Add(1), Request: r}, &status)
	return status, err
}

// Prewarm implements [bridge.Service].
func (c *Client) Prewarm(ctx context.Context, r bridge.Request) error {
	return c.call(ctx, methodPrewarm, call{Token: c.tokens.Add(1), Request: r}, nil)
}

// Close disconnects. The daemon and its workspaces stay warm.
func (c *Client) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != nil {
		c.link.close()
	}
	return nil
}

type remoteMiss struct{ error }

func (remoteMiss) Is(target error) bool { return target == bridge.ErrMiss }

func (c *Client) call(ctx context.Context, method string, params call, result any) error {
	r := params.Request
	if params.Progress = r.Progress != nil; params.Progress {
		c.listeners.Store(params.Token, r.Progress)
		defer c.listeners.Delete(params.Token)
	}
	for attempt := 1; ; attempt++ {
		l, err := c.connect(ctx, r.Writes())
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if _, err = l.conn.Call(ctx, method, params, result); err == nil {
			return nil
		}
		if ctx.Err() != nil {
			_ = l.conn.Notify(l.life, methodCancel, call{Token: params.Token}) // a daemon that is gone has stopped anyway
			return context.Cause(ctx)
		}
		if remote, ok := errors.AsType[*jsonrpc2.Error](err); ok && remote.Code == codeMiss {
			return remoteMiss{errors.New(remote.Message)}
		} else if ok && remote.Code == codeFailed {
			return errors.New(remote.Message)
		}
		l.close()
		if l.stopping.Load() && !r.Writes() {
			return errors.New("the daemon was stopped during the request; repeat it to start another")
		}
		if r.Writes() {
			return errors.New("the daemon died during the edit; if that was cut short, the next answer says what became of it; check before repeating it")
		}
		if attempt == attempts {
			return fmt.Errorf("the daemon keeps failing (%w); its log is in %s", err, c.dir)
		}
	}
}

// connect returns a live link. With check it makes sure by a round trip, for a
// request that cannot be repeated.
func (c *Client) connect(ctx context.Context, check bool) (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	for range attempts {
		if c.link == nil || c.link.life.Err() != nil || c.link.stopping.Load() {
			if c.link, err = dialOrStart(ctx, c.dir, c.command, c.handle); err != nil {
				break
			}
		} else if !check {
			return c.link, nil
		}
		if _, err = c.link.conn.Call(ctx, methodHello, c.opts, nil); err == nil {
			return c.link, nil
		}
		c.link.close()
	}
	return nil, fmt.Errorf("%w: %w", ErrUnreachable, err)
}

func (c *Client) handle(_ context.Context, req *jsonrpc2.Request) (any, error) {
	var p progress
	if req.Method() == methodProgress && json.Unmarshal(req.Params(), &p) == nil {
		if listener, ok := c.listeners.Load(p.Token); ok {
			listener.(func(string))(p.Message)
		}
	}
	return nil, nil
}
