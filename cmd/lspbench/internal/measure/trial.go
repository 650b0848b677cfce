package measure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

// peerRepeats is how many of its questions a peer is asked twice. The strata take turns,
// so that is five of each. Peers keep no answers, and all would double the time of a run.
const peerRepeats = 20

// A trial takes one arm through one corpus.
type trial struct {
	*Bench
	stage  *stage
	plan   plan
	result results.Arm

	arm     arm.Arm
	scratch corpus.Corpus
	session arm.Session
	// coldOutlines are the texts of result.ColdOutlines.
	coldOutlines []string
}

// run returns an error only if the arm could not be started at all.
func (t *trial) run(ctx context.Context) error {
	defer t.stop(ctx)
	starts := t.Starts
	if arm.IsPeer(t.result.Name) {
		starts = 1
	}
	if t.result.Name == arm.Inline {
		if err := t.askWithNothingRunning(ctx); err != nil {
			return err
		}
	}
	for range starts {
		t.stop(ctx)
		if err := t.prepare(ctx, 1); err != nil {
			return err
		}
		if err := t.coldStart(ctx); err != nil {
			return err
		}
	}
	if t.arm.Warm != nil {
		var err error
		if t.result.WarmMS, err = timed(ctx, t.IndexTimeout, t.arm.Warm); err != nil {
			t.note("warming failed: %s", t.stage.anonymize(err))
		}
	}
	t.askQuestions(ctx)
	t.result.Memory = t.session.Memory(ctx)
	t.compareOutlines(ctx)
	if err := t.askAfterEdits(ctx); err != nil {
		return err
	}
	for range starts {
		t.disconnect(ctx)
		sample, err := t.launch(ctx, t.plan.opening)
		if err != nil {
			t.note("a new client failed: %s", t.stage.anonymize(err))
			break
		}
		t.result.NewClient = append(t.result.NewClient, sample)
	}
	return nil
}

func (t *trial) prepare(ctx context.Context, times int) (err error) {
	t.arm, t.scratch, err = t.stage.set(ctx, t.result.Name, times)
	t.result.Version = t.arm.Version
	return err
}

func (t *trial) coldStart(ctx context.Context) error {
	if t.arm.Index != nil {
		var err error
		// Tools index lazily too, so the questions are still worth asking.
		t.result.IndexMS, err = timed(ctx, t.IndexTimeout, t.arm.Index)
		if errors.Is(err, context.DeadlineExceeded) {
			// The error would only add the end of a progress bar.
			t.note("indexing did not finish within %s", t.IndexTimeout)
		} else if err != nil {
			t.note("indexing did not finish: %s", t.stage.anonymize(err))
		}
	}
	sample, err := t.launch(ctx, t.plan.opening)
	if err != nil {
		return err
	}
	sample.MS += t.result.IndexMS
	t.result.Cold = append(t.result.Cold, sample)
	return nil
}

// launch starts a client and asks a question, timing the two together.
func (t *trial) launch(ctx context.Context, q oracle.Question) (results.Sample, error) {
	ms, err := timed(ctx, t.CallTimeout, t.connect)
	if err != nil {
		return results.Sample{}, err
	}
	sample, _ := t.ask(ctx, q)
	sample.MS += ms
	return sample, nil
}

func (t *trial) connect(ctx context.Context) (err error) {
	t.session, err = t.arm.Connect(ctx)
	return err
}

func (t *trial) askQuestions(ctx context.Context) {
	started, limit := time.Now(), t.PeerTimeout
	if t.result.Name == arm.Serena {
		limit = t.SerenaTimeout
	}
	for i, q := range t.plan.questions {
		if ctx.Err() != nil || arm.IsPeer(t.result.Name) && time.Since(started) > limit {
			t.note("stopped after %d of %d questions, at the time limit of %s", i, len(t.plan.questions), limit)
			return
		}
		sample, _ := t.ask(ctx, q)
		if sample.Error == "" && (!arm.IsPeer(t.result.Name) || i < peerRepeats) {
			if _, ms, err := t.call(ctx, q); err == nil {
				sample.RepeatMS = ms
			} else {
				t.note("repeating %s failed: %s", sample.Symbol, t.stage.anonymize(err))
			}
		}
		t.result.Questions = append(t.result.Questions, sample)
	}
}

func (t *trial) call(ctx context.Context, q oracle.Question) (answer arm.Answer, ms float64, err error) {
	ms, err = timed(ctx, t.CallTimeout, func(ctx context.Context) (err error) {
		answer, err = t.session.Ask(ctx, q)
		return err
	})
	return answer, ms, err
}

// ask asks once, and scores the answer after the clock has stopped.
func (t *trial) ask(ctx context.Context, q oracle.Question) (results.Sample, arm.Answer) {
	answer, ms, err := t.call(ctx, q)
	sample := results.Sample{
		Stratum: q.Stratum, Symbol: q.Symbol.Qualified(), MS: ms,
		Files: scoreFiles(q, answer.Hits), Source: answer.Source, Calls: len(answer.Calls), Partial: answer.Partial,
	}
	for _, call := range answer.Calls {
		sample.Bytes += len(call.Response)
	}
	if !answer.FilesOnly {
		sample.Lines = new(score(q, answer.Hits))
	}
	if err == nil {
		sample.Tokens, err = countTokens(answer.Calls)
	}
	if err == nil && !answer.Source && !answer.FilesOnly {
		further := reads(t.scratch, answer.Hits)
		sample.Reads = len(further)
		sample.ReadTokens, err = countTokens(further)
	}
	if err != nil {
		sample.Error = t.stage.anonymize(err)
	}
	if t.Transcript != nil {
		for _, call := range answer.Calls {
			_, _ = fmt.Fprintf(t.Transcript, "=== %s, %s: %s\n%s\n", t.scratch.Name, t.result.Name, call.Request, call.Response)
		}
	}
	return sample, answer
}

func (t *trial) disconnect(ctx context.Context) {
	if t.session != nil {
		t.session.Close(ctx)
		t.session = nil
	}
}

// stop ends all of the arm's processes, also after an interrupt.
func (t *trial) stop(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	t.disconnect(ctx)
	if t.arm.Stop != nil {
		if _, err := timed(ctx, t.CallTimeout, t.arm.Stop); err != nil {
			t.note("stopping failed: %s", t.stage.anonymize(err))
		}
	}
	t.arm = arm.Arm{}
}

func (t *trial) note(format string, args ...any) {
	t.result.Notes = append(t.result.Notes, fmt.Sprintf(format, args...))
}

// timed runs a step under a time limit, and returns how many milliseconds it took.
func timed(ctx context.Context, limit time.Duration, step func(context.Context) error) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	started := time.Now()
	err := step(ctx)
	return float64(time.Since(started).Microseconds()) / 1000, err
}
