package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

const (
	// stopGrace is how long a daemon has to end by itself before it is killed.
	stopGrace = callGrace + 2*time.Second
	// killGrace is how long a killed daemon's servers have to notice and exit.
	killGrace = 5 * time.Second
	// exitPoll is needed because only a parent can wait for a process.
	exitPoll = 5 * time.Millisecond
)

// A process is verifiably this user's daemon for the runtime folder. No other is
// ever sent a signal.
type process interface {
	pid() int
	// resume wakes a process that was suspended, terminate asks it to end, and kill ends it.
	resume()
	terminate()
	kill()
	// remaining lists the daemon and whatever it started, as far as they still run.
	remaining() []int
}

// target is one daemon to stop. It has a link, a process, or both.
type target struct {
	socket string
	// pid may come from a file, so it is only for matching and for messages.
	pid     int
	link    *link
	process process
}

// Stop ends the daemons of every build, and returns how many are gone with their
// servers. Its error gives the process ids of the others.
//
// On Linux it also finds a daemon whose socket was deleted, and kills one that
// does not end by itself. That needs a command line of the form "PROGRAM daemon DIR".
func Stop(ctx context.Context, dir string) (stopped int, err error) {
	targets := findTargets(ctx, dir)
	errs := make([]error, len(targets))
	var stopping sync.WaitGroup
	for i, t := range targets {
		stopping.Go(func() { errs[i] = t.stop(ctx) })
	}
	stopping.Wait()
	for _, err := range errs {
		if err == nil {
			stopped++
		}
	}
	return stopped, errors.Join(errs...)
}

func findTargets(ctx context.Context, dir string) []*target {
	var targets []*target
	entries, _ := os.ReadDir(dir) // no folder, no socket
	for _, entry := range entries {
		base, isSocket := strings.CutSuffix(filepath.Join(dir, entry.Name()), ".sock")
		// The folder may be one that other programs use too. Every daemon has a lock.
		if _, err := os.Lstat(base + ".lock"); !isSocket || err != nil {
			continue
		}
		if l, err := dial(ctx, base+".sock", jsonrpc2.MethodNotFoundHandler); err == nil {
			targets = append(targets, &target{socket: base + ".sock", pid: recordedPID(base), link: l})
		}
	}
	for _, p := range findProcesses(dir) {
		if i := slices.IndexFunc(targets, func(t *target) bool { return t.pid == p.pid() }); i >= 0 {
			targets[i].process = p
		} else {
			targets = append(targets, &target{pid: p.pid(), process: p})
		}
	}
	return targets
}

// recordedPID returns 0 for a daemon of a build that recorded none.
func recordedPID(base string) int {
	data, _ := os.ReadFile(base + ".pid")
	pid, _ := strconv.Atoi(strings.TrimSpace(string(data)))
	return pid
}

func describe(socket string, pid int) string {
	if pid == 0 {
		return "the daemon on " + socket
	}
	return fmt.Sprintf("the daemon (pid %d)", pid)
}

func (t *target) stop(ctx context.Context) error {
	if t.link != nil {
		defer t.link.close()
	}
	if t.process == nil {
		// A daemon of an older build may be another target too, and be killed as that.
		patient, cancel := context.WithTimeout(ctx, stopGrace+killGrace)
		defer cancel()
		if !t.askToStop(patient) {
			return fmt.Errorf("%s does not respond, and is still running", describe(t.socket, t.pid))
		}
		return nil
	}
	graceful, cancel := context.WithTimeout(ctx, stopGrace)
	defer cancel()
	t.process.resume()
	if t.link != nil {
		t.askToStop(graceful)
	} else {
		t.process.terminate()
	}
	left := awaitExit(graceful, t.process)
	if len(left) > 0 && !errors.Is(ctx.Err(), context.Canceled) {
		t.process.kill()
		forced, cancel := context.WithTimeout(ctx, killGrace)
		defer cancel()
		left = awaitExit(forced, t.process)
	}
	if len(left) > 0 {
		return fmt.Errorf("of %s and its servers, these processes are still running: %v", describe(t.socket, t.pid), left)
	}
	return nil
}

// askToStop reports whether the daemon hung up, which is the last thing it does.
func (t *target) askToStop(ctx context.Context) bool {
	_, _ = t.link.conn.Call(ctx, methodStop, nil, nil) // the hang-up is the answer
	select {
	case <-t.link.life.Done():
		return true
	case <-ctx.Done():
		return false
	}
}

// awaitExit returns the processes that are left when ctx ends.
func awaitExit(ctx context.Context, p process) []int {
	for pause := exitPoll; ; pause = min(2*pause, 20*exitPoll) {
		left := p.remaining()
		if len(left) == 0 || ctx.Err() != nil {
			return left
		}
		time.Sleep(pause)
	}
}
