package lspclient

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/lspclient/internal/proc"
)

const (
	defaultStall = 15 * time.Second
	// A stall is sampled several times, so that it is noticed soon after its end.
	samplesPerStall = 5
	busyStalls      = 20
	// idleTicks is the processor time per sample that a runtime's timers use.
	idleTicks = 2
)

// watchdog tells a hung server from a slow one. It runs only while a request is
// pending, so an idle client uses no processor time.
type watchdog struct {
	stall time.Duration
	pid   int
	kill  func(reason string)

	mu           sync.Mutex
	timer        *time.Timer
	due          time.Time     // of the next sample, while a request is pending
	left         time.Duration // until the next sample, while none is
	pending      int
	silent, idle int // consecutive samples
	cpu          int64
}

func (w *watchdog) init(stall time.Duration, pid int, kill func(string)) {
	w.stall, w.pid, w.kill = cmp.Or(stall, defaultStall), pid, kill
	w.timer = time.AfterFunc(time.Hour, w.sample)
	w.timer.Stop()
	w.left = w.stall / samplesPerStall
}

func (w *watchdog) schedule(after time.Duration) {
	w.due = time.Now().Add(after)
	w.timer.Reset(after)
}

// watch marks a request as pending until the returned function is called.
// Silence adds up across requests, so callers that give up early still expose a hang.
func (w *watchdog) watch() (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending++; w.pending == 1 {
		w.schedule(w.left)
	}
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.pending--; w.pending == 0 {
			w.left = w.stall / samplesPerStall
			if w.timer.Stop() {
				w.left = time.Until(w.due)
			}
		}
	}
}

func (w *watchdog) heard() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.silent, w.idle = 0, 0
	if w.left = w.stall / samplesPerStall; w.pending > 0 {
		w.schedule(w.left)
	}
}

func (w *watchdog) sample() {
	usage, measured := proc.Measure(w.pid)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.silent++
	w.idle++
	if change := usage.CPU - w.cpu; !measured || change > idleTicks || change < 0 {
		w.idle = 0
	}
	w.cpu = usage.CPU
	if w.idle >= samplesPerStall || w.silent >= samplesPerStall*busyStalls {
		w.kill(fmt.Sprintf("gave no answer for %v", w.stall/samplesPerStall*time.Duration(w.silent)))
		return
	}
	if w.pending > 0 {
		w.schedule(w.stall / samplesPerStall)
	}
}
