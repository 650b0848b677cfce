//go:build unix

package casetest

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lspbridge/lspbridge/cmd/internal/testbuild"
	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/format"
)

// pythonPackages are the libraries that the cases import.
var pythonPackages = strings.Fields("attrs==26.1.0 django==5.2.20 pydantic==2.14.4 pytest==9.2.0 sqlalchemy==2.1.10")

var slow = flag.Bool("slow", false, `also take the steps that begin with "slow"`)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCases(t *testing.T) {
	if testing.Short() {
		t.Skip("needs language servers")
	}
	virtualEnv := must(toolcache.VirtualEnv(t.Context(), pythonPackages))
	modules := must(toolcache.NodeModules(t.Context(), []string{"typescript@7.1.2"}))
	frameworks := must(toolcache.NodeModules(t.Context(), []string{"vue@3.5.48", "svelte@5.63.0"}))
	runCases(t, "testdata/*.txtar", "", filepath.Join(virtualEnv, "bin")+":"+os.Getenv("PATH"),
		"VIRTUAL_ENV="+virtualEnv, "TSC="+filepath.Join(modules, ".bin", "tsc"), "FRAMEWORKS="+frameworks,
		"PYTHONDONTWRITEBYTECODE=1", "PYTEST_ADDOPTS=-q -p no:cacheprovider")
}

// runCases takes the user's configuration, the PATH, and more variables.
func runCases(t *testing.T, pattern, configuration, path string, variables ...string) {
	bin := t.TempDir()
	must(0, testbuild.Programs(bin, "lspbridge"))
	config := filepath.Join(bin, "config.toml")
	must(0, os.WriteFile(config, []byte(configuration), 0o600))
	env := slices.Concat(os.Environ(), variables, []string{"PATH=" + bin + ":" + path, "LSPBRIDGE_CONFIG=" + config})

	files := must(filepath.Glob(pattern))
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runCase(t, must(txtar.ParseFile(file)), env)
		})
	}
}

// project is one case on disk.
type project struct {
	root   string
	env    []string
	log    io.Writer
	checks []string
	// before is what the checks printed before any edit.
	before string
}

func runCase(t *testing.T, archive *txtar.Archive, env []string) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	p := &project{log: t.Output(), root: filepath.Join(dir, "repo"), env: append(slices.Clip(env), "LSPBRIDGE_RUNTIME_DIR="+filepath.Join(dir, "run"))}
	must(0, txtar.Write(archive, p.root))
	defer p.shell("lspbridge stop")

	var steps []string
	for line := range strings.Lines(string(archive.Comment)) {
		switch kind, command, _ := strings.Cut(strings.TrimSpace(line), ": "); kind {
		case "Why":
		case "setup":
			p.shell(command)
		case "check":
			p.checks = append(p.checks, command)
		default:
			if step, isSlow := strings.CutPrefix(strings.TrimSpace(line), "slow "); !isSlow || *slow {
				steps = append(steps, step)
			}
		}
	}
	p.shell("git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm case")
	var passes bool
	if p.before, passes = p.check(); !passes {
		t.Fatalf("the check fails before any edit:\n%s", p.before)
	}
	for _, step := range steps {
		p.shell("git reset -q --hard; git clean -qfd")
		if err := p.step(step); err != nil {
			t.Errorf("%s\n%v", step, err)
		}
	}
}

// shell returns a command's output, and whether it succeeded.
func (p *project) shell(command string) (string, bool) {
	cmd := exec.Command("bash", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stderr = p.root, p.env, p.log
	out, err := cmd.Output()
	return string(out), err == nil
}

var timing = regexp.MustCompile(`[\d.]+s\b|\(cached\)`)

func (p *project) check() (output string, passes bool) {
	passes = true
	for _, command := range p.checks {
		out, ok := p.shell("exec 2>&1; " + command)
		output += fmt.Sprintln(ok, timing.ReplaceAllString(out, ""))
		passes = passes && ok
	}
	return output, passes
}

func (p *project) step(step string) error {
	kind, rest, _ := strings.Cut(step, ": ")
	command, want, _ := strings.Cut(rest, " => ")
	switch kind {
	case "says":
		if out, _ := p.shell(command); !regexp.MustCompile(want).MatchString(out) {
			return fmt.Errorf("got:\n%s", out)
		}
		return nil
	case "resolves", "finds", "omits":
		return p.checkPlaces(kind, command, strings.Fields(want))
	case "then":
		p.shell(command)
	default:
		if err := p.checkEdit(kind, command); err != nil {
			return err
		}
	}
	if _, ok := p.shell(want); !ok {
		return fmt.Errorf("afterwards, this failed: %s", want)
	}
	return nil
}

func (p *project) ask(command string) (answer format.Answer, out string, err error) {
	out, _ = p.shell(command + " --json")
	return answer, out, json.Unmarshal([]byte(out), &answer)
}

func (p *project) checkEdit(kind, command string) error {
	answer, out, err := p.ask(command)
	if err != nil || answer.Edit == nil {
		return fmt.Errorf("no edit in the answer: %s", out)
	}
	status, _ := p.shell("git status --porcelain")
	isMade := status != "" && answer.Edit.Declined == ""
	isWarned := len(answer.Edit.Review)+len(answer.Edit.NewErrors) > 0
	after, _ := p.check()
	works := isMade && len(p.checks) > 0 && after == p.before
	outcomes := map[string]bool{
		"clean":    works && !isWarned,
		"works":    works,
		"warns":    isMade && isWarned,
		"declines": status == "" && answer.Edit.Declined != "",
	}
	if !outcomes[kind] {
		return fmt.Errorf("outcomes: %v\nanswer: %scheck: %s", outcomes, out, after)
	}
	return nil
}

func (p *project) checkPlaces(kind, command string, places []string) error {
	answer, out, err := p.ask(command)
	if err != nil {
		return err
	}
	weak := []format.Verdict{format.Other, format.Mention, format.Unchecked}
	if kind != "finds" {
		weak = append(weak, format.Possible)
	}
	shown := map[string]bool{}
	for _, result := range answer.Results {
		for _, h := range result.Hits {
			if !slices.Contains(weak, h.Verdict) {
				shown[fmt.Sprintf("%s:%d", h.Path, h.Line)] = true
			}
		}
	}
	for _, place := range places {
		if shown[place] == (kind == "omits") {
			return fmt.Errorf("wrong about %s: %s", place, out)
		}
	}
	return nil
}
