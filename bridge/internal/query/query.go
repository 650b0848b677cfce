// Package query answers one question about one snapshot. Text search finds the
// candidates, and language servers judge them.
//
// A step that fails does not stop the question. It records a gap, which makes
// the answer incomplete, and the question goes on with what it has. Only a
// changed file or a dead server interrupts, so that the question can be retried.
package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
}

// Query is one attempt at one question.
type Query struct {
	Scope
	Limits
	snapshot *workspace.Snapshot
	// ctx bounds waiting for servers; outer is the caller's own.
	ctx, outer context.Context
	interrupt  context.CancelCauseFunc
	// patient means that a dead server is a gap, not a reason to retry.
	patient bool

	mu       sync.Mutex
	sources  map[*workspace.File]*workspace.Source
	located  map[string]*workspace.Source
	leases   map[leaseKey]func() (*servers.Lease, error)
	held     []*servers.Lease
	views    map[*workspace.Source]servers.View
	gaps     map[string][]string // reason → paths
	notes    []string
	variable bool // the answer depends on timing

	occurrences map[string][]workspace.Match
	column      columnCursor
}

type leaseKey struct {
	language string
	variant  servers.Variant
}

// Outcome is an answer, and what it takes to reuse it.
type Outcome struct {
	Answer   *format.Answer
	Snapshot *workspace.Snapshot
	// Reusable answers hold while the snapshot and the files in Outside do.
	Reusable bool
	Outside  []*workspace.File
}

// maxAttempts bounds the retries of a question whose files keep changing.
const maxAttempts = 6

