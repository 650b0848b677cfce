package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/cmd/lspbridge/internal/hostsetup"
	"github.com/lspbridge/lspbridge/format"
)

type setupFlags struct {
	root         string
	dryRun, note bool
}

func setupCommand() *cobra.Command {
	f := &setupFlags{}
	names := strings.Join(hostsetup.Names(), ", ")
	cmd := &cobra.Command{
		Use:   "setup HOST",
		Short: "Add lspbridge to an MCP host's configuration for this project",
		Long: "Add lspbridge to the project configuration of HOST: " + names + `.
All that the file holds is kept. If that cannot be done, nothing changes and the
snippet to add is printed.`,
		Example: `  lspbridge setup claude
  lspbridge setup codex --note --dry-run`,
		ValidArgs: hostsetup.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("setup takes one host: %s", names)
			}
			return f.run(cmd.OutOrStdout(), args[0])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.root, "root", "", "the project `DIR` (default: the repository around this folder)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print a diff and write nothing")
	flags.BoolVar(&f.note, "note", false, "also tell agents when to use lspbridge, in AGENTS.md, CLAUDE.md or GEMINI.md")
	_ = cmd.MarkFlagDirname("root") // fails only for a flag that does not exist
	return cmd
}

func (f *setupFlags) run(out io.Writer, name string) error {
	host, err := hostsetup.Find(name)
	if err != nil {
		return err
	}
	root, err := f.projectRoot()
	if err != nil {
		return err
	}
	changes, err := host.Plan(root, f.note)
	if refusal, ok := errors.AsType[*hostsetup.RefusalError](err); ok {
		fmt.Fprint(out, refusal.Snippet)
	}
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := f.apply(out, root, change); err != nil {
			return err
		}
	}
	if changes[0].Needed() && !f.dryRun {
		fmt.Fprintln(out, "next:", host.Next)
	}
	if _, err := exec.LookPath(hostsetup.Command); err != nil {
		warn("the host will run the command " + hostsetup.Command + ", which is not on PATH; add this program's folder to PATH")
	}
	return nil
}

func (f *setupFlags) projectRoot() (string, error) {
	var opts bridge.Options
	if f.root != "" {
		opts.Roots = []string{f.root}
	}
	opts, err := opts.Resolved()
	if err != nil {
		return "", err
	} else if len(opts.Roots) == 0 {
		return "", errors.New("there is no project here; run setup in a repository, or give it --root DIR")
	}
	return opts.Roots[0], nil
}

func (f *setupFlags) apply(out io.Writer, root string, change hostsetup.Change) error {
	file := format.Escape(change.Name + " in " + root)
	switch {
	case !change.Needed():
		fmt.Fprintln(out, file, "already has lspbridge; left as it is")
	case f.dryRun:
		fmt.Fprintln(out, "dry run, nothing written: would add lspbridge to", file)
		for line := range strings.Lines(change.Diff()) {
			fmt.Fprintln(out, format.Escape(strings.TrimRight(line, "\r\n")))
		}
	default:
		if err := change.Apply(); err != nil {
			return err
		}
		fmt.Fprintln(out, "added lspbridge to", file)
	}
	return nil
}
