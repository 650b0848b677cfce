// Command lspbench measures lspbridge against grep, the raw language servers
// and other tools, on questions whose right answers come from independent oracles.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := rootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "lspbench:", err)
		os.Exit(2)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "lspbench",
		Short:         "Measure lspbridge against grep, raw language servers and other tools",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		corpusCommand(),
		questionsCommand(),
		measureCommand(),
		mergeCommand(),
		runCommand(),
		reportCommand(),
	)
	return root
}
