package sdktest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

type plannedCall struct {
	Name      string `json:"name"`
	Arguments object `json:"arguments"`
	want      []string
}

// tour calls every tool. The edits are real, and the last call must see them.
var tour = []plannedCall{
	{"find_references", object{"symbol": "save"}, []string{"2 references", "complete", "jobs.py:7: return save(Store())"}},
	{"find_definition", object{"symbol": "save"}, []string{"store.py:11", "def save(store: Store) -> int:\n    return store.flush()"}},
	{"find_implementations", object{"symbol": "Store"}, []string{"store.py:6: class Cached(Store):"}},
	{"trace_calls", object{"symbol": "Store.flush", "depth": 2}, []string{"store.py:12: return store.flush()", "jobs.py:7:"}},
	{"search_code", object{"pattern": `/api/v\d`}, []string{`jobs.py:3: ROUTE = "/api/v1/jobs"`}},
	{"outline", object{"path": "store.py"}, []string{"6-8 class Cached(Store)", "11-12 def save"}},
	{"read_source", object{"path": "jobs.py:6-7"}, []string{"6: def finish() -> int:"}},
	{"get_diagnostics", object{"path": "broken.py"}, []string{"broken.py:1:14: error"}},
	{"rename_symbol", object{"symbol": "save", "new_name": "persist"}, []string{"renamed save to persist"}},
	{"edit_symbol", object{"symbol": "finish", "action": "insert_after", "text": "def again() -> int:\n    return persist(Store())\n"}, []string{"jobs.py"}},
	{"undo_edit", object{"dry_run": true}, []string{"undid the last edit (inserted after", "\n-def again()"}},
	{"move_code", object{"source": "again", "destination": "later.py", "dry_run": true}, []string{"moved again from jobs.py to later.py", "+from store import"}},
	{"review_changes", object{}, []string{"again"}},
	{"find_references", object{"symbol": "persist"}, []string{"3 references", "in again"}},
}

func TestOfficialSDKs(t *testing.T) {
	const token = "sdktest-token"
	p := newProject(t)
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm start"} {
		output(t, p.command(t, "git", strings.Fields(args)...))
	}
	output(t, p.command(t, p.binary, "warm", p.root))
	url := p.listen(t, token)
	for sdk, install := range map[string]func(*testing.T) []string{"typescript": typescriptClient, "python": pythonClient} {
		t.Run(sdk, func(t *testing.T) {
			client := install(t)
			for transport, url := range map[string]string{"stdio": "", "http": url} {
				for _, revision := range []string{handshakeRevision, statelessRevision} {
					t.Run(transport+"/"+revision, func(t *testing.T) {
						p.reset(t)
						plan, err := json.Marshal(object{
							"command": []string{p.binary, "serve"}, "url": url, "token": token,
							"stateless": revision == statelessRevision, "calls": tour,
						})
						must(t, err)
						cmd := p.command(t, client[0], client[1:]...)
						cmd.Stdin = bytes.NewReader(plan)
						checkTour(t, output(t, cmd), revision)
						contains(t, p.read(t, "store.py"), "def persist(")
						contains(t, p.read(t, "jobs.py"), "import Store, persist", "def again()")
					})
				}
			}
		})
	}
}

func checkTour(t *testing.T, printed []byte, revision string) {
	t.Helper()
	report := decode[struct {
		Protocol, Instructions string
		Tools                  []string
		Results                []toolResult
	}](t, printed)
	if report.Protocol != revision || len(report.Results) != len(tour) {
		t.Fatalf("want %d results under %s, got: %s", len(tour), revision, printed)
	}
	contains(t, report.Instructions, "find_references")
	sameNames(t, report.Tools, allTools)
	var called []string
	for i, call := range tour {
		contains(t, report.Results[i].text(t, false), call.want...)
		called = append(called, call.Name)
	}
	sameNames(t, called[:len(allTools)], allTools)
}

func typescriptClient(t *testing.T) []string {
	dir := installed(t, "typescript-sdk.txt", func(dir, spec string) {
		output(t, exec.CommandContext(t.Context(), "npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", spec))
	})
	// Node finds packages above the importing file, so run a copy beside them.
	copied, err := os.MkdirTemp(dir, "scripts")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(copied)) })
	must(t, os.CopyFS(copied, os.DirFS("scripts")))
	return []string{"node", filepath.Join(copied, "client.mjs")}
}

func pythonClient(t *testing.T) []string {
	system, python := "python3", "bin/python"
	if runtime.GOOS == "windows" {
		system, python = "python", "Scripts/python.exe"
	}
	dir := installed(t, "python-sdk.txt", func(dir, spec string) {
		output(t, exec.CommandContext(t.Context(), system, "-m", "venv", dir))
		output(t, exec.CommandContext(t.Context(), filepath.Join(dir, python), "-m", "pip", "install", "--quiet", spec))
	})
	script, err := filepath.Abs("scripts/client.py")
	must(t, err)
	return []string{filepath.Join(dir, python), script}
}

// installed returns the cache folder of the package that a file pins, and fills
// it if no earlier run has finished doing so.
func installed(t *testing.T, pinFile string, install func(dir, spec string)) string {
	t.Helper()
	pin, err := os.ReadFile(filepath.Join("scripts", pinFile))
	must(t, err)
	spec := strings.TrimSpace(string(pin))
	cache, err := os.UserCacheDir()
	must(t, err)
	dir := filepath.Join(cache, "lspbridge", "test-tools", strings.NewReplacer("/", "-", "==", "-").Replace(spec))
	must(t, os.MkdirAll(filepath.Dir(dir), 0o700))
	lock := flock.New(dir + ".lock")
	must(t, lock.Lock())
	defer lock.Close()
	marker := filepath.Join(dir, "installed")
	if _, err := os.Stat(marker); err != nil {
		must(t, os.RemoveAll(dir))
		must(t, os.Mkdir(dir, 0o700))
		install(dir, spec)
		must(t, os.WriteFile(marker, nil, 0o600))
	}
	return dir
}
