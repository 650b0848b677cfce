package lspclient_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func childrenOf(t *testing.T, parent int) []int {
	t.Helper()
	stats, err := filepath.Glob("/proc/[0-9]*/stat")
	must(t, err)
	var children []int
	for _, name := range stats {
		data, _ := os.ReadFile(name) // The process may have ended.
		if fields := bytes.Fields(data[bytes.LastIndexByte(data, ')')+1:]); len(fields) > 1 && string(fields[1]) == strconv.Itoa(parent) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(name)))
			children = append(children, pid)
		}
	}
	return children
}

func TestDeadTSServerIsNeverAnEmptyAnswer(t *testing.T) {
	t.Parallel()
	launch, library := realLaunch(t, "tsserver", typeScriptSample)
	c := start(t, launch, 0)
	wantReferences(t, c, library, 1)
	children := childrenOf(t, c.PID())
	if len(children) != 1 {
		t.Fatalf("the wrapper has the children %v, want one tsserver", children)
	}
	// Stopped first, so that some requests are pending when it dies.
	must(t, syscall.Kill(children[0], syscall.SIGSTOP))
	errs := make(chan error)
	const callers = 8
	for i := range callers {
		go func() {
			_, err := c.References(t.Context(), library, strings.Index(typeScriptSample.library, "greet"))
			errs <- err
		}()
		if i == callers/2 {
			_, _ = c.Raw(t.Context(), "unknown/method", nil) // a round trip through the wrapper alone
			must(t, syscall.Kill(children[0], syscall.SIGKILL))
		}
	}
	for range callers {
		wantDown(t, <-errs, "tsserver")
	}
}
