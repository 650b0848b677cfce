package mcpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
)

const serverVariable = "LSPBENCH_TEST_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(serverVariable) != "" {
		serve()
		return
	}
	os.Exit(m.Run())
}

// serve makes the test binary an MCP server whose tools misbehave on request.
func serve() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
			Params struct{ Name, Cursor string }
		}
		if json.Unmarshal(lines.Bytes(), &request) != nil {
			os.Exit(1)
		}
		result, ok := map[string]string{
			"initialize":       `{"instructions":"advice"}`,
			"tools/list":       `{"tools":[{"name":"first"}],"nextCursor":"2"}`,
			"tools/list2":      `{"tools":[{"name":"second"}]}`,
			"tools/callrefuse": `{"content":[{"type":"text","text":"no"},{"type":"text","text":"never"}],"isError":true}`,
		}[request.Method+request.Params.Name+request.Params.Cursor]
		if request.Params.Name == "crash" {
			fmt.Fprintln(os.Stderr, "out of cheese")
			os.Exit(1)
		}
		if ok {
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/message","params":{}}`)
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
		}
	}
}

func start(t *testing.T) *Client {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	// Under the race detector, the server would sleep for a second as it exits.
	env := []string{serverVariable + "=1", "GORACE=atexit_sleep_ms=0"}
	client, err := Start(t.Context(), child.Command{Argv: []string{self}, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

func TestSession(t *testing.T) {
	client := start(t)
	if client.Instructions != "advice" {
		t.Errorf("instructions are %q", client.Instructions)
	}
	if tools, err := client.Tools(t.Context()); err != nil || len(tools) != 2 || tools[1].Name != "second" {
		t.Errorf("listing gave %v, %v; want both pages", tools, err)
	}
	if own, _ := child.Memory(client.PID()); own == 0 {
		t.Error("the server has no memory")
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.CallTool(cancelled, "hang", struct{}{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	if result, err := client.CallTool(t.Context(), "refuse", struct{}{}); err != nil || result != (Result{"no\nnever", true}) {
		t.Errorf("the next call gave %+v, %v", result, err)
	}
}

func TestCrashReportsStandardError(t *testing.T) {
	if _, err := start(t).CallTool(t.Context(), "crash", struct{}{}); err == nil || !strings.Contains(err.Error(), "out of cheese") {
		t.Errorf("got %v", err)
	}
}
