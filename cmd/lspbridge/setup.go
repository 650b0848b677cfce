package main

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/cmd/lspbridge/internal/hostsetup"
	"github.com/lspbridge/lspbridge/format"
)

type setupFlags struct {
	root           string
	dryRun, remove bool
	parts          hostsetup.Parts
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
		Example: `  lspbridge setup claude --all
  lspbridge setup codex --note --dry-run
  lspbridge setup claude --remove`,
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
	flags.BoolVar(&f.parts.Note, "note", false, "also tell agents when to use lspbridge, in AGENTS.md, CLAUDE.md or GEMINI.md")
	flags.BoolVar(&f.parts.All, "all", false, "also add the note, hooks and a skill, and show the tools to the model from the start")
	flags.BoolVar(&f.remove, "remove", false, "take out all that setup has added for this host")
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
	if f.remove {
		return f.takeOut(out, host, root)
	}
	changes, err := host.Plan(root, f.parts)
	if refusal, ok := errors.AsType[*hostsetup.RefusalError](err); ok {
		fmt.Fprint(out, refusal.Snippet)
	}
	if err != nil {
		return err
	}
	for _, change := range changes {
		if !change.Needed() {
			fmt.Fprintln(out, describe(change, root), "already has lspbridge; left as it is")
		} else if err := f.apply(out, change, "add lspbridge to "+describe(change, root), "added lspbridge to "+describe(change, root)); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(changes, hostsetup.Change.Needed) && !f.dryRun {
		f.sayWhatIsNext(out, host)
	}
	if !f.parts.All {
		fmt.Fprintln(out, "with --all, setup also adds", extras(host))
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

func (f *setupFlags) sayWhatIsNext(out io.Writer, host hostsetup.Host) {
	fmt.Fprintln(out, "next:", host.Next)
	if f.parts.All && host.NextForAll != "" {
		fmt.Fprintln(out, "then:", host.NextForAll)
	}
}

func extras(host hostsetup.Host) string {
	if host.HasHooks() {
		return "a note that has agents use it in place of grep, hooks that tell them the errors of each edit, and a skill"
	}
	return "a note that has agents use it in place of grep, and a skill"
}

func (f *setupFlags) takeOut(out io.Writer, host hostsetup.Host, root string) error {
	changes, err := host.PlanRemoval(root)
	if err != nil {
		return err
	}
	for _, change := range changes {
		file := describe(change, root)
		switch {
		case change.Deletes():
			err = f.apply(out, change, "delete "+file, "deleted "+file)
		case change.Needed():
			err = f.apply(out, change, "take lspbridge out of "+file, "took lspbridge out of "+file)
		case change.KeepsEdited():
			fmt.Fprintln(out, file, "has been reworded, so it is left for you to edit")
		}
		if err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(changes, hostsetup.Change.Needed) {
		fmt.Fprintln(out, "nothing to remove for", host.Name, "in", format.Escape(root))
	}
	return nil
}

func describe(change hostsetup.Change, root string) string {
	return format.Escape(change.Name + " in " + root)
}

// apply says what it would do in a dry run, and otherwise what it has done.
func (f *setupFlags) apply(out io.Writer, change hostsetup.Change, would, done string) error {
	if f.dryRun {
		fmt.Fprintln(out, "dry run, nothing written: would", would)
		for line := range strings.Lines(change.Diff()) {
			fmt.Fprintln(out, format.Escape(strings.TrimRight(line, "\r\n")))
		}
		return nil
	}
	if err := change.Apply(); err != nil {
		return err
	}
	fmt.Fprintln(out, done)
	return nil
}
