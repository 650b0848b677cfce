// Command lsprelease builds lspbridge's release archives, npm packages and wheels, and their checksums.
// Run it in a checkout:
//
//	go run ./cmd/lsprelease [--version V] [--out dist] [--targets linux/amd64,darwin] [--zig PATH]
//
// lspbridge's parsers are written in C, so every target is built with cgo. The C
// compiler is a pinned version of Zig, which builds for all of them on one machine.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/format"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "lsprelease:", format.Escape(err.Error()))
		os.Exit(2)
	}
}

func newCommand() *cobra.Command {
	var r release
	cmd := &cobra.Command{
		Use:           "lsprelease",
		Short:         "Build release archives, npm packages and wheels of lspbridge, with checksums",
		Args:          cobra.NoArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return r.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVar(&r.version, "version", "", "the `VERSION` to build in (default: from git describe)")
	cmd.Flags().StringVar(&r.out, "out", "dist", "the `DIR` to write to")
	cmd.Flags().StringSliceVar(&r.targets, "targets", nil, "build only these `TARGETS`, each OS, ARCH or OS/ARCH (default: linux, darwin and windows on amd64 and arm64)")
	cmd.Flags().StringVar(&r.zig, "zig", "", "the `PATH` of the zig command, used only if it is version "+zigVersion+" (default: zig on PATH, or else one installed into the user's cache)")
	return cmd
}
