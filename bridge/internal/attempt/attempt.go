// Package attempt is one try at one question about one snapshot. It reads files,
// sends requests to servers, and records what could not be done.
//
// A step that fails does not stop the question. This package records it as a
// gap, which makes the answer incomplete, and the question goes on with what it
// has. So no question can forget a failure. Only a changed file, a dead server or
// the need for another server interrupts, so that the question can be asked again.
package attempt

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/servers"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
)

// Scope is where questions are asked.
type Scope struct {
	Workspace *workspace.Workspace
	Servers   *servers.Set
}

// Limits tune one question.
type Limits struct {
	// JudgeTime caps telling possible from other; negative means no cap.
	JudgeTime time.Duration
	// Context is the number of lines to keep around each hit.
	Context int
	// Editing means that the question plans an edit, which only a file that can see the symbol may block.
	Editing bool
	// OwnVersion sends every request to the server that fits the project's version,
	// and none to a quicker [servers.Set.Navigator].
	OwnVersion bool
}

// Attempt is one try at one question. Its requests are safe for concurrent use.
type Attempt struct {
	*state
	// ctx bounds waiting for servers. See [Attempt.Within].
	ctx context.Context
	// build, if set, is where every file is looked at. See [Attempt.InBuild].
	build servers.Variant
}

// state is shared by an attempt and its copies.
type state struct {
	Scope
	Limits
	Snapshot *workspace.Snapshot

	// caller is the caller's own context. Text search runs under it, and so still
	// finishes after question has run out.
	caller, question context.Context
	interrupt        context.CancelCauseFunc
	// isRetry means that a server has died once already, so another death is a gap.
	isRetry    bool
	background sync.WaitGroup

	mu       sync.Mutex
	sources  map[*workspace.File]*workspace.Source
	located  map[string]*workspace.Source
	matches  map[string]func() []workspace.Match
	mentions map[string]func() []workspace.Match
	// skippedTexts are the files other than code that a search could not list.
	skippedTexts map[string]bool
	leases       map[servers.Request]func() (*servers.Lease, error)
	held         []*servers.Lease
	views        map[*workspace.Source]servers.View
	broken       map[*workspace.Source]func() bool
	memo         map[any]func() any
	gaps         map[string][]string // reason → paths
	notes        []string
	column       columnCursor
	// timingDependent means that asking again could give another answer.
	timingDependent bool
}

// Question is the work of answering. It may be run several times.
type Question func(*Attempt) (*format.Answer, error)

// maxAttempts bounds the retries of a question whose files keep changing.
const maxAttempts = 6

// Run asks about snapshot, or a new one if that is nil. It asks again if a file
// that was read has changed meanwhile, and once more if a server died. Servers
// are waited for until deadline; text search then still finishes.
func (s Scope) Run(ctx context.Context, snapshot *workspace.Snapshot, deadline time.Time, limits Limits, ask Question) (Outcome, error) {
	isRetry := false
	for number := 1; ; number++ {
		if snapshot == nil || number > 1 {
			var err error
			snapshot, err = s.Barrier(ctx)
			if err != nil {
				return Outcome{}, err
			}
		}
		a, end := s.begin(ctx, deadline, limits, snapshot)
		a.isRetry = isRetry
		var answer *format.Answer
		var err error
		crash := recovered(func() { answer, err = ask(a) })
		written := crash == nil && err == nil && answer.Edit != nil && answer.Edit.Applied
		if !written {
			a.checkServers()
		}
		cause := context.Cause(a.question)
		end()

		switch {
		case crash != nil:
			return Outcome{}, crash
		case ctx.Err() != nil:
			return Outcome{}, ctx.Err()
		case written:
			return a.finish(answer), nil
		case errors.Is(cause, errNeedsOwnVersion):
			limits.OwnVersion = true
			continue
		case errors.Is(cause, lspclient.ErrDown):
			// If it was a navigator that died, the other server may well get through.
			isRetry, limits.OwnVersion = true, true
			continue
		}
		changed := errors.Is(cause, workspace.ErrChanged) || errors.Is(err, workspace.ErrChanged) || !a.stillFresh()
		if changed && number < maxAttempts && time.Now().Before(deadline) {
			continue
		}
		if err != nil {
			return Outcome{}, err
		}
		if changed {
			a.Gap("files kept changing while they were searched; ask again")
		}
		return a.finish(answer), nil
	}
}

// Barrier returns a snapshot that reflects every finished write.
func (s Scope) Barrier(ctx context.Context) (*workspace.Snapshot, error) {
	snapshot, err := s.Workspace.Barrier(ctx)
	if err == nil {
		s.Servers.Advance(snapshot)
	}
	return snapshot, err
}

func (s Scope) begin(ctx context.Context, deadline time.Time, limits Limits, snapshot *workspace.Snapshot) (a *Attempt, end func()) {
	timed, cancel := context.WithDeadline(ctx, deadline)
	question, interrupt := context.WithCancelCause(timed)
	a = &Attempt{ctx: question, state: &state{
		Scope: s, Limits: limits, Snapshot: snapshot, caller: ctx, question: question, interrupt: interrupt,
		sources:      map[*workspace.File]*workspace.Source{},
		located:      map[string]*workspace.Source{},
		matches:      map[string]func() []workspace.Match{},
		mentions:     map[string]func() []workspace.Match{},
		skippedTexts: map[string]bool{},
		leases:       map[servers.Request]func() (*servers.Lease, error){},
		views:        map[*workspace.Source]servers.View{},
		broken:       map[*workspace.Source]func() bool{},
		memo:         map[any]func() any{},
		gaps:         map[string][]string{},
	}}
	return a, func() {
		cancel()
		a.background.Wait()
		for _, lease := range a.held {
			lease.Release()
		}
	}
}

// Within returns the same attempt with less time. A request that this limit cuts
// short fails without leaving a gap, so the caller must account for it: see
// [Attempt.OutOfTime]. Call stop when done.
func (a *Attempt) Within(limit time.Duration) (limited *Attempt, stop func()) {
	ctx, cancel := context.WithTimeout(a.ctx, limit)
	return &Attempt{a.state, ctx, a.build}, cancel
}

// OutOfTime reports whether the limit of [Attempt.Within] has run out, and the
// question's own time has not.
func (a *Attempt) OutOfTime() bool { return a.ctx.Err() != nil && a.question.Err() == nil }

// Deadline returns the end of the time for waiting on servers.
func (a *Attempt) Deadline() time.Time {
	deadline, _ := a.question.Deadline()
	return deadline
}

// Subquestion asks about the disk as it is now. Its gaps are its own.
func (a *Attempt) Subquestion(deadline time.Time, ask Question) (Outcome, error) {
	return a.Run(a.caller, nil, deadline, Limits{OwnVersion: a.OwnVersion}, ask)
}

// checkServers catches a wrapper that answers "nothing" just before it reports a dead back end.
func (a *Attempt) checkServers() {
	a.mu.Lock()
	held := a.held
	a.mu.Unlock()
	for _, lease := range held {
		if down := lease.Err(); down != nil {
			a.fail(lease.Profile().Language+" files", down)
		}
	}
}

// stillFresh passes over files other than code. What was read of them is at least as new
// as the question, and no server's reply depends on it.
func (a *Attempt) stillFresh() bool {
	for f := range a.sources {
		if f.Language != nil && !f.Fresh() {
			return false
		}
	}
	return true
}
