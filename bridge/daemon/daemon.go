// Package daemon shares warm workspaces between processes. One daemon for each
// user and build serves the bridge's API on a private Unix socket.
package daemon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"

	"go.lsp.dev/jsonrpc2"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// The methods on the socket. Only "stop" is ever sent across builds.
const (
	methodHello    = "hello"
	methodAsk      = "ask"
	methodWarm     = "warm"
	methodPrewarm  = "prewarm"
	methodStatus   = "status"
	methodStop     = "stop"
	methodStopping = "stopping"
	methodCancel   = "cancel"
	methodProgress = "progress"
)

// The error codes of the bridge's own errors, as opposed to the connection's.
const (
	codeFailed jsonrpc2.Code = 1
	codeMiss   jsonrpc2.Code = 2
)

// call is a request, with a token by which it is cancelled and reports progress.
type call struct {
	Token    int64          `json:"token"`
	Request  bridge.Request `json:"request"`
	Progress bool           `json:"progress,omitempty"`
	// Known is the token of the call whose answer the client still has for this request.
	Known int64 `json:"known,omitempty"`
}

// remembered is how many answers each side of a connection keeps track of, so
// that one which has not changed is not sent again.
const remembered = 32

type progress struct {
	Token   int64  `json:"token"`
	Message string `json:"message"`
}

// RuntimeDir returns the folder of the sockets: $LSPBRIDGE_RUNTIME_DIR, else
// one in the user's runtime folder or cache.
func RuntimeDir() string {
	dir := os.Getenv("LSPBRIDGE_RUNTIME_DIR")
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); dir == "" && runtime != "" {
		dir = filepath.Join(runtime, "lspbridge")
	}
	abs, _ := filepath.Abs(cmp.Or(dir, filepath.Join(profile.CacheDir(), "run")))
	return abs
}

// buildID hashes the start of this program, where the linker puts a hash of the rest.
var buildID = sync.OnceValues(func() (string, error) {
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(file, 64<<10))
	return fmt.Sprintf("%.6x", hash.Sum(nil)), err
})

// basePath is this build's socket, lock, log and file of its process id, less their endings.
func basePath(dir string) (string, error) {
	id, err := buildID()
	return filepath.Join(dir, id), err
}

// codec is the standard library's, which takes text that is not UTF-8.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return json.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }

// watchedConn calls gone when the peer hangs up.
type watchedConn struct {
	net.Conn
	gone context.CancelFunc
}

func (c watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		c.gone()
	}
	return n, err
}

func newConn(socket net.Conn, gone context.CancelFunc) jsonrpc2.Conn {
	return jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(watchedConn{socket, gone}), jsonrpc2.WithCodec(codec{}))
}
