package main

import (
	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/bridge/daemon"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// askDaemon asks as a command would, on a new connection and with the project's
// flags, but from this process. An earlier command must have started the daemon.
//
// It is for tests that ask many questions: under the race detector, starting
// the program costs a tenth of a second, which is more than most answers do.
// It also leaves a write less time to be noticed before the question arrives.
func (p *project) askDaemon(params bridge.ReferencesParams) *format.Answer {
	p.t.Helper()
	var flags workspaceFlags
	parser := &cobra.Command{}
	flags.register(parser, commandTimeout)
	p.must(parser.ParseFlags(p.flags))
	config, err := bridge.LoadConfig(p.path("../config.toml"))
	p.must(err)

	// No such program exists, so a daemon that has died fails the test.
	startDaemon := []string{p.path("../no-daemon-is-running")}
	client, err := daemon.NewClient(p.path("../run"), startDaemon, bridge.Options{
		Dir:       p.root,
		Env:       p.command("status").Environ(),
		CacheDir:  profile.CacheDir(),
		Config:    config,
		Roots:     flags.roots,
		Servers:   flags.servers,
		NoInstall: flags.noInstall,
		NoWatch:   flags.noWatch,
	})
	p.must(err)
	defer client.Close()

	params.Timeout = flags.timeout
	answer, err := client.Ask(p.t.Context(), params.Request())
	p.must(err)
	return answer
}