// Run asks about snapshot, or a new one if that is nil. It asks again if a file that was
// read has changed meanwhile, and once more if a server died. Servers are waited
// for until deadline; text search then still finishes.
func (s Scope) Run(ctx context.Context, snapshot *workspace.Snapshot, deadline time.Time, limits Limits, ask func(*Query) (*format.Answer, error)) (Outcome, error) {
	deaths := 0
	for attempt := 1; ; attempt++ {
		if snapshot == nil || attempt > 1 {
			var err error
			if snapshot, err = s.Barrier(ctx); err != nil {
				return Outcome{}, err
			}
		}
		q, done := s.newQuery(ctx, deadline, limits, snapshot)
		q.patient = deaths > 0
		var answer *format.Answer
		var err error
		if crash := recovered(func() { answer, err = ask(q) }); crash != nil {
			done()
			return Outcome{}, crash
		}
		for _, lease := range q.held {
			// A wrapper answers "nothing" just before it reports a dead back end.
			if down := lease.Err(); down != nil && (answer == nil || answer.Edit == nil || !answer.Edit.Applied) {
				q.failed(lease.Profile().Language+" files", down)
			}
		}
		cause := context.Cause(q.ctx)
		done()
		if ctx.Err() != nil {
			return Outcome{}, ctx.Err()
		}
		written := err == nil && answer.Edit != nil && answer.Edit.Applied
		changed := !written && (errors.Is(cause, workspace.ErrChanged) || errors.Is(err, workspace.ErrChanged) || !q.stillFresh())
		if errors.Is(cause, lspclient.ErrDown) && !written {
			deaths++
			continue
		}
		if changed && attempt < maxAttempts && time.Now().Before(deadline) {
			continue
		}
		if err != nil {
			return Outcome{}, err
		}
		if changed {
			q.incomplete("files kept changing while they were searched; ask again")
		}
		return q.finish(answer), nil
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

func (s Scope) newQuery(ctx context.Context, deadline time.Time, limits Limits, snapshot *workspace.Snapshot) (q *Query, done func()) {
	q = &Query{
		Scope: s, Limits: limits, snapshot: snapshot, outer: ctx,
		sources: map[*workspace.File]*workspace.Source{}, located: map[string]*workspace.Source{},
		leases: map[leaseKey]func() (*servers.Lease, error){}, views: map[*workspace.Source]servers.View{},
		gaps: map[string][]string{}, occurrences: map[string][]workspace.Match{},
	}
	timed, cancel := context.WithDeadline(ctx, deadline)
	q.ctx, q.interrupt = context.WithCancelCause(timed)
	return q, func() {
		cancel()
		for _, lease := range q.held {
			lease.Release()
		}
	}
}

func (q *Query) stillFresh() bool {
	for f := range q.sources {
		if !f.Fresh() {
			return false
		}
	}
	return true
}

func (q *Query) finish(a *format.Answer) Outcome {
	a.Root, a.Complete = q.Workspace.Root(), len(q.gaps) == 0
	a.Notes = append(q.gapNotes(), q.notes...)
	if a.Results == nil {
		a.Results = []format.Result{}
	}
	for i := range a.Results {
		if a.Results[i].Hits == nil {
			a.Results[i].Hits = []format.Hit{}
		}
	}
	outcome := Outcome{Answer: a, Snapshot: q.snapshot, Reusable: a.Complete && !q.variable}
	for f := range q.sources {
		if f.Outside {
			outcome.Outside = append(outcome.Outside, f)
		}
	}
	return outcome
}

func (q *Query) gapNotes() []string {
	const named = 5
	notes := []string{}
	for _, reason := range slices.Sorted(maps.Keys(q.gaps)) {
		paths := slices.Compact(slices.Sorted(slices.Values(q.gaps[reason])))
		if len(paths) > named {
			paths = append(paths[:named], fmt.Sprintf("and %d more", len(paths)-named))
		}
		if len(paths) > 0 {
			reason += " (not covered: " + strings.Join(paths, ", ") + ")"
		}
		notes = append(notes, reason)
	}
	return notes
}

// incomplete records a gap in the answer.
func (q *Query) incomplete(reason string, paths ...string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.gaps[reason] = append(q.gaps[reason], paths...)
}

func (q *Query) note(format string, args ...any) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if note := fmt.Sprintf(format, args...); !slices.Contains(q.notes, note) {
		q.notes = append(q.notes, note)
	}
}

// failed records that a file could not be covered.
func (q *Query) failed(path string, err error) {
	if errors.Is(err, workspace.ErrChanged) || errors.Is(err, lspclient.ErrDown) && !q.patient {
		q.interrupt(err)
	}
	reason := err.Error()
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Op != "fork/exec" {
		reason = "a file cannot be read: " + pathErr.Err.Error()
	} else if errors.Is(err, context.DeadlineExceeded) {
		reason = "time ran out while " + cmp.Or(q.Servers.Activity(), "a language server was working") + "; ask again shortly"
	}
	q.incomplete(reason, path)
}

// adopt gives each file one Source for the whole question.
func (q *Query) adopt(s *workspace.Source) *workspace.Source {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.sources[s.File] == nil {
		q.sources[s.File] = s
	}
	return q.sources[s.File]
}

// load returns nil, and records a gap, for a file that cannot be read.
func (q *Query) load(f *workspace.File) *workspace.Source {
	s, err := f.Load()
	if err != nil {
		q.failed(f.Path, err)
		return nil
	}
	return q.adopt(s)
}

// matches returns the files in which name occurs as a whole word.
func (q *Query) matches(name string) []workspace.Match {
	found, ok := q.occurrences[name]
	if !ok {
		found = q.searched(workspace.Words(q.outer, q.snapshot.Files, name))
		q.occurrences[name] = found
	}
	return found
}

// searched adopts the result of a text search, and names what it passed over.
func (q *Query) searched(found []workspace.Match, skipped []workspace.Skip, err error) []workspace.Match {
	if err != nil {
		q.failed(".", err)
	}
	var prose []string
	for _, skip := range skipped {
		if skip.Syntax != nil {
			q.failed(skip.Path, skip.Reason)
		} else {
			prose = append(prose, fmt.Sprintf("%s (%v)", skip.Path, cmp.Or(errors.Unwrap(skip.Reason), skip.Reason)))
		}
	}
	if len(prose) > 0 {
		q.note("%d not searched for mentions: %s", len(prose), strings.Join(prose[:min(len(prose), 3)], ", "))
	}
	if len(q.snapshot.Unreadable) > 0 {
		q.incomplete("a folder cannot be read", q.snapshot.Unreadable...)
	}
	for i := range found {
		found[i].Source = q.adopt(found[i].Source)
	}
	return found
}

// pipeline is how many requests wait at a server at once.
const pipeline = 6

// each runs do for every item, several at a time and in order of starting.
func each[T any](items []T, do func(i int, item T)) {
	var next atomic.Int64
	var crash atomic.Pointer[error]
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			if err := recovered(func() { do(i, items[i]) }); err != nil {
				crash.Store(&err)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(pipeline, len(items)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if err := crash.Load(); err != nil {
		panic(*err)
	}
}

// recovered turns a bug in one question into an error, since the daemon serves others too.
func recovered(do func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			err = fmt.Errorf("lspbridge has a bug: %v", cause)
		}
	}()
	do()
	return nil
}
