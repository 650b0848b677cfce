package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxOutputBytes = 64 << 20
	maxKeptBytes   = 16 << 10 // of an answer or error in a record; the logs have all of it
)

func (r *runner) episode(ctx context.Context, e Episode) (record Record, err error) {
	record = Record{
		Version: formatVersion, Key: e.Key, Stratum: e.task.Stratum, Setup: e.setup, StandIn: r.agent.Preset == StandIn,
		Started: time.Now().UTC(), Status: OK, Calls: []Call{}, Versions: maps.Clone(r.versions[e.Arm]), Logs: "logs/" + digest(e.Key),
	}
	// A fresh name keeps the agent of a killed run out of this copy.
	dir, err := os.MkdirTemp(r.scratch, "")
	if err != nil {
		return record, err
	}
	// What cannot be cleared away here is reported when the run ends, and must
	// not lose an episode that has been paid for.
	defer func() { _, _ = r.stopDaemon(ctx), os.RemoveAll(dir) }()
	clean, err := r.snapshot.Copy(filepath.Join(dir, "repo"))
	if err != nil {
		return record, err
	}
	logs := filepath.Join(r.opts.Out, filepath.FromSlash(record.Logs))
	if err := cmp.Or(os.RemoveAll(logs), os.MkdirAll(logs, 0o750)); err != nil {
		return record, err
	}
	start := time.Now()
	if err := r.warm(ctx, e.arm, clean.Root, record.Versions); err != nil {
		return record, fmt.Errorf("warming up: %w", err)
	}
	record.WarmSeconds = time.Since(start).Seconds()
	if err := r.act(ctx, e, clean.Root, logs, &record); err != nil {
		return record, err
	}
	if err := r.mark(ctx, e.task, clean.Root, logs, &record); err != nil {
		return record, err
	}
	if record.CallsFrom != "" && len(record.Calls) == 0 {
		record.Flags = append(record.Flags, NoToolCall)
	}
	if !e.arm.OwnSearch && !r.agent.canDenySearch() {
		record.Flags = append(record.Flags, SearchNotDenied)
	}
	record.Answer, record.Error = clip(record.Answer), clip(record.Error)
	maps.DeleteFunc(record.Versions, func(_, version string) bool { return version == "" })
	return record, nil
}

func clip(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxKeptBytes)], "")
}

func (r *runner) serverCommand(arm Arm, root, trace string) []string {
	if arm.Serve == nil {
		return expand(arm.Server, r.paths(root)...)
	}
	return append([]string{r.opts.Lspbridge, "serve", "--root", root, "--trace", trace}, arm.Serve...)
}

// workspaceFlags picks the flags that choose a workspace in the daemon. If warm
// did not get them too, it would load another workspace than the agent's.
func workspaceFlags(serve []string) (flags []string) {
	for i, flag := range serve {
		name, _, _ := strings.Cut(flag, "=")
		if slices.Contains([]string{"--server", "--no-watch", "--no-install"}, name) || i > 0 && serve[i-1] == "--server" {
			flags = append(flags, flag)
		}
	}
	return flags
}

func (r *runner) warm(ctx context.Context, arm Arm, root string, versions map[string]string) error {
	if len(arm.Warm) > 0 {
		_, err := r.step(ctx, root, arm.Warm...)
		return err
	} else if arm.Serve == nil {
		return nil
	}
	out, err := r.step(ctx, root, append([]string{r.opts.Lspbridge, "warm", root, "--json"}, workspaceFlags(arm.Serve)...)...)
	var status struct {
		Servers  []struct{ Name, Version string }
		Problems []any
	}
	if decodeErr := json.Unmarshal(out, &status); err != nil || decodeErr != nil {
		return fmt.Errorf("%w %v; lspbridge doctor says how to fix it", cmp.Or(err, decodeErr), status.Problems)
	}
	for _, server := range status.Servers {
		versions[server.Name] = server.Version
	}
	return nil
}

