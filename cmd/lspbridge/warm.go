package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/bridge/daemon"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

func warmCommand() *cobra.Command {
	return loadCommand("warm", "Load a workspace, and return when it is ready", bridge.Request{}, func(status *format.WorkspaceStatus) {
		for i := range status.Servers {
			status.Servers[i].Probe = ""
		}
		fmt.Print(status)
	})
}

func doctorCommand() *cobra.Command {
	const short = "Check each language's server with a real query, and say how to fix what fails"
	return loadCommand("doctor", short, bridge.Request{EveryLanguage: true}, func(status *format.WorkspaceStatus) {
		for _, line := range []string{
			"lspbridge " + currentVersion(), "configuration: " + userConfigPath(), "cache: " + profile.CacheDir(), "sockets: " + daemon.RuntimeDir(),
		} {
			fmt.Println(format.Escape(line))
		}
		fmt.Print(buildLimits())
		fmt.Print(status)
		if !status.Watching {
			fmt.Println("change events are not in use here, so each question first checks every file")
		}
		if len(status.Servers) == 0 {
			fmt.Println("no source files of a supported language were found; is this the right --root?")
		} else if len(status.Problems) == 0 {
			fmt.Println("no problems found")
		}
	})
}

func loadCommand(name, short string, request bridge.Request, report func(*format.WorkspaceStatus)) *cobra.Command {
	var f workspaceFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use: name + " [DIR]", Short: short, Example: "  lspbridge " + name + "\n  lspbridge " + name + " ~/src/app", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.roots = slices.Concat(args, f.roots)
			status, err := f.load(cmd.Context(), request)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(status)
			} else {
				report(status)
			}
			if err == nil && len(status.Problems) > 0 {
				return exitStatus(2)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	f.register(cmd, commandTimeout)
	return cmd
}

func (f *workspaceFlags) load(ctx context.Context, request bridge.Request) (*format.WorkspaceStatus, error) {
	opts, err := f.options()
	if err != nil {
		return nil, err
	}
	service, err := f.connect(opts)
	if err != nil {
		return nil, err
	}
	defer service.Close()
	progress := newProgress()
	defer progress.clear()
	request.Timeout, request.Progress = f.timeout, progress.show
	return service.Warm(ctx, request)
}
