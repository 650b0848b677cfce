package mcpserver

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// stdioFilter stands between a client and mcp-go 1.10, which reads a line of any
// length, and replies even to a call that was cancelled.
type stdioFilter struct {
	in *bufio.Reader
	// unread is the rest of the message that is being passed on, and readErr follows it.
	unread  []byte
	readErr error

	writeMu sync.Mutex
	out     io.Writer

	mu sync.Mutex
	// cancelled has an entry for the id of each tool call that is under way.
	cancelled map[string]bool
}

func newStdioFilter(in io.Reader, out io.Writer) *stdioFilter {
	return &stdioFilter{in: bufio.NewReaderSize(in, 64<<10), out: out, cancelled: map[string]bool{}}
}

// Read passes on the client's messages, except those that are too long.
func (f *stdioFilter) Read(p []byte) (int, error) {
	for len(f.unread) == 0 {
		if f.readErr != nil {
			return 0, f.readErr
		}
		line, tooLong, err := readMessage(f.in)
		f.readErr = err
		if !tooLong {
			f.track(envelopeOf(line))
			f.unread = line
		} else if err := f.refuse(envelopeOf(line)); err != nil {
			return 0, err
		}
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}

func (f *stdioFilter) track(e envelope) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, underWay := f.cancelled[e.ID.String()]; e.isToolCall() && !underWay {
		f.cancelled[e.ID.String()] = false
	}
	target := e.Params.RequestID.String()
	if _, underWay := f.cancelled[target]; e.isCancellation() && underWay {
		f.cancelled[target] = true
	}
}

func (f *stdioFilter) refuse(e envelope) error {
	isNotification := e.Method != "" && e.ID.IsNil()
	isResponse := e.Method == "" && !e.ID.IsNil()
	if isNotification || isResponse {
		return nil
	}
	reason := fmt.Sprintf("a message is at most %d MB", maxMessageBytes>>20)
	reply, err := json.Marshal(mcp.NewJSONRPCError(e.ID, mcp.INVALID_REQUEST, reason, nil))
	if err == nil {
		_, err = f.send(append(reply, '\n'))
	}
	return err
}

// Write takes one whole message, as mcp-go writes them, and drops it if it is the
// reply to a cancelled call.
func (f *stdioFilter) Write(message []byte) (int, error) {
	if e := envelopeOf(message); e.Method == "" && f.finish(e.ID) {
		return len(message), nil
	}
	return f.send(message)
}

func (f *stdioFilter) finish(id mcp.RequestId) (wasCancelled bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer delete(f.cancelled, id.String())
	return f.cancelled[id.String()]
}

func (f *stdioFilter) send(message []byte) (int, error) {
	f.writeMu.Lock()
	defer f.writeMu.Unlock()
	return f.out.Write(message)
}
