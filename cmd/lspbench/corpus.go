package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
)

func corpusCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "corpus NAME",
		Short:     "Fetch a pinned corpus and print its folder",
		Long:      "Fetch a pinned corpus and print its folder.\n\nCorpora: " + strings.Join(corpus.Names(), ", "),
		Args:      cobra.ExactArgs(1),
		ValidArgs: corpus.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := corpus.Fetch(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), c.Root)
			return err
		},
	}
}

// openCorpus resolves the flags --corpus and --root, of which the second wins.
func openCorpus(ctx context.Context, name, root string) (corpus.Corpus, error) {
	if root != "" {
		return corpus.Open(ctx, root)
	}
	return corpus.Fetch(ctx, name)
}
