package lspclient

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxBacklog bounds what is queued for a server that has stopped reading.
const maxBacklog = 256 << 20

// transport adapts a server's pipes to jsonrpc2 1.0.1, which closes the
// connection on a stray line of output and blocks for ever on a full pipe.
type transport struct {
	stdout io.ReadCloser
	in     *bufio.Reader
	frame  io.Reader // the rest of the message being read
	stray  io.Writer

	mu      sync.Mutex
	backlog []byte
	wake    chan struct{}
}

func newTransport(stdout io.ReadCloser, stray io.Writer) *transport {
	return &transport{
		stdout: stdout, in: bufio.NewReaderSize(stdout, 64<<10), frame: bytes.NewReader(nil),
		stray: stray, wake: make(chan struct{}, 1),
	}
}

var contentLength = regexp.MustCompile(`(?i)content-length: *(\d+)\r?\n$`)

// Read yields well-formed messages only.
func (t *transport) Read(p []byte) (int, error) {
	for {
		if n, err := t.frame.Read(p); n > 0 {
			return n, nil
		} else if !errors.Is(err, io.EOF) {
			return 0, err
		}
		length, err := t.readHeader()
		if err != nil {
			return 0, err
		}
		header := fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", length)
		t.frame = io.MultiReader(bytes.NewReader(header), io.LimitReader(t.in, length))
	}
}

func (t *transport) readHeader() (length int64, err error) {
	for {
		line, err := t.in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		if m := contentLength.FindSubmatch(line); m != nil {
			length, _ = strconv.ParseInt(string(m[1]), 10, 64)
		} else if length == 0 {
			_, _ = t.stray.Write(line)
		} else if len(bytes.TrimSpace(line)) == 0 {
			return length, nil
		}
	}
}

// Write queues p for drain, and never blocks.
func (t *transport) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.backlog) > maxBacklog {
		return 0, errors.New("the server has stopped reading")
	}
	t.backlog = append(t.backlog, p...)
	select {
	case t.wake <- struct{}{}:
	default:
	}
	return len(p), nil
}

func (t *transport) Close() error { return t.stdout.Close() }

// drain copies the backlog to the server until it exits.
func (t *transport) drain(stdin io.Writer, exited <-chan struct{}) {
	for {
		select {
		case <-t.wake:
		case <-exited:
			return
		}
		t.mu.Lock()
		data := t.backlog
		t.backlog = nil
		t.mu.Unlock()
		if _, err := stdin.Write(data); err != nil {
			return
		}
	}
}

// codec encodes with the protocol's rules for unions, and passes raw JSON through.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error {
	if raw, ok := v.(*jsonrpc2.RawMessage); ok {
		*raw = bytes.Clone(data)
		return nil
	}
	return protocol.Unmarshal(data, v)
}

// tail keeps the end of a server's stderr, to explain its death.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 300
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p[max(0, len(p)-keep):]...)
	t.data = t.data[max(0, len(t.data)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(bytes.Join(bytes.Fields(t.data), []byte(" ")))
}
