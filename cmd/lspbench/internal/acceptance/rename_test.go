//go:build corpus

package acceptance

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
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

// The renames pile up, so that one run of the compiler checks them all.
func TestRenamesCompileAndComeBack(t *testing.T) {
	for _, name := range []string{"requests", "superset", "zod", "rxjs", "gotools"} {
		t.Run(name, func(t *testing.T) {
			w := open(t, name)
			before := w.compilerErrors()
			overridden := func(q oracle.Question) bool { return len(q.Truth.Overrides) > 0 }
			questions := w.questions(6, overridden)
			withOverrides := len(questions)
			questions = append(questions, w.questions(20-withOverrides, func(q oracle.Question) bool { return !overridden(q) })...)
			var done []oracle.Symbol
			for _, q := range questions {
				s := q.Symbol
				edit := w.ask("rename", fmt.Sprint(s.Path, ":", s.Line), s.Name+suffix).Edit
				if !edit.Applied {
					t.Logf("%s declined: %s", s.Qualified(), edit.Declined)
					continue
				}
				if len(edit.NewErrors) == 0 {
					done = append(done, s)
					continue
				}
				// A class that matches an interface without naming it cannot be followed.
				// The answer has said so, and the compiler below checks the silent ones.
				if t.Logf("EXCEPTION: %s reports %d new errors: %s", s.Qualified(), len(edit.NewErrors), edit.NewErrors[0].Note); w.Language != corpus.TypeScript {
					t.Fail()
				}
				w.ask("rename", fmt.Sprint(s.Path, ":", s.Line), s.Name)
			}
			if fresh := without(w.compilerErrors(), before); len(fresh) > 0 {
				t.Errorf("new errors: %s", brief(fresh))
			}
			for _, s := range slices.Backward(done) {
				if edit := w.ask("rename", fmt.Sprint(s.Path, ":", s.Line), s.Name).Edit; !edit.Applied {
					t.Errorf("renaming %s back was declined: %s", s.Qualified(), edit.Declined)
				}
			}
			if diff := w.exec("git", "diff", "-U0"); diff != "" {
				t.Errorf("renaming back left:\n%.1500s", diff)
			}
			t.Logf("%d of %d renamed cleanly, %d sampled with overrides; %d errors before", len(done), len(questions), withOverrides, len(before))
		})
	}
}
