package main

import (
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/bridge/daemon"
	"github.com/lspbridge/lspbridge/cmd/lspbridge/internal/hook"
	"github.com/lspbridge/lspbridge/cmd/lspbridge/internal/hostsetup"
	"github.com/lspbridge/lspbridge/format"
)

const (
	defaultHookTimeout = 3 * time.Second
	// hookMargin is kept for the program to start and end, and again for an answer to arrive.
	hookMargin = 200 * time.Millisecond
)

func hookTimeout() time.Duration {
	timeout, err := time.ParseDuration(os.Getenv("LSPBRIDGE_HOOK_TIMEOUT"))
	if err != nil {
		return defaultHookTimeout
	}
	return timeout
}

func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer a host's hook, whose event comes on stdin; setup --all installs it",
		Long: `Answer one hook event of HOST: ` + strings.Join(hostsetup.WithHooks(), ", ") + `.

After the agent edits a file, it tells the agent the new errors, in dependent files too.
It gives a new subagent the note, and points lspbridge's tools at the agent's worktree.

It always exits with 0, and approves nothing. It prints nothing if there is nothing to
say, after 3 seconds (or LSPBRIDGE_HOOK_TIMEOUT), or if no language server is running.`,
		// To a host, any other status can mean "block the tool".
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		ValidArgs:          hostsetup.WithHooks(),
		Run: func(cmd *cobra.Command, _ []string) {
			ctx, cancel := context.WithTimeout(cmd.Context(), hookTimeout()-hookMargin)
			defer cancel()
			// Reading cannot be cancelled, so the goroutine may end only with the program.
			reply := make(chan []byte, 1)
			go func() { reply <- answerHook(ctx, os.Stdin) }()
			select {
			case text := <-reply:
				_, _ = os.Stdout.Write(text) // A host that has stopped listening needs no message.
			case <-ctx.Done():
			}
		},
	}
}

func answerHook(ctx context.Context, input io.Reader) []byte {
	// A panic would exit with 2, which blocks the agent's tool.
	defer func() { _ = recover() }()
	deadline, _ := ctx.Deadline()
	return hook.Answer(input, hook.Sources{
		Note:     hostsetup.Advice,
		Worktree: bridge.Worktree,
		NewErrors: func(dir string, files []bridge.EditedFile) string {
			return newErrors(ctx, dir, bridge.Request{Op: format.Recheck, Edited: files, Timeout: time.Until(deadline) - hookMargin})
		},
	})
}

// newErrors returns "" if there are none, or if they cannot be told.
func newErrors(ctx context.Context, dir string, r bridge.Request) string {
	client, err := daemon.NewClient(daemon.RuntimeDir(), nil, bridge.Options{Dir: dir})
	if err != nil {
		return ""
	}
	defer client.Close()
	answer, err := client.Ask(ctx, r)
	if err != nil || len(answer.Results[0].Hits) == 0 {
		return ""
	}
	return format.Text(answer, format.Options{})
}
