package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

func questionsCommand() *cobra.Command {
	var name, root string
	var seed uint64
	var n int
	cmd := &cobra.Command{
		Use:   "questions",
		Short: "Print sampled questions with the oracle's answers, as JSON",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if n < 1 {
				return fmt.Errorf("--n is %d; it must be at least 1", n)
			}
			c, err := openCorpus(cmd.Context(), name, root)
			if err != nil {
				return err
			}
			answers, err := oracle.Analyze(cmd.Context(), c)
			if err != nil {
				return err
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(map[string]any{
				"corpus": c, "root": c.Root, "seed": seed, "questions": answers.Sampler(seed).Stratified(n),
			})
		},
	}
	cmd.Flags().StringVar(&name, "corpus", "", "a pinned corpus: "+strings.Join(corpus.Names(), ", "))
	cmd.Flags().StringVar(&root, "root", "", "a repository of your own")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "seed for sampling")
	cmd.Flags().IntVar(&n, "n", 5, "questions in each of the four strata")
	cmd.MarkFlagsOneRequired("corpus", "root")
	cmd.MarkFlagsMutuallyExclusive("corpus", "root")
	return cmd
}
