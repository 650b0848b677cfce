// Command lspbridge finds its way in code with real language servers, from the
// command line and as an MCP server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// version is set when a release is built.
var version string

// exitStatus ends the program with no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := newRootCommand().ExecuteContext(ctx)
	stop()
	if status, ok := errors.AsType[exitStatus](err); ok {
		os.Exit(int(status))
	} else if err != nil {
		warn(err.Error())
		os.Exit(2)
	}
}

func warn(message string) {
	prefix := "lspbridge: "
	for line := range strings.Lines(message) {
		fmt.Fprintln(os.Stderr, prefix+format.Escape(strings.TrimSuffix(line, "\n")))
		prefix = ""
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lspbridge",
		Short: "References, definitions and renames from real language servers",
		Long: `lspbridge answers questions about code in Go, Python, TypeScript, JavaScript, Vue, Svelte,
C, C++, Rust and Java.

For a symbol's name, run it in place of grep, not beside it. It runs the same whole-word
text search over every file (code, comments, strings, docs), then has the compiler sort
each hit, so a second grep for that name finds nothing new. Every answer reflects the
disk at the moment of the call, and says if it could not settle something.

A SYMBOL is a name (Close), a qualified name (Server.Close) or a place (src/a.py:42:7).
Exit status: 0 found or done; 1 nothing found, or an edit declined; 2 an error,
or nothing found by an incomplete search.`,
		Example: `  lspbridge refs Store.flush
  lspbridge def parse_args
  lspbridge rename old_name new_name --dry-run
  lspbridge setup claude --all`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("lspbridge {{.Version}}\n" + buildLimits())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(questionCommands()...)
	root.AddCommand(serveCommand(), warmCommand(), statusCommand(), stopCommand(), doctorCommand(), setupCommand(), hookCommand(), daemonCommand(), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Print("lspbridge ", currentVersion(), "\n", buildLimits()) },
	})
	return root
}

// buildLimits is a line on what a build without cgo lacks, or "".
func buildLimits() string {
	missing := bridge.MissingParsers()
	if len(missing) == 0 {
		return ""
	}
	return "built without cgo, so it has no parser for " + strings.Join(missing, ", ") +
		": outlines come from their servers, and an edit is not checked for changes to other declarations; " +
		"use a release archive, or build with a C compiler\n"
}

// currentVersion is the release's, else what the go command recorded: a tag, or
// a date and commit.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}
