package lspclient_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/internal/proc"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
	"github.com/lspbridge/lspbridge/lspclient/profile"
	"github.com/lspbridge/lspbridge/lspclient/text"
)

const (
	references = "textDocument/references"
	definition = "textDocument/definition"
	// shortStall is for tests that wait for a hang to be noticed.
	shortStall = 500 * time.Millisecond
)

func TestMain(m *testing.M) {
	lsptest.Main()
	lsptest.SkipExamplesIfShort("Example")
	goleak.VerifyTestMain(m)
}

// fakeLaunch fails the test if any life of the server outlasts it.
func fakeLaunch(t *testing.T, script lsptest.Script) (*profile.Launch, *lsptest.Server) {
	t.Helper()
	server := lsptest.New(t, script)
	p := &profile.Profile{Name: "fake", Extensions: map[string]string{".go": "go"}}
	launch, err := p.Launch(profile.Executable{Command: server.Command}, profile.Project{Root: t.TempDir()})
	must(t, err)
	t.Cleanup(func() {
		for _, pid := range server.PIDs() {
			if _, running := proc.Measure(pid); running {
				t.Errorf("process %d is still running", pid)
			}
		}
	})
	return launch, server
}

func startFake(t *testing.T, script lsptest.Script, stall time.Duration) *lspclient.Client {
	t.Helper()
	launch, _ := fakeLaunch(t, script)
	return start(t, launch, stall)
}

func start(t *testing.T, launch *profile.Launch, stall time.Duration) *lspclient.Client {
	t.Helper()
	c, err := lspclient.Start(t.Context(), launch, lspclient.Options{Stall: stall})
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func scratch(c *lspclient.Client, content string) lspclient.Document {
	return lspclient.Document{Path: filepath.Join(c.Launch().Folder, "a.go"), Content: text.New([]byte(content))}
}

func ask(ctx context.Context, c *lspclient.Client) error {
	_, err := c.References(ctx, scratch(c, ""), 0)
	return err
}

// await returns once the fake has received the methods.
func await(t *testing.T, c *lspclient.Client, methods ...string) {
	t.Helper()
	params, err := json.Marshal(methods)
	must(t, err)
	_, err = c.Raw(t.Context(), lsptest.Await, params)
	must(t, err)
}

func write(t *testing.T, name, content string) lspclient.Document {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, []byte(content), 0o600))
	return lspclient.Document{Path: name, Content: text.New([]byte(content))}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantDown(t *testing.T, err error, reason string) {
	t.Helper()
	if !errors.Is(err, lspclient.ErrDown) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want ErrDown with %q", err, reason)
	}
}

func read(t *testing.T, name string) *text.Content {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return text.New(data)
}
