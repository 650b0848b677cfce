package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// slowService answers no question until it is cancelled or released.
type slowService struct {
	bridge.Service
	began, ended, release chan struct{}
}

func (s slowService) Ask(ctx context.Context, _ bridge.Request) (*format.Answer, error) {
	s.began <- struct{}{}
	defer func() { s.ended <- struct{}{} }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.release:
		return nil, errors.New("released")
	}
}

func newSlowServer(t *testing.T) (*Server, slowService) {
	t.Helper()
	service := slowService{began: make(chan struct{}, 9), ended: make(chan struct{}, 9), release: make(chan struct{})}
	server, err := New(service, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return server, service
}

// toolCall puts the id last, as the TypeScript SDK does.
func toolCall(id, symbol string) string {
	return `{"jsonrpc":"2.0","method":"tools/call","params":{"name":"find_references","arguments":{"symbol":"` + symbol + `"}},"id":` + id + "}\n"
}

func cancellation(id string) string {
	return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + "}}\n"
}

func TestStdioLimitsAndCancels(t *testing.T) {
	server, service := newSlowServer(t)
	in, client := io.Pipe()
	var out strings.Builder
	served := make(chan error)
	go func() { served <- server.ServeStdio(t.Context(), in, &out, io.Discard) }()
	send := func(message string) {
		if _, err := io.WriteString(client, message); err != nil {
			t.Fatal(err)
		}
	}
	send(toolCall("9", strings.Repeat("x", 40<<20)))
	send(cancellation("2")) // It comes before the call, so it is for none.
	for _, id := range []string{`1`, `"1"`, `2`} {
		send(toolCall(id, "x"))
		<-service.began
	}
	send(cancellation("1"))
	<-service.ended
	close(service.release)
	<-service.ended
	<-service.ended
	_ = client.Close()
	if err := <-served; err != nil {
		t.Fatal(err)
	}
	replies := map[string]string{}
	for line := range strings.Lines(out.String()) {
		var reply struct{ ID json.RawMessage }
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatal(err)
		}
		replies[string(reply.ID)] = line
	}
	for id, want := range map[string]string{`9`: "at most 4 MB", `"1"`: "released", `2`: "released"} {
		if !strings.Contains(replies[id], want) {
			t.Errorf("reply %s lacks %q", id, want)
		}
	}
	if len(replies) != 3 {
		t.Errorf("want 3 replies, got:\n%s", out.String())
	}
}

func TestRefusalOfALongMessage(t *testing.T) {
	long := strings.Repeat("x", maxMessageBytes)
	for _, c := range []struct{ name, message, wantID string }{
		{"id first", `{"id":7,"method":"m","params":{"a":"LONG"}}`, `7`},
		{"id last", `{"method":"m","params":{"id":1,"a":["LONG"]},"id":"a\"}"}`, `"a\"}"`},
		{"brackets in strings", `{"method":"m","params":{"a":"}}\"\\","b":"[{LONG"},"id":7}`, `7`},
		{"not JSON", `LONG`, `null`},
		{"long id", `{"method":"m","id":"LONG"}`, `null`},
		{"notification", `{"method":"m","params":{"a":"LONG"}}`, ``},
		{"response", `{"id":7,"result":{"a":"LONG"}}`, ``},
	} {
		var out strings.Builder
		const next = "{\"id\":8}\n"
		passed, err := io.ReadAll(newStdioFilter(strings.NewReader(strings.Replace(c.message, "LONG", long, 1)+"\n"+next), &out))
		var reply struct{ ID json.RawMessage }
		_ = json.Unmarshal([]byte(out.String()), &reply) // no reply leaves no id
		if err != nil || string(passed) != next || string(reply.ID) != c.wantID {
			t.Errorf("%s: passed on %.80q, replied %.200q, error %v", c.name, passed, out.String(), err)
		}
	}
}

func TestLongestMessageIsPassedOnWhole(t *testing.T) {
	message := strings.Repeat("x", maxMessageBytes-1) + "\n"
	line, tooLong, err := readMessage(bufio.NewReader(strings.NewReader(message)))
	if string(line) != message || tooLong || err != nil {
		t.Errorf("%d bytes, too long %v, error %v", len(line), tooLong, err)
	}
}

func TestHTTPLimitsAndCancels(t *testing.T) {
	server, service := newSlowServer(t)
	listening := make(chan string, 1)
	go func() {
		defer close(listening)
		_ = server.ListenHTTP(t.Context(), HTTPOptions{Address: "0", Listening: func(url string) { listening <- url }})
	}()
	url := <-listening
	post := func(agent, message string) string {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(message))
		if err != nil {
			return err.Error()
		}
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "User-Agent": {agent}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err.Error()
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body) // what is missing shows in the result
		return fmt.Sprintf("%d %s %s", response.StatusCode, response.Header.Get("Content-Type"), body)
	}
	begin := func(agent string) chan string {
		reply := make(chan string, 1)
		go func() { reply <- post(agent, toolCall("1", "x")) }()
		<-service.began
		return reply
	}

	if got := post("a", strings.Repeat("x", maxMessageBytes+1)); !strings.HasPrefix(got, "413") || !strings.Contains(got, "at most 4 MB") {
		t.Error(got)
	}
	cancelled := begin("a")
	others := []chan string{begin("b"), begin("twin"), begin("twin")}
	post("twin", cancellation("1"))
	post("a", cancellation("1"))
	if got := <-cancelled; got != "200 text/event-stream " {
		t.Errorf("the cancelled call got %q", got)
	}
	close(service.release)
	for _, reply := range others {
		if got := <-reply; !strings.Contains(got, "released") {
			t.Errorf("another client's call got %q", got)
		}
	}
}
