package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/results"
)

func mergeCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "merge RESULTS.json...",
		Short: "Combine the results of several runs into one table and chart",
		Long: `Combine the results of several runs into one table and chart.

Arms that had the same corpus, --seed and --n share a table, and a later file's
result for an arm replaces an earlier one. A target that compares arms from
different runs says so.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var merged results.Results
			for _, path := range paths {
				r, err := results.Read(path)
				if err != nil {
					return err
				}
				merged.Merge(r)
			}
			if err := merged.Write(out); err != nil {
				return err
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), merged.Markdown())
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "lspbench-results", "folder for the results")
	return cmd
}