func (r *runner) writeConfig(path string, arm Arm, root, trace string) error {
	servers := map[string]any{}
	if arm.hasServer() {
		argv := r.serverCommand(arm, root, trace)
		// Some hosts pass a server only the variables that its entry names.
		servers[serverName] = map[string]any{"command": argv[0], "args": argv[1:], "env": map[string]string{"LSPBRIDGE_RUNTIME_DIR": r.runtimeDir()}}
	}
	content, err := json.Marshal(map[string]any{"mcpServers": servers})
	return cmp.Or(err, os.WriteFile(path, content, 0o600))
}

// act runs the agent and records what it did.
func (r *runner) act(ctx context.Context, e Episode, root, logs string, record *Record) error {
	config, trace := filepath.Join(root, "..", "mcp.json"), filepath.Join(logs, "trace.jsonl")
	if err := r.writeConfig(config, e.arm, root, trace); err != nil {
		return err
	}
	prompt := strings.TrimSpace(strings.TrimSpace(e.task.Prompt) + "\n\n" + e.arm.Prompt)
	argv, input := r.agent.Command, prompt
	if r.agent.uses("{prompt}") {
		input = ""
	}
	if !e.arm.OwnSearch {
		argv = slices.Concat(argv, r.agent.DenySearch)
	}
	argv = expand(argv, append(r.paths(root), "{prompt}", prompt, "{model}", e.Model, "{mcp_config}", config,
		"{own_search}", strconv.FormatBool(e.arm.OwnSearch), "{builtin_tools}", builtinTools(e.arm, e.task))...)

	start := time.Now()
	failure, err := r.supervise(ctx, argv, root, input, filepath.Join(logs, "agent"), r.spec.timeout)
	if err != nil {
		return err
	}
	record.Seconds = time.Since(start).Seconds()
	output, outputErr := readAtMost(filepath.Join(logs, "agent.out"), maxOutputBytes)
	if r.agent.Output == claudeStream {
		outputErr = cmp.Or(outputErr, record.readStream(output, e.arm))
	} else {
		record.Answer = string(asSaved(output))
		if e.arm.Serve != nil {
			calls, err := readAtMost(trace, maxOutputBytes)
			if !errors.Is(err, fs.ErrNotExist) { // the agent may never have started the server
				outputErr = cmp.Or(outputErr, err)
			}
			record.readTrace(calls, e.arm)
		}
	}
	if errors.Is(failure, context.DeadlineExceeded) {
		record.Status, record.Error = TimedOut, "no answer within "+r.spec.Timeout
	} else if failure = errors.Join(failure, outputErr); failure != nil {
		record.Status, record.Error = Failed, strings.ReplaceAll(failure.Error(), "\n", "; ")
	}
	return nil
}

// mark scores an episode. One that failed or timed out scores 0, whatever it left behind.
func (r *runner) mark(ctx context.Context, task Task, root, logs string, record *Record) error {
	score := 0.0
	switch {
	case record.Status != OK:
	case len(task.Check) == 0:
		score = task.score(record.Answer, root)
	default:
		failure, err := r.supervise(ctx, expand(task.Check, r.paths(root)...), root, record.Answer, filepath.Join(logs, "check"), setupTimeout)
		if err != nil {
			return err
		} else if failure == nil {
			score = 1
		}
	}
	record.Success = score == 1
	if len(task.Set) > 0 {
		record.F1 = &score
	}
	return nil
}

// supervise runs a command with its output in log.out and log.err, and then ends
// whatever it started. A failure is the command's own; an error is not.
func (r *runner) supervise(ctx context.Context, argv []string, root, input, log string, timeout time.Duration) (failure, err error) {
	stdout, err := os.Create(log + ".out")
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	stderr, err := os.Create(log + ".err")
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = root, strings.NewReader(input), stdout, stderr
	cmd.Env, cmd.WaitDelay = append(cmd.Environ(), r.env()...), 2*time.Second
	sweep := isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	failure = cmd.Wait()
	sweep()
	if failure != nil {
		failure = cmp.Or(limited.Err(), failure)
	}
	return failure, ctx.Err()
}
