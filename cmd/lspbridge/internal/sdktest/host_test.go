package sdktest

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"sync"
	"testing"
)

const (
	handshakeRevision = "2025-11-25"
	statelessRevision = "2026-07-28"
)

var (
	readingTools = []string{
		"find_references", "find_definition", "find_implementations", "trace_calls",
		"search_code", "outline", "read_source", "get_diagnostics", "review_changes",
	}
	allTools = append([]string{"rename_symbol", "edit_symbol", "move_code", "undo_edit"}, readingTools...)
)

type object = map[string]any

type message struct {
	ID                    json.RawMessage
	Method                string
	Params, Result, Error json.RawMessage
}

type toolResult struct {
	Content           []struct{ Type, Text string }
	StructuredContent any
	IsError           bool
}

// text checks that the result is one piece of text, and whether it is an error.
func (r toolResult) text(t testing.TB, wantError bool) string {
	t.Helper()
	if len(r.Content) != 1 || r.Content[0].Type != "text" || r.StructuredContent != nil || r.IsError != wantError {
		t.Fatalf("want one text with isError %t, got %+v", wantError, r)
	}
	return r.Content[0].Text
}

type listedTool struct {
	Name, Description string
	InputSchema       struct {
		Properties map[string]object
		Required   []string
	}
	Annotations map[string]bool
	Meta        object `json:"_meta"`
}

// host speaks JSON-RPC to lspbridge serve with no MCP library in between, so
// that tests see the very bytes that a host would.
type host struct {
	in  io.Writer
	out *json.Decoder
	// hangUp ends the input, and checks that the server then exits cleanly.
	hangUp func()
	// meta goes with every request.
	meta   object
	lastID int
	// incoming gets the server's own requests and notifications.
	incoming func(message)
}

func (p *project) serve(t testing.TB, flags ...string) *host {
	t.Helper()
	cmd := p.command(t, p.binary, append([]string{"serve"}, flags...)...)
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	h := &host{in: in, out: json.NewDecoder(out), meta: object{}, hangUp: sync.OnceFunc(func() {
		_ = in.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("serve ended with: %v", err)
		}
	})}
	t.Cleanup(h.hangUp)
	return h
}

// connect starts a server and shakes hands with it.
func (p *project) connect(t testing.TB, flags ...string) *host {
	t.Helper()
	h := p.serve(t, flags...)
	h.initialize(t, handshakeRevision, object{})
	return h
}

func (h *host) initialize(t testing.TB, revision string, capabilities object) json.RawMessage {
	t.Helper()
	result := h.request(t, "initialize", object{
		"protocolVersion": revision, "capabilities": capabilities, "clientInfo": object{"name": "sdktest", "version": "1"},
	})
	h.send(t, object{"method": "notifications/initialized"})
	return result
}

// stateless makes each request carry what a handshake would have said.
func (h *host) stateless() *host {
	maps.Copy(h.meta, object{
		"io.modelcontextprotocol/protocolVersion":    statelessRevision,
		"io.modelcontextprotocol/clientInfo":         object{"name": "sdktest", "version": "1"},
		"io.modelcontextprotocol/clientCapabilities": object{},
	})
	return h
}

func (h *host) send(t testing.TB, m object) {
	t.Helper()
	m["jsonrpc"] = "2.0"
	must(t, json.NewEncoder(h.in).Encode(m))
}

func (h *host) exchange(t testing.TB, method string, params object) message {
	t.Helper()
	if len(h.meta) > 0 {
		params["_meta"] = h.meta
	}
	h.lastID++
	h.send(t, object{"id": h.lastID, "method": method, "params": params})
	for {
		var m message
		must(t, h.out.Decode(&m))
		switch {
		case m.Method == "" && decode[int](t, m.ID) == h.lastID:
			return m
		case m.Method == "" || h.incoming == nil:
			t.Fatalf("unexpected message: %s", m)
		}
		h.incoming(m)
	}
}

func (h *host) request(t testing.TB, method string, params object) json.RawMessage {
	t.Helper()
	reply := h.exchange(t, method, params)
	if reply.Error != nil {
		t.Fatalf("%s: %s", method, reply.Error)
	}
	return reply.Result
}

func (h *host) tools(t testing.TB) map[string]listedTool {
	t.Helper()
	byName := map[string]listedTool{}
	for _, tool := range decode[struct{ Tools []listedTool }](t, h.request(t, "tools/list", object{})).Tools {
		byName[tool.Name] = tool
	}
	return byName
}

func (h *host) call(t testing.TB, tool string, arguments object) toolResult {
	t.Helper()
	return decode[toolResult](t, h.request(t, "tools/call", object{"name": tool, "arguments": arguments}))
}

// ask returns the text of a result that is not an error.
func (h *host) ask(t testing.TB, tool string, arguments object) string {
	t.Helper()
	return h.call(t, tool, arguments).text(t, false)
}

func decode[T any](t testing.TB, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in: %s", err, data)
	}
	return value
}
