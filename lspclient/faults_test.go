package lspclient_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/lsptest"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

func TestStartFails(t *testing.T) {
	for reason, script := range map[string]lsptest.Script{
		"gave no answer":                 {HangOn: "initialize"},
		"(exit status 3) lsptest: crash": {CrashOn: "initialize"},
	} {
		launch, _ := fakeLaunch(t, script)
		stall := time.Minute
		if script.HangOn != "" {
			stall = shortStall
		}
		_, err := lspclient.Start(t.Context(), launch, lspclient.Options{Stall: stall})
		wantDown(t, err, reason)
	}
}

func TestStartWithoutProgram(t *testing.T) {
	launch, _ := fakeLaunch(t, lsptest.Script{})
	for _, command := range [][]string{{filepath.Join(launch.Folder, "absent")}, nil} {
		launch.Command = command
		if _, err := lspclient.Start(t.Context(), launch, lspclient.Options{}); err == nil || !strings.Contains(err.Error(), "starting fake") {
			t.Errorf("%q: got %v", command, err)
		}
	}
}

func TestStartDeadline(t *testing.T) {
	launch, _ := fakeLaunch(t, lsptest.Script{HangOn: "initialize"})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := lspclient.Start(ctx, launch, lspclient.Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestHang(t *testing.T) {
	t.Parallel()
	c := startFake(t, lsptest.Script{HangOn: references}, shortStall)
	wantDown(t, ask(t.Context(), c), "gave no answer")
	wantDown(t, c.Err(), "gave no answer")
}

func TestHangIsNoticedThoughEveryCallerGivesUpEarly(t *testing.T) {
	t.Parallel()
	c := startFake(t, lsptest.Script{DeafOn: references}, shortStall)
	const patience = shortStall / 25
	for range 30 * shortStall / patience {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		err := ask(ctx, c)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			break
		}
	}
	wantDown(t, c.Err(), "gave no answer")
}

func TestNeverReady(t *testing.T) {
	t.Parallel()
	launch, _ := fakeLaunch(t, lsptest.Script{})
	launch.Profile.ReadyLog = regexp.MustCompile("never logged")
	wantDown(t, ask(t.Context(), start(t, launch, shortStall)), "gave no answer")
}

func TestStoppedReading(t *testing.T) {
	t.Parallel()
	c := startFake(t, lsptest.Script{DeafOn: "initialized"}, shortStall)
	const moreThanAPipeHolds = 1 << 20
	must(t, c.Open(scratch(c, strings.Repeat("x", moreThanAPipeHolds))))
	wantDown(t, ask(t.Context(), c), "gave no answer")
}

func TestStrayOutput(t *testing.T) {
	c := startFake(t, lsptest.Script{Stray: true}, 0)
	for range 3 {
		must(t, ask(t.Context(), c))
	}
	if c.Version() != "fake" {
		t.Errorf("version %q", c.Version())
	}
}

func TestCrashFailsPendingCalls(t *testing.T) {
	c := startFake(t, lsptest.Script{HangOn: references, CrashOn: definition}, 0)
	errs := make(chan error)
	for range 3 {
		go func() { errs <- ask(t.Context(), c) }()
	}
	await(t, c, references, references, references)
	_, err := c.Definition(t.Context(), scratch(c, ""), 0)
	for _, err := range []error{err, <-errs, <-errs, <-errs, ask(t.Context(), c), c.Open(scratch(c, ""))} {
		wantDown(t, err, "(exit status 3) lsptest: crash")
	}
}

// giveUpOnSearch asks for references, and cancels the context once the server has the request.
func giveUpOnSearch(t *testing.T, c *lspclient.Client) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	errs := make(chan error)
	go func() { errs <- ask(ctx, c) }()
	await(t, c, references)
	cancel()
	if err := <-errs; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCancellation(t *testing.T) {
	c := startFake(t, lsptest.Script{HangOn: references}, 0)
	giveUpOnSearch(t, c)
	await(t, c, "$/cancelRequest")
}

func TestSearchThatCannotBeCancelledIsOnlyAbandoned(t *testing.T) {
	launch, _ := fakeLaunch(t, lsptest.Script{HangOn: references, CrashOn: "$/cancelRequest"})
	launch.Profile.CannotCancelSearch = true
	c := start(t, launch, 0)
	giveUpOnSearch(t, c)
	await(t, c, references) // A cancellation would have crashed the server by now.
}

func TestDeadlineLeavesTheServerUp(t *testing.T) {
	c := startFake(t, lsptest.Script{HangOn: references}, 0)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if err := ask(ctx, c); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	_, err := c.Definition(t.Context(), scratch(c, ""), 0)
	must(t, err)
}

func TestDroppedRequestIsRepeated(t *testing.T) {
	c := startFake(t, lsptest.Script{DropOn: references}, 0)
	must(t, ask(t.Context(), c))
	await(t, c, references, references)
}

func wantFailure(t *testing.T, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "lsptest: failure") {
		t.Fatalf("got %v, want the server's message", err)
	}
	if errors.Is(err, lspclient.ErrDown) || errors.Is(err, lspclient.ErrUnsupported) {
		t.Errorf("%v is not an ordinary error", err)
	}
}

