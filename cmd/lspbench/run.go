package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/standin"
	"github.com/lspbridge/lspbridge/format"
)

func runCommand() *cobra.Command {
	var opts experiment.Options
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run EXPERIMENT.toml --out DIR",
		Short: "Run an agent on arms × models × tasks × repeats",
		Long: `Run an agent on arms × models × tasks × repeats.

A real agent costs money, so count the episodes with --dry-run and rehearse with
--stand-in first. To resume, run the same command again. An experiment file names
commands to run: read one before you run it. docs/experiments.md has its keys.`,
		Example: `  lspbench run docs/examples/experiment.toml --dry-run
  lspbench run docs/examples/experiment.toml --out rehearsal --stand-in --repeats 1`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.Out == "" && !dryRun {
				return errors.New("--out must name a folder for the results")
			} else if cmd.Flags().Changed("repeats") && opts.Repeats < 1 {
				return errors.New("--repeats must be at least 1")
			}
			spec, err := experiment.Load(args[0])
			if err != nil {
				return err
			}
			if opts.Lspbridge, err = findLspbridge(opts.Lspbridge); err != nil {
				return err
			}
			plan, err := experiment.NewPlan(cmd.Context(), spec, opts)
			if err != nil {
				return err
			}
			for _, warning := range plan.Warnings {
				cmd.PrintErrln("warning:", warning)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%d episodes to run (%s; %d already recorded)\n", len(plan.Pending), plan.Shape, plan.Total-len(plan.Pending))
			if dryRun {
				return nil
			}
			return runPlan(cmd, plan, opts.Out)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&opts.Out, "out", "", "folder for the results")
	flags.BoolVar(&dryRun, "dry-run", false, "check the file and count the episodes, without starting an agent")
	flags.BoolVar(&opts.StandIn, "stand-in", false, "rehearse with a scripted agent in place of the file's agent and models")
	flags.StringArrayVar(&opts.Arms, "arm", nil, "run only the arm of this `NAME`; may be repeated")
	flags.StringArrayVar(&opts.Tasks, "task", nil, "run only the task of this `NAME`; may be repeated")
	flags.IntVar(&opts.Repeats, "repeats", 0, "run only the first `N` repeats")
	flags.BoolVar(&opts.RetryFailed, "retry-failed", false, "also rerun episodes in which the agent failed, as after a rate limit")
	flags.StringVar(&opts.Lspbridge, "lspbridge", "", "the binary under test (default: beside lspbench, then on PATH)")
	cmd.AddCommand(standInCommand())
	return cmd
}

func runPlan(cmd *cobra.Command, plan *experiment.Plan, out string) error {
	stderr, total := cmd.ErrOrStderr(), len(plan.Pending)
	file, ok := stderr.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd()))
	bar := progressbar.NewOptions(max(total, 1), progressbar.OptionSetWriter(stderr), progressbar.OptionSetVisibility(terminal && total > 0),
		progressbar.OptionShowCount(), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	var done, failed int
	var cost float64
	err := plan.Run(cmd.Context(), func(r experiment.Record) {
		done++
		outcome := "not solved"
		if r.Success {
			outcome = "solved"
		} else if r.Status != experiment.OK {
			failed++
			outcome = fmt.Sprintf("%s: %.200s (see %s)", r.Status, r.Error, r.Logs)
		}
		for _, flag := range r.Flags {
			outcome += ", " + flag
		}
		if r.CostUSD != nil {
			cost += *r.CostUSD
			bar.Describe(fmt.Sprintf("$%.2f", cost))
		}
		_ = bar.Clear()
		fmt.Fprintln(stderr, format.Escape(fmt.Sprintf("[%d/%d] %s | %s | %s | repeat %d: %s", done, total, r.Task, r.Model, r.Arm, r.Repeat, outcome)))
		_ = bar.Add(1)
	})
	_ = bar.Clear()
	if cmd.Context().Err() != nil {
		return fmt.Errorf("interrupted after %d of %d episodes; the same command resumes", done, total)
	} else if err != nil {
		return errors.New(format.Escape(err.Error())) // it may quote a server's output
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d episodes run, of which %d failed or timed out; next: lspbench report %s\n", done, failed, format.Escape(out))
	return err
}

func standInCommand() *cobra.Command {
	var config string
	var tools []string
	cmd := &cobra.Command{
		Use:    experiment.StandInCommand,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			prompt, err := io.ReadAll(cmd.InOrStdin())
			if err != nil {
				return err
			}
			return standin.Run(cmd.Context(), string(prompt), config, tools, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&config, "mcp-config", "", "the file that names the MCP server")
	cmd.Flags().StringSliceVar(&tools, "tools", nil, "the built-in tools that it may use")
	return cmd
}
