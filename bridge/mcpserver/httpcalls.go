package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
)

var errCancelled = errors.New("the client cancelled the call")

// httpCalls limits and cancels the calls that come over HTTP. Without sessions,
// mcp-go 1.10 cancels any client's call that has the id, and still replies to it.
type httpCalls struct {
	next http.Handler

	mu       sync.Mutex
	underWay []*httpCall
}

type httpCall struct {
	key    callKey
	cancel context.CancelCauseFunc
}

// callKey is all that tells clients apart, since each request may come on a new connection.
type callKey struct{ host, agent, id string }

func keyOf(r *http.Request, id fmt.Stringer) callKey {
	host, _, _ := net.SplitHostPort(r.RemoteAddr) // net/http always sets both parts
	return callKey{host, r.UserAgent(), id.String()}
}

func (h *httpCalls) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		http.Error(w, fmt.Sprintf("a message is at most %d MB", maxMessageBytes>>20), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	switch e := envelopeOf(body); {
	case e.isCancellation():
		h.cancel(keyOf(r, e.Params.RequestID))
		w.WriteHeader(http.StatusAccepted)
	case e.isToolCall():
		h.serveCall(w, r, keyOf(r, e.ID))
	default:
		h.next.ServeHTTP(w, r)
	}
}

func (h *httpCalls) serveCall(w http.ResponseWriter, r *http.Request, key callKey) {
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	call := &httpCall{key, cancel}
	h.mu.Lock()
	h.underWay = append(h.underWay, call)
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.underWay = slices.DeleteFunc(h.underWay, func(other *httpCall) bool { return other == call })
	}()
	reply := &mutedOnCancel{ResponseWriter: w, call: ctx}
	h.next.ServeHTTP(reply, r.WithContext(ctx))
	if reply.muted() {
		// A request must get JSON or a stream, and only a stream can be empty.
		w.Header().Set("Content-Type", "text/event-stream")
	}
}

// cancel does nothing if it cannot tell which call is meant, as the protocol allows.
func (h *httpCalls) cancel(key callKey) {
	h.mu.Lock()
	defer h.mu.Unlock()
	meant := slices.DeleteFunc(slices.Clone(h.underWay), func(call *httpCall) bool { return call.key != key })
	if len(meant) == 1 {
		meant[0].cancel(errCancelled)
	}
}

// mutedOnCancel sends nothing once its call has been cancelled.
type mutedOnCancel struct {
	http.ResponseWriter
	call context.Context
}

func (m *mutedOnCancel) muted() bool { return errors.Is(context.Cause(m.call), errCancelled) }

func (m *mutedOnCancel) WriteHeader(status int) {
	if !m.muted() {
		m.ResponseWriter.WriteHeader(status)
	}
}

func (m *mutedOnCancel) Write(p []byte) (int, error) {
	if m.muted() {
		return len(p), nil
	}
	return m.ResponseWriter.Write(p)
}

func (m *mutedOnCancel) Flush() {
	if !m.muted() {
		_ = http.NewResponseController(m.ResponseWriter).Flush() // the next write reports a lost client
	}
}
