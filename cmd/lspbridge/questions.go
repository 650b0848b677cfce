package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// question is a command that is the twin of a tool.
type question struct {
	op                   format.Op
	usage, short, sample string
	// positional lists where the arguments go; the first least are required.
	positional func(r *bridge.Request) []*string
	least      int
	flags      func(cmd *cobra.Command, r *bridge.Request)
}

func symbolArgument(r *bridge.Request) []*string { return []*string{&r.Symbol} }
func pathArgument(r *bridge.Request) []*string   { return []*string{&r.Path} }
func noArguments(*bridge.Request) []*string      { return nil }

func dryRunFlag(cmd *cobra.Command, r *bridge.Request) {
	cmd.Flags().BoolVar(&r.DryRun, "dry-run", false, "print a diff for git apply, and write nothing")
}

var questions = []question{
	{
		op: format.References, usage: "SYMBOL", least: 1, positional: symbolArgument,
		short: "List every use of a symbol, in place of grep; or a file's importers",
		sample: "  lspbridge refs Store.flush\n  lspbridge refs Close --path internal/db -C 2\n  lspbridge refs src/app.py:42:7 --json\n  lspbridge refs src/app.py\n" +
			"  lspbridge refs Store.dirty --only writes --in app",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			cmd.Flags().StringVar(&r.Only, "only", "", "keep one `KIND` of use: writes, calls, imports, source or tests; or several, with commas")
			cmd.Flags().StringVar(&r.In, "in", "", "keep the uses in a folder, or in the files that match a `GLOB`")
		},
	},
	{
		op: format.Definition, usage: "SYMBOL...", least: 1, positional: symbolArgument,
		short:  "Print the whole declaration of a symbol, and the type of a value",
		sample: "  lspbridge def NewServer\n  lspbridge def Store Store.flush\n  lspbridge def '*Spec'",
	},
	{
		op: format.Implementations, usage: "SYMBOL", least: 1, positional: symbolArgument,
		short:  "List implementers, subclasses or overrides",
		sample: "  lspbridge impls Storage\n  lspbridge impls CachedStore --direction up",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			choiceFlag(cmd, &r.Direction, "direction", "up lists bases and overridden members", "down", "up")
		},
	},
	{
		op: format.Calls, usage: "SYMBOL", least: 1, positional: symbolArgument,
		short:  "Print callers or callees as a tree",
		sample: "  lspbridge calls Store.flush --depth 3\n  lspbridge calls main --direction callees",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			choiceFlag(cmd, &r.Direction, "direction", "which way to follow calls", "callers", "callees")
			cmd.Flags().IntVar(&r.Depth, "depth", 1, "follow `N` levels, at most 5")
		},
	},
	{
		op: format.Search, usage: "PATTERN [PATH]", least: 1,
		positional: func(r *bridge.Request) []*string { return []*string{&r.Pattern, &r.Path} },
		short:      "Search all text files, with each hit's enclosing symbol",
		sample:     "  lspbridge search '/api/v1/chart'\n  lspbridge search -i 'todo|fixme' src",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			cmd.Flags().BoolVarP(&r.Literal, "literal", "F", false, "take the pattern as plain text")
			cmd.Flags().BoolVarP(&r.IgnoreCase, "ignore-case", "i", false, "match upper and lower case alike")
		},
	},
	{
		op: format.Outline, usage: "[PATH|TYPE]", positional: pathArgument,
		short:  "List the symbols of a file or folder, or the members of a type",
		sample: "  lspbridge outline app/store.py\n  lspbridge outline CachedStore\n  lspbridge outline app --unused",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			cmd.Flags().BoolVar(&r.Unused, "unused", false, "list only the symbols that nothing uses")
		},
	},
	{
		op: format.Read, usage: "PATH[:FROM-TO]", positional: pathArgument,
		short:  "Print numbered lines of a file",
		sample: "  lspbridge read app/store.py:10-40",
	},
	{
		op: format.Diagnostics, usage: "[PATH]", positional: pathArgument,
		short:  "List errors, by default those that changes since git HEAD caused",
		sample: "  lspbridge diagnostics\n  lspbridge diagnostics app",
	},
	{
		op: format.Rename, usage: "SYMBOL NEW", least: 2,
		positional: func(r *bridge.Request) []*string { return []*string{&r.Symbol, &r.NewName} },
		short:      "Rename a symbol everywhere and type-check; needs no grep before or after",
		sample:     "  lspbridge rename Store.flush sync\n  lspbridge rename old_name new_name --dry-run > rename.diff",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			choiceFlag(cmd, &r.Mentions, "mentions", "which comments and strings to rewrite", "auto", "all", "none")
			cmd.Flags().StringArrayVar(&r.Also, "also", nil,
				"change this `PLACE` of the review list too: PATH:LINE, or review for all that spell the name; repeat it, or use commas")
			cmd.Flags().BoolVar(&r.Force, "force", false, "rename despite an incomplete search")
			dryRunFlag(cmd, r)
		},
	},
	{
		op: format.EditSymbol, usage: "SYMBOL", least: 1, positional: symbolArgument,
		short:  "Replace or delete a declaration, or insert beside it; the text comes on stdin",
		sample: "  lspbridge edit Store.flush < flush.py\n  lspbridge edit old_helper --action delete",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			choiceFlag(cmd, &r.Action, "action", "what to do", "replace", "insert_before", "insert_after", "delete")
			cmd.Flags().StringVar(&r.Text, "text", "", "the new `TEXT`, in place of stdin")
			cmd.Flags().BoolVar(&r.Force, "force", false, "delete despite a review list or an incomplete search")
			dryRunFlag(cmd, r)
		},
	},
	{
		op: format.Move, usage: "SOURCE DESTINATION", least: 2,
		positional: func(r *bridge.Request) []*string { return []*string{&r.Source, &r.Destination} },
		short:      "Move a file, a folder or top-level symbols, and update the imports",
		sample:     "  lspbridge move app/util.py app/text/util.py\n  lspbridge move internal/db internal/store\n  lspbridge move parse,Token src/parser.ts",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			cmd.Flags().BoolVar(&r.Force, "force", false, "move despite an incomplete search, or an import cycle that the language allows")
			dryRunFlag(cmd, r)
		},
	},
	{
		op: format.ReviewChanges, positional: noArguments,
		short:  "Review a change: its symbols, their users, new errors, and the tests to run",
		sample: "  lspbridge changes\n  lspbridge changes --base main",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			cmd.Flags().Lookup("path").Usage = "the folder `PATH` of another worktree, to review its changes"
			cmd.Flags().StringVar(&r.Base, "base", "", "compare with this git `REVISION` (default HEAD)")
		},
	},
	{
		op: format.Undo, positional: noArguments,
		short:  "Restore the files of the last edit; repeat to go further back",
		sample: "  lspbridge undo\n  lspbridge undo --dry-run",
		flags: func(cmd *cobra.Command, r *bridge.Request) {
			cmd.Flags().Lookup("path").Usage = "the folder `PATH` of another worktree, to undo its last edit"
			dryRunFlag(cmd, r)
		},
	},
	{
		op: format.RawRequest, usage: "METHOD [PARAMS_JSON] --path FILE[:LINE:COLUMN]", least: 1,
		positional: func(r *bridge.Request) []*string { return []*string{&r.Method, &r.Text} },
		short:      "Send any LSP request to a file's server, and print the raw reply",
		sample:     "  lspbridge lsp textDocument/hover --path main.go:12:6\n  lspbridge lsp workspace/symbol '{\"query\": \"Store\"}' --path main.go",
	},
}

func questionCommands() []*cobra.Command {
	var commands []*cobra.Command
	for _, q := range questions {
		commands = append(commands, q.command())
	}
	return commands
}

func (q question) command() *cobra.Command {
	a := &asker{request: bridge.Request{Op: q.op}}
	r := &a.request
	cmd := &cobra.Command{Use: strings.TrimSpace(string(q.op) + " " + q.usage), Short: q.short, Example: q.sample}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		slots := q.positional(r)
		if q.op == format.Definition && len(args) > 1 {
			args = []string{strings.Join(args, ", ")}
		}
		if len(args) < q.least || len(args) > len(slots) {
			return usageError(cmd)
		}
		for i, arg := range args {
			*slots[i] = arg
		}
		if q.op == format.RawRequest {
			if r.Params, r.Text = json.RawMessage(r.Text), ""; len(r.Params) > 0 && !json.Valid(r.Params) {
				return errBadParams
			}
		}
		return a.run(cmd)
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&r.Path, "path", "", "a file or folder `PATH`; with a symbol, it says which one is meant")
	if q.flags != nil {
		q.flags(cmd, r)
	}
	a.register(cmd)
	return cmd
}
