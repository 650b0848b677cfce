package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/arm"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/measure"
)

type measureFlags struct {
	measure.Options
	corpora    []string
	root       string
	scale      int
	out        string
	transcript bool
}

func measureCommand() *cobra.Command {
	var f measureFlags
	cmd := &cobra.Command{
		Use:   "measure",
		Short: "Score and time lspbridge, ripgrep, the raw servers and the peers",
		Long: `Put the same sampled questions to every arm, on a scratch copy of each corpus,
and write results.json, results.md and results.svg. The tables are also printed.

Corpora, language servers and peers are installed into the cache on first use.
An arm that cannot run is reported as not run, with the reason.`,
		Example: `  lspbench measure
  lspbench measure --corpus requests --arms ripgrep,raw,lspbridge --scale 1
  lspbench measure --root ~/src/mine --n 10 --scale 1`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.corpora, "corpus", []string{"superset", "requests", "django", "zod", "rxjs", "gotools", "prometheus"}, "pinned corpora, from: "+strings.Join(corpus.Names(), ", "))
	flags.StringVar(&f.root, "root", "", "a repository of your own, in place of the pinned corpora")
	flags.StringSliceVar(&f.Arms, "arms", arm.Names(), "the tools to measure")
	flags.Uint64Var(&f.Seed, "seed", 1, "seed for sampling")
	flags.IntVar(&f.N, "n", 20, "questions in each of the four strata")
	flags.IntVar(&f.Edits, "edits", 3, "edits, each followed at once by a question")
	flags.IntVar(&f.Starts, "starts", 1, "cold starts and new clients for each arm; a peer always gets one")
	flags.IntVar(&f.scale, "scale", 10, "also measure lspbridge on this many copies of the first corpus; 1 skips that")
	flags.DurationVar(&f.CallTimeout, "call-timeout", time.Minute, "limit on one launch or question")
	flags.DurationVar(&f.PeerTimeout, "peer-timeout", 25*time.Second, "time after which a peer gets no more of a corpus's sampled questions")
	flags.DurationVar(&f.SerenaTimeout, "serena-timeout", 5*time.Minute, "the same for Serena; --peer-timeout sets this too, if only that is given")
	flags.DurationVar(&f.IndexTimeout, "index-timeout", 2*time.Minute, "limit on a tool's own command for indexing or warming")
	flags.StringVar(&f.Lspbridge, "lspbridge", "", "the binary under test (default: beside lspbench, then on PATH)")
	flags.StringVar(&f.out, "out", "lspbench-results", "folder for the results")
	flags.BoolVar(&f.transcript, "transcript", false, "also write every call and answer to transcript.txt")
	cmd.MarkFlagsMutuallyExclusive("corpus", "root")
	return cmd
}

func (f *measureFlags) check() error {
	for _, name := range f.Arms {
		if err := arm.Check(name); err != nil {
			return err
		}
	}
	switch {
	case len(f.Arms) == 0 || len(f.corpora) == 0:
		return errors.New("--arms and --corpus each need at least one name")
	case f.N < 1 || f.Starts < 1 || f.scale < 1:
		return errors.New("--n, --starts and --scale must be at least 1")
	case f.Edits < 0:
		return errors.New("--edits cannot be negative")
	case f.CallTimeout <= 0 || f.PeerTimeout <= 0 || f.SerenaTimeout <= 0 || f.IndexTimeout <= 0:
		return errors.New("--call-timeout, --peer-timeout, --serena-timeout and --index-timeout must be positive")
	}
	return nil
}

func (f *measureFlags) run(cmd *cobra.Command) error {
	ctx := cmd.Context()
	if cmd.Flags().Changed("peer-timeout") && !cmd.Flags().Changed("serena-timeout") {
		f.SerenaTimeout = f.PeerTimeout
	}
	err := f.check()
	if err != nil {
		return err
	}
	f.Arms = slices.DeleteFunc(arm.Names(), func(name string) bool { return !slices.Contains(f.Arms, name) })
	if f.Lspbridge, err = findLspbridge(f.Lspbridge); err != nil {
		return err
	}
	corpora, err := f.open(ctx)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return err
	}
	if f.transcript {
		transcript, err := os.Create(filepath.Join(f.out, "transcript.txt"))
		if err != nil {
			return err
		}
		defer func() { _ = transcript.Close() }()
		f.Transcript = transcript
	}
	f.Progress = cmd.ErrOrStderr()

	bench := measure.New(ctx, f.Options)
	times := f.scale
	for _, c := range corpora {
		// Saving after each corpus keeps what a long run has found if it is interrupted.
		if err := errors.Join(bench.Corpus(ctx, c, times), bench.Results.Write(f.out)); err != nil {
			return err
		}
		times = 1
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), bench.Results.Markdown())
	return err
}

// open fetches every corpus first, so that a mistyped name fails before the measuring begins.
func (f *measureFlags) open(ctx context.Context) ([]corpus.Corpus, error) {
	if f.root != "" {
		c, err := corpus.Open(ctx, f.root)
		return []corpus.Corpus{c}, err
	}
	var corpora []corpus.Corpus
	for _, name := range f.corpora {
		c, err := corpus.Fetch(ctx, name)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, c)
	}
	return corpora, nil
}

// findLspbridge resolves the flag --lspbridge to an absolute path. Without the
// flag it looks beside this program and on PATH, and returns "" if neither has it.
func findLspbridge(flag string) (string, error) {
	if flag != "" {
		path, err := exec.LookPath(flag)
		if err != nil {
			return "", fmt.Errorf("--lspbridge: %w", err)
		}
		return filepath.Abs(path)
	}
	candidates := []string{"lspbridge"}
	if self, err := os.Executable(); err == nil {
		candidates = []string{filepath.Join(filepath.Dir(self), "lspbridge"), "lspbridge"}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", nil
}
