package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"

	"github.com/lspbridge/lspbridge/format"
)

const (
	startTimeout = 10 * time.Second
	// maxLogSize is where the log, which holds only start-up errors and crashes, starts afresh.
	maxLogSize = 1 << 20
)

// link is one connection to a daemon.
type link struct {
	conn jsonrpc2.Conn
	// life ends when either side hangs up.
	life  context.Context
	close func()
	// stopping means that the daemon has been told to stop, and did not just die.
	stopping atomic.Bool
}

func dial(ctx context.Context, socket string, handler jsonrpc2.Handler) (*link, error) {
	if err := checkOwner(socket); err != nil {
		return nil, err
	}
	var raw net.Conn
	err := withAddress(socket, func(address string) (err error) {
		raw, err = new(net.Dialer).DialContext(ctx, "unix", address)
		return err
	})
	if err != nil {
		return nil, err
	}
	life, gone := context.WithCancel(context.Background())
	context.AfterFunc(life, func() { _ = raw.Close() })
	l := &link{conn: newConn(raw, gone), life: life, close: gone}
	l.conn.Go(life, func(ctx context.Context, req *jsonrpc2.Request) (any, error) {
		if req.Method() == methodStopping {
			l.stopping.Store(true)
			return nil, nil
		}
		return handler(ctx, req)
	})
	return l, nil
}

func dialOrStart(ctx context.Context, dir string, command []string, handler jsonrpc2.Handler) (*link, error) {
	base, err := basePath(dir)
	if err != nil {
		return nil, err
	}
	if len(command) == 0 {
		return dial(ctx, base+".sock", handler)
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for pause := time.Duration(0); ; pause = min(2*pause+5*time.Millisecond, 200*time.Millisecond) {
		if l, err := dial(ctx, base+".sock", handler); err == nil || ctx.Err() != nil {
			return l, err
		}
		// After the first try, the lock is with a daemon that is starting or stopping.
		time.Sleep(pause)
		if err := start(ctx, base, command); err != nil {
			return nil, err
		}
	}
}

// start returns when the new process listens, or has found the lock taken.
func start(ctx context.Context, base string, command []string) error {
	if err := os.MkdirAll(filepath.Dir(base), 0o700); err != nil {
		return err
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(base + ".log"); err == nil && info.Size() > maxLogSize {
		flags |= os.O_TRUNC
	}
	log, err := os.OpenFile(base+".log", flags, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	ready, announce, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ready.Close()
	cmd := exec.CommandContext(context.Background(), command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Dir(base), announce, log
	detach(cmd)
	if err := errors.Join(cmd.Start(), announce.Close()); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // ends with the daemon, or with this process
	defer context.AfterFunc(ctx, func() { _ = ready.Close() })()
	if said, _ := io.ReadAll(ready); len(said) == 0 {
		return fmt.Errorf("it did not start; see %s.log", base)
	}
	return nil
}

// Status describes this build's daemon. It starts none.
func Status(ctx context.Context, dir string) (*format.Status, error) {
	status := &format.Status{Workspaces: []format.WorkspaceStatus{}}
	base, err := basePath(dir)
	if err != nil {
		return nil, err
	}
	l, err := dial(ctx, base+".sock", jsonrpc2.MethodNotFoundHandler)
	if err != nil {
		return status, nil
	}
	defer l.close()
	_, err = l.conn.Call(ctx, methodStatus, nil, status)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%s does not respond; end it with lspbridge stop", describe(base+".sock", recordedPID(base)))
	}
	return status, err
}