func TestErrorReplyFailsOnlyItsRequest(t *testing.T) {
	c := startFake(t, lsptest.Script{FailOn: references}, 0)
	for range 2 {
		wantFailure(t, ask(t.Context(), c))
		_, err := c.Definition(t.Context(), scratch(c, ""), 0)
		must(t, err)
	}
}

func TestErrorReplyToInitializeFailsTheStart(t *testing.T) {
	launch, _ := fakeLaunch(t, lsptest.Script{FailOn: "initialize", Lives: 1})
	_, err := lspclient.Start(t.Context(), launch, lspclient.Options{})
	wantFailure(t, err)
	must(t, ask(t.Context(), start(t, launch, 0)))
}

func TestFailedNotificationGetsNoReply(t *testing.T) {
	c := startFake(t, lsptest.Script{FailOn: "initialized"}, 0)
	await(t, c, "initialized")
	must(t, ask(t.Context(), c))
}

func TestCloseEndsPendingCalls(t *testing.T) {
	t.Parallel()
	for _, script := range []lsptest.Script{{HangOn: references}, {HangOn: references, DeafOn: "shutdown"}} {
		c := startFake(t, script, 0)
		errs := make(chan error)
		go func() { errs <- ask(t.Context(), c) }()
		await(t, c, references)
		c.Close()
		wantDown(t, <-errs, "was stopped")
	}
}

func TestPushedDiagnosticsHonourCancellation(t *testing.T) {
	c := startFake(t, lsptest.Script{}, 0)
	errs := make(chan error)
	diagnose := func(ctx context.Context) {
		_, err := c.Diagnostics(ctx, scratch(c, ""))
		errs <- err
	}
	first, cancelFirst := context.WithCancel(t.Context())
	go diagnose(first)
	await(t, c, "textDocument/didOpen")
	second, cancelSecond := context.WithCancel(t.Context())
	go diagnose(second)
	for _, cancel := range []func(){cancelSecond, cancelFirst} {
		cancel()
		if err := <-errs; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTrimKeepsPinnedDocuments(t *testing.T) {
	c := startFake(t, lsptest.Script{}, 0)
	pinned := write(t, filepath.Join(c.Launch().Folder, "pinned.go"), "package p")
	for _, sameTime := range []bool{true, false} {
		must(t, c.FilesChanged(t.Context(), []lspclient.Change{{Path: pinned.Path, Kind: lspclient.Modified, SameTime: sameTime}}))
		for i := range 4 {
			must(t, c.Open(write(t, filepath.Join(c.Launch().Folder, fmt.Sprint(i, ".go")), "package p")))
		}
		if c.Trim(2); c.OpenCount() != 2 {
			t.Errorf("%d documents are open, want 2", c.OpenCount())
		}
		if c.Trim(0); (c.OpenCount() == 1) != sameTime {
			t.Errorf("same time %v: %d documents are open", sameTime, c.OpenCount())
		}
	}
}

func TestMemory(t *testing.T) {
	if got := startFake(t, lsptest.Script{}, 0).Memory(); (got > 1<<20) == (runtime.GOOS == "windows") {
		t.Errorf("got %d bytes", got)
	}
}

func TestNullReportIsNotACleanFile(t *testing.T) {
	launch, _ := fakeLaunch(t, lsptest.Script{})
	launch.Profile.Diagnostics = profile.Pull
	c := start(t, launch, 0)
	if _, err := c.Diagnostics(t.Context(), scratch(c, "")); err == nil || !strings.Contains(err.Error(), "did not check") {
		t.Errorf("got %v", err)
	}
}

func TestServerThatCannotRecoverFromACancellationIsDown(t *testing.T) {
	c := startFake(t, lsptest.Script{FailOn: references, Failure: "this._token.cancel is not a function"}, 0)
	wantDown(t, ask(t.Context(), c), "can no longer search for references")
}

// The fake answers neither of two requests until it has both.
func TestOneRequestAtATime(t *testing.T) {
	t.Parallel()
	launch, _ := fakeLaunch(t, lsptest.Script{})
	launch.Profile.OneRequestAtATime = true
	c := start(t, launch, shortStall)
	failures := make(chan error)
	for range 2 {
		go func() {
			_, err := c.Raw(t.Context(), lsptest.Await, fmt.Appendf(nil, "[%[1]q, %[1]q]", lsptest.Await))
			failures <- err
		}()
	}
	wantDown(t, <-failures, "gave no answer")
	wantDown(t, <-failures, "gave no answer")
}
