package experiment

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/lspbridge/lspbridge/cmd/internal/toolcache"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/mcpclient"
)

// setupTimeout bounds each warm-up, handshake and check.
const setupTimeout = 15 * time.Minute

// A runner holds what the episodes of one run share.
type runner struct {
	*Plan
	scratch  string
	snapshot corpus.Corpus
	versions map[string]map[string]string // by arm
}

// Run does the pending episodes one at a time, and calls finished after recording each.
// A fault of the agent is a result. Any other fault ends the run, and records nothing.
func (p *Plan) Run(ctx context.Context, finished func(Record)) (err error) {
	out := p.opts.Out
	if err := os.MkdirAll(out, 0o750); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(out, ".lock"))
	if locked, err := lock.TryLock(); err != nil || !locked {
		return cmp.Or(err, fmt.Errorf("another run is writing to %s", out))
	}
	defer func() { _ = lock.Unlock() }()
	if now, err := readRecords(out); err != nil || now.intact != p.intact {
		return cmp.Or(err, fmt.Errorf("another run has just written to %s; try again", out))
	}

	// The name is short because it holds a socket, and depends only on the
	// output folder so that the daemon of a killed run can be found.
	r := &runner{Plan: p, scratch: filepath.Join(resolve(os.TempDir()), "lb-"+digest(resolve(out))), versions: map[string]map[string]string{}}
	if err := cmp.Or(r.cleanUp(ctx), os.Mkdir(r.scratch, 0o700)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.cleanUp(ctx)) }()
	if err := r.prepare(ctx); err != nil {
		return err
	}
	if err := p.writeManifest(); err != nil {
		return err
	}
	log, err := openRecords(out, p.intact)
	if err != nil {
		return err
	}
	defer log.Close()
	for _, e := range p.Pending {
		record, err := r.episode(ctx, e)
		if err != nil {
			return fmt.Errorf("arm %q, task %q: %w", e.Arm, e.Task, err)
		}
		if err := cmp.Or(json.NewEncoder(log).Encode(record), log.Sync()); err != nil {
			return err
		}
		finished(record)
	}
	return nil
}

func (p *Plan) writeManifest() error {
	s := p.spec
	m := Manifest{Version: formatVersion, Name: s.Name, Arms: s.armNames(), Models: s.Models, Repeats: s.Repeats, Comparisons: s.Comparisons}
	for _, task := range s.Tasks {
		m.Questions = append(m.Questions, Question{task.Name, task.Stratum, task.Prompt})
	}
	content, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(p.opts.Out, manifestFile), bytes.NewReader(content))
}

func (r *runner) runtimeDir() string { return filepath.Join(r.scratch, "run") }

func (r *runner) env() []string { return []string{"LSPBRIDGE_RUNTIME_DIR=" + r.runtimeDir()} }

func (r *runner) paths(root string) []string {
	return []string{"{root}", root, "{experiment_dir}", filepath.Dir(r.spec.path)}
}

// step runs a command that is not the agent.
func (r *runner) step(ctx context.Context, root string, argv ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	return toolcache.Run(ctx, root, r.env(), expand(argv, r.paths(root)...)...)
}

func (r *runner) stopDaemon(ctx context.Context) error {
	if _, err := os.Stat(r.runtimeDir()); err != nil || r.opts.Lspbridge == "" {
		return nil
	}
	_, err := r.step(context.WithoutCancel(ctx), "", r.opts.Lspbridge, "stop")
	return err
}

func (r *runner) cleanUp(ctx context.Context) error {
	return errors.Join(r.stopDaemon(ctx), os.RemoveAll(r.scratch))
}

// prepare takes the copy that episodes start from, and tries everything that
// can be tried before an agent costs money.
func (r *runner) prepare(ctx context.Context) (err error) {
	if len(r.Pending) == 0 {
		return nil
	}
	if r.snapshot, err = r.corpus.Copy(filepath.Join(r.scratch, "snapshot")); err != nil {
		return err
	}
	for _, path := range r.withheld() {
		if err := os.RemoveAll(r.snapshot.Path(path)); err != nil {
			return err
		}
	}
	if err := r.findProgram(r.agent.Command[0]); err != nil {
		return fmt.Errorf("the agent: %w; --stand-in rehearses without one", err)
	}
	shared := map[string]string{
		"lspbench": ownVersion(), "platform": runtime.GOOS + "/" + runtime.GOARCH,
		"repository": strings.TrimSpace(r.corpus.Name+" "+r.corpus.Version) + ", content " + r.content,
	}
	if shared["agent"], err = r.version(ctx, r.agent.Version); err != nil {
		return err
	}
	for _, e := range r.Pending {
		if len(e.task.Check) > 0 {
			if err := r.findProgram(e.task.Check[0]); err != nil {
				return fmt.Errorf("the check of task %q: %w", e.Task, err)
			}
		}
		if r.versions[e.Arm] == nil {
			r.versions[e.Arm] = maps.Clone(shared)
			if err := r.tryServer(ctx, e.arm, r.versions[e.Arm]); err != nil {
				return fmt.Errorf("arm %q: %w", e.Arm, err)
			}
		}
	}
	return nil
}

func (r *runner) findProgram(name string) error {
	name = expand([]string{name}, r.paths(r.snapshot.Root)...)[0]
	relative := !filepath.IsAbs(name) && filepath.Base(name) != name
	if relative {
		name = filepath.Join(r.snapshot.Root, name)
	}
	_, err := exec.LookPath(name)
	if err != nil && relative {
		return fmt.Errorf("%w (commands run in a copy of the repository; {experiment_dir} is the experiment file's folder)", err)
	}
	return err
}

func (r *runner) version(ctx context.Context, argv []string) (string, error) {
	if len(argv) == 0 {
		return "", nil
	}
	out, err := r.step(ctx, r.snapshot.Root, argv...)
	first, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	return strings.TrimSpace(first), err
}

func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}

// tryServer lists an arm's tools, which shows that its flags are right.
func (r *runner) tryServer(ctx context.Context, arm Arm, versions map[string]string) (err error) {
	if !arm.hasServer() {
		return nil
	}
	// lspbridge gets an empty folder, where it has nothing to load.
	root, version := filepath.Join(r.scratch, "trial"), arm.Version
	defer func() { err = errors.Join(err, r.stopDaemon(ctx), os.RemoveAll(root)) }()
	switch {
	case arm.Serve == nil:
		_, err = r.snapshot.Copy(root)
	case r.opts.Lspbridge == "":
		err = errors.New("no lspbridge binary beside lspbench or on PATH; pass --lspbridge")
	default:
		version, err = []string{r.opts.Lspbridge, "version"}, os.Mkdir(root, 0o700)
	}
	if err != nil {
		return err
	}
	if versions["server"], err = r.version(ctx, version); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, setupTimeout)
	defer cancel()
	argv := r.serverCommand(arm, root, os.DevNull)
	if arm.Serve != nil {
		argv = append(argv, "--no-daemon")
		// Every build from source may call itself devel.
		binary, err := os.ReadFile(r.opts.Lspbridge)
		if err != nil {
			return err
		}
		versions["lspbridge sha256"] = fmt.Sprintf("%x", sha256.Sum256(binary))
	}
	client, err := mcpclient.Start(ctx, child.Command{Argv: argv, Dir: root, Env: r.env()})
	if err != nil {
		return err
	}
	defer client.Close()
	tools, err := client.Tools(ctx)
	versions["tool descriptions"] = digest(client.Instructions, tools)
	return err
}
