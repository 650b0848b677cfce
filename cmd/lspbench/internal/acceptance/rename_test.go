//go:build corpus

package acceptance

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

func TestTheStudysRenames(t *testing.T) {
	w := open(t, "requests")
	packages := t.TempDir()
	w.exec("python3", "-m", "pip", "install", "-q", "--target", packages, "urllib3", "idna", "certifi", "charset_normalizer")
	for _, name := range strings.Fields("to_native_string extract_cookies_to_jar get_auth_from_url default_hooks requote_uri get_environ_proxies") {
		head, _, _ := strings.Cut(w.text("rename", name, name+"_v2"), "\n")
		t.Log(head)
		if left, _ := w.try(nil, "rg", "-nw", "-g", "*.py", name, "."); left != "" {
			t.Errorf("left:\n%s", left)
		}
		out, err := w.try([]string{"PYTHONPATH=src:" + packages}, "python3", "-B", "-c", "import requests; print(requests.__file__)")
		if err != nil || !strings.Contains(out, "src/requests") {
			t.Errorf("after %s: %s", name, out)
		}
	}
}

var (
	position = regexp.MustCompile(`[:(]\d+[:,]\d+\)?`)
	anError  = regexp.MustCompile(`error|\.go:`)
)

// compilerErrors runs the language's own checker, not a language server.
func (w *tree) compilerErrors() (found []string) {
	beside := func(server, program string) string {
		exe := must(profile.Locate(w.t.Context(), profile.Named(server), profile.Project{}, profile.LocateOptions{}))
		return filepath.Join(filepath.Dir(exe.Command[0]), program)
	}
	var out string
	switch w.Language {
	case corpus.Go:
		for _, goos := range []string{"linux", "windows"} {
			more, _ := w.try([]string{"GOOS=" + goos}, "go", "vet", "-assign", "./...") // vet type-checks tests too
			out += more
		}
	case corpus.Python:
		out, _ = w.try(nil, beside("pyright", "pyright"), ".")
	case corpus.TypeScript:
		out, _ = w.try(nil, beside("native", "tsc"), "--noEmit", "--noErrorTruncation", "-p", ".")
	}
	for line := range strings.Lines(strings.ReplaceAll(out, suffix, "")) {
		if anError.MatchString(line) && position.MatchString(line) {
			found = append(found, position.ReplaceAllString(line, ""))
		}
	}
	return found
}

const suffix = "Renamed"
