// Package measure puts the same questions to every arm, and scores and times the answers.
package measure

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

// Options say what to measure, and for how long.
type Options struct {
	Arms      []string
	Seed      uint64
	N         int // questions in each stratum
	Edits     int
	Starts    int // cold starts and new clients, for arms other than peers, which get one
	Lspbridge string

	// CallTimeout limits one question, with the launch before it if there is one.
	CallTimeout time.Duration
	// IndexTimeout limits a tool's own command for indexing or warming.
	IndexTimeout time.Duration
	// PeerTimeout is the time after which a peer gets no more of a corpus's sampled questions.
	PeerTimeout time.Duration
	// SerenaTimeout is the same for Serena, the closest peer, which is meant to answer them all.
	SerenaTimeout time.Duration

	Progress io.Writer
	// Transcript, if set, gets every call and its answer.
	Transcript io.Writer
}

// A Bench runs measurements and accumulates their results.
type Bench struct {
	Options
	Results results.Results
	run     string
}

// New starts a run.
func New(ctx context.Context, options Options) *Bench {
	machine := fmt.Sprintf("%s/%s, %d cores", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if processors, err := cpu.InfoWithContext(ctx); err == nil && len(processors) > 0 {
		machine += ", " + processors[0].ModelName
	}
	run := results.Run{Started: time.Now().UTC().Format(time.RFC3339), Machine: machine}
	return &Bench{Options: options, run: run.Started, Results: results.Results{Tokenizer: tokenizerName, Runs: []results.Run{run}}}
}

func (b *Bench) logf(format string, args ...any) {
	_, _ = fmt.Fprintf(b.Progress, format+"\n", args...)
}

// A plan is the questions for one corpus.
type plan struct {
	// opening is the question that a new client asks. It is about a
	// distinctive function that several files use, where the corpus has one.
	opening oracle.Question
	// edited is another such question, which is asked after each edit.
	edited    oracle.Question
	questions []oracle.Question
}

func (b *Bench) plan(ctx context.Context, c corpus.Corpus) (plan, error) {
	b.logf("%s: finding the right answers", c.Name)
	answers, err := oracle.Analyze(ctx, c)
	if err != nil {
		return plan{}, err
	}
	sampler := answers.Sampler(b.Seed)
	var p plan
	for _, q := range []*oracle.Question{&p.opening, &p.edited} {
		stratum := oracle.Stratum{Kind: oracle.References}
		var ok bool
		*q, ok = sampler.Draw(stratum, func(q oracle.Question) bool { return q.CallableFrom != "" && q.CallableFrom != q.Symbol.Path })
		if !ok {
			*q, ok = sampler.Draw(stratum, func(q oracle.Question) bool { return q.CallableFrom != "" })
		}
		if !ok {
			return plan{}, fmt.Errorf("%s is too small: it needs two distinctively named functions that are each used twice", c.Name)
		}
	}
	p.questions = sampler.Stratified(b.N)
	return p, nil
}

// Corpus measures every arm on a corpus, and lspbridge's scaling if times is above 1.
// An arm that fails is recorded as such. If ctx ends, the finished arms are kept.
func (b *Bench) Corpus(ctx context.Context, c corpus.Corpus, times int) error {
	p, err := b.plan(ctx, c)
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // or the oracle's garbage would be collected on an arm's time
	size, err := c.Size(ctx)
	if err != nil {
		return err
	}
	s, err := newStage(c, b.Lspbridge)
	if err != nil {
		return err
	}
	defer s.remove()

	b.Results.Corpora = append(b.Results.Corpora, results.Corpus{Corpus: c, Size: size, Seed: b.Seed, N: b.N})
	measured := &b.Results.Corpora[len(b.Results.Corpora)-1]
	b.prime(ctx, s, p)
	for _, name := range b.Arms {
		started := time.Now()
		t := trial{Bench: b, stage: s, plan: p, result: results.Arm{Name: name, Run: b.run}}
		if err := t.run(ctx); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			t.result.NotRun = s.anonymize(err)
			b.logf("%s: %s: not run: %s", c.Name, name, t.result.NotRun)
		} else {
			b.logf("%s: %s: %.0f s", c.Name, name, time.Since(started).Seconds())
		}
		measured.Arms = append(measured.Arms, t.result)
	}
	if times > 1 {
		b.scale(ctx, s, p, times)
	}
	return ctx.Err()
}

// prime runs the language server once, unmeasured, so that the first arm does
// not pay for loading its program from disk or for filling gopls's file cache.
// If that fails, the arms fail too and report why.
func (b *Bench) prime(ctx context.Context, s *stage, p plan) {
	if len(b.Arms) == 1 && b.Arms[0] == arm.Ripgrep {
		return
	}
	raw, _, err := s.set(ctx, arm.Raw, 1)
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 3*b.CallTimeout)
	defer cancel()
	session, err := raw.Connect(ctx)
	if err != nil {
		return
	}
	defer session.Close(ctx)
	questions := []oracle.Question{p.opening}
	if s.original.Language == corpus.Go {
		questions = append(append(questions, p.edited), p.questions...)
	}
	for _, q := range questions {
		_, _ = session.Ask(ctx, q)
	}
}
