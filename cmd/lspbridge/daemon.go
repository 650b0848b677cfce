package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge/daemon"
)

// controlTimeout bounds status and stop.
const controlTimeout = 15 * time.Second

func daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "daemon DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// The client that starts a daemon has already reported a bad file.
			config, _ := loadUserConfig()
			return daemon.Serve(cmd.Context(), args[0], config.Limits, func() {
				fmt.Println("ready")
				_ = os.Stdout.Close()
			})
		},
	}
}

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the daemon's workspaces and servers",
		Example: "  lspbridge status --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), controlTimeout)
			defer cancel()
			status, err := daemon.Status(ctx, daemon.RuntimeDir())
			if err != nil {
				return err
			} else if asJSON {
				return printJSON(status)
			}
			_, err = fmt.Print(status)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	acceptRoot(cmd)
	return cmd
}

func stopCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stop",
		Short:   "End the daemon and its servers",
		Example: "  lspbridge stop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), controlTimeout)
			defer cancel()
			stopped, err := daemon.Stop(ctx, daemon.RuntimeDir())
			if err != nil {
				return err
			}
			if stopped > 0 {
				fmt.Println("stopped")
			} else {
				fmt.Println("no daemon is running")
			}
			return nil
		},
	}
	acceptRoot(cmd)
	return cmd
}

// acceptRoot lets a script pass the same --root to every command.
func acceptRoot(cmd *cobra.Command) {
	cmd.Flags().StringArray("root", nil, "ignored: there is one daemon for all workspaces")
}
