package mcpserver

import (
	"bufio"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// maxMessageBytes holds the longest text of an edit, even if the client
	// escapes every character beyond ASCII.
	maxMessageBytes = 4 << 20
	// maxOutlineBytes bounds what is kept of a message that is too long.
	maxOutlineBytes = 4 << 10
)

// envelope is the part of a message that says where it belongs.
type envelope struct {
	ID     mcp.RequestId `json:"id"`
	Method mcp.MCPMethod `json:"method"`
	Params struct {
		// RequestID is the request that a cancellation is for.
		RequestID mcp.RequestId `json:"requestId"`
	} `json:"params"`
}

// envelopeOf returns what it can read. A malformed message is for mcp-go to report.
func envelopeOf(message []byte) envelope {
	var e envelope
	_ = json.Unmarshal(message, &e)
	return e
}

func (e envelope) isToolCall() bool { return e.Method == mcp.MethodToolsCall && !e.ID.IsNil() }

func (e envelope) isCancellation() bool {
	return e.Method == mcp.MethodNotificationCancelled && e.ID.IsNil()
}

// readMessage returns the next line. Of one that is too long it returns only an
// outline, so that memory stays bounded whatever the client sends.
func readMessage(in *bufio.Reader) (line []byte, tooLong bool, err error) {
	var short outline
	for {
		var chunk []byte
		chunk, err = in.ReadSlice('\n')
		if tooLong {
			short.add(chunk)
		} else {
			line = append(line, chunk...)
		}
		if len(line) > maxMessageBytes {
			short.add(line)
			line, tooLong = nil, true
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case tooLong:
			return short.kept, true, err
		default:
			return line, false, err
		}
	}
}

// outline copies JSON, but empties the objects and arrays inside the top one. A
// refusal needs the request's id, and the TypeScript SDK sends that after the
// arguments. encoding/json would hold each whole string in memory to get there.
type outline struct {
	kept              []byte
	depth             int
	inString, escaped bool
}

func (o *outline) add(chunk []byte) {
	for _, c := range chunk {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case c == '"':
			o.inString = !o.inString
		case o.inString:
			o.escaped = c == '\\'
		case c == '{' || c == '[':
			o.depth++
		case c == '}' || c == ']':
			o.depth--
		}
		if min(before, o.depth) <= 1 && len(o.kept) < maxOutlineBytes {
			o.kept = append(o.kept, c)
		}
	}
}
