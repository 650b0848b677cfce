package sdktest

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
)

// listen starts a server on a free loopback port and returns its URL.
func (p *project) listen(t *testing.T, token string, flags ...string) string {
	t.Helper()
	cmd := p.command(t, p.binary, append([]string{"serve", "--http", "0"}, flags...)...)
	cmd.Env = append(cmd.Environ(), "LSPBRIDGE_HTTP_TOKEN="+token)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil { // Windows has no such signal.
			_, _ = cmd.Process.Kill(), cmd.Wait()
		} else if err := cmd.Wait(); err != nil {
			t.Errorf("serve ended with: %v", err)
		}
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if _, url, ok := strings.Cut(lines.Text(), "listening on "); ok {
			if !strings.HasPrefix(url, "http://127.0.0.1:") {
				t.Fatalf("a bare port must mean loopback, not %s", url)
			}
			return url
		}
		t.Log(lines.Text())
	}
	t.Fatal("serve printed no URL")
	return ""
}

func TestHTTPGuards(t *testing.T) {
	p := newProjectWithoutServer(t)
	open, closed := p.listen(t, "", "--http-host", "DevBox.test"), p.listen(t, "right")
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: patience}
	for _, c := range []struct {
		name, url, header, value string
		want                     int
	}{
		{"plain", open, "Host", "localhost", http.StatusOK},
		{"listed host", open, "Host", "devbox.test:8765", http.StatusOK},
		{"foreign host", open, "Host", "foreign.test", http.StatusForbidden},
		{"host that starts like ours", open, "Host", "localhost.foreign.test", http.StatusForbidden},
		{"own origin", open, "Origin", strings.TrimSuffix(open, "/mcp"), http.StatusOK},
		{"foreign origin", open, "Origin", "http://foreign.test", http.StatusForbidden},
		{"origin on another port", open, "Origin", "http://127.0.0.1:1", http.StatusForbidden},
		{"opaque origin", open, "Origin", "null", http.StatusForbidden},
		{"right token", closed, "Authorization", "Bearer right", http.StatusOK},
		{"no token", closed, "Host", "localhost", http.StatusUnauthorized},
		{"wrong token", closed, "Authorization", "Bearer wrong", http.StatusUnauthorized},
		{"wrong scheme", closed, "Authorization", "Basic right", http.StatusUnauthorized},
	} {
		t.Run(c.name, func(t *testing.T) {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url, strings.NewReader(
				`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read_source","arguments":{"path":"jobs.py"}}}`))
			must(t, err)
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("Accept", "application/json, text/event-stream")
			if request.Header.Set(c.header, c.value); c.header == "Host" {
				request.Host = c.value
			}
			response, err := client.Do(request)
			must(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			must(t, err)
			if response.StatusCode != c.want || strings.Contains(string(body), "def finish") != (c.want == http.StatusOK) {
				t.Errorf("want status %d, got %s: %s", c.want, response.Status, body)
			}
		})
	}
}

func TestHTTPBeyondLoopbackNeedsAToken(t *testing.T) {
	p := newProjectWithoutServer(t)
	// The port is invalid, so that nothing is exposed even if the check is lost.
	cmd := p.command(t, p.binary, "serve", "--http", "0.0.0.0:99999")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("want exit status 2, got %v", err)
	}
	contains(t, string(out), "LSPBRIDGE_HTTP_TOKEN")
	lacks(t, string(out), "listening", "invalid port")
}
