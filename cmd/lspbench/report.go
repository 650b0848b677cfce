package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/experiment"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/expreport"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Write report.md and report.html for the episodes of a run",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			results, err := experiment.ReadResults(args[0])
			if err != nil {
				return err
			}
			report, err := expreport.New(results)
			if err != nil {
				return err
			}
			page, err := report.HTML()
			if err != nil {
				return err
			}
			markdownPath, pagePath := filepath.Join(args[0], "report.md"), filepath.Join(args[0], "report.html")
			if err := cmp.Or(os.WriteFile(markdownPath, []byte(report.Markdown()), 0o600), os.WriteFile(pagePath, []byte(page), 0o600)); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n", markdownPath, pagePath)
			return err
		},
	}
}
