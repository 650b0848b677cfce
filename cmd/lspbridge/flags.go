package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lspbridge/lspbridge/bridge"
	"github.com/lspbridge/lspbridge/format"
)

// commandTimeout is longer than a tool's, since no host is waiting and the first
// run may install a server.
const commandTimeout = 10 * time.Minute

// workspaceFlags say where to look, and with which servers.
type workspaceFlags struct {
	roots                        []string
	servers                      map[string]string
	noDaemon, noInstall, noWatch bool
	timeout                      time.Duration
}

func (f *workspaceFlags) register(cmd *cobra.Command, timeout time.Duration) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.roots, "root", nil, "the workspace `DIR`; repeat to grant more (default: the repository around this folder)")
	flags.StringToStringVar(&f.servers, "server", nil, "choose a server as `LANGUAGE=NAME`, such as typescript=tsserver or python=ty")
	flags.BoolVar(&f.noDaemon, "no-daemon", false, "run the servers in this process, and end them with it")
	flags.BoolVar(&f.noInstall, "no-install", false, "print how to install a missing server in place of installing it")
	flags.BoolVar(&f.noWatch, "no-watch", false, "check every file before each question in place of using change events")
	flags.DurationVar(&f.timeout, "timeout", timeout, "how long to wait for servers before answering with what there is")
	_ = cmd.MarkFlagDirname("root") // fails only for a flag that does not exist
}

func (f *workspaceFlags) options() (bridge.Options, error) {
	if f.timeout <= 0 {
		return bridge.Options{}, fmt.Errorf("--timeout must be more than 0")
	}
	config, err := loadUserConfig()
	return bridge.Options{Roots: f.roots, Servers: f.servers, NoInstall: f.noInstall, NoWatch: f.noWatch, Config: config}, err
}

func userConfigPath() string {
	dir, _ := os.UserConfigDir()
	return cmp.Or(os.Getenv("LSPBRIDGE_CONFIG"), filepath.Join(cmp.Or(dir, os.DevNull), "lspbridge", "config.toml"))
}

func loadUserConfig() (bridge.Config, error) {
	if _, err := os.Stat(userConfigPath()); err != nil && os.Getenv("LSPBRIDGE_CONFIG") == "" {
		return bridge.Config{}, nil
	} else if err != nil {
		return bridge.Config{}, fmt.Errorf("LSPBRIDGE_CONFIG: %w", err)
	}
	return bridge.LoadConfig(userConfigPath())
}

// answerFlags shape an answer, for commands and tools alike.
type answerFlags struct {
	output            string
	context, maxBytes int
	judgeTime         time.Duration
}

func (f *answerFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	choiceFlag(cmd, &f.output, "output", "whether hits come with their source", "inline", "locations")
	flags.IntVarP(&f.context, "context", "C", 0, "show `N` lines around each hit")
	flags.IntVar(&f.maxBytes, "max-bytes", format.DefaultMaxBytes, "cut a text answer to `N` bytes")
	flags.DurationVar(&f.judgeTime, "judge-time", bridge.DefaultJudgeTime, "time allowed for telling possible hits from other symbols'")
}

func (f *answerFlags) check() error {
	if f.maxBytes <= 0 || f.context < 0 || f.judgeTime < 0 {
		return fmt.Errorf("--max-bytes must be more than 0, and --context and --judge-time not less")
	}
	f.judgeTime = max(f.judgeTime, time.Nanosecond) // to the bridge, zero means the default
	return nil
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if *c.value = strings.ReplaceAll(value, "-", "_"); !slices.Contains(c.allowed, *c.value) {
		return fmt.Errorf("choose from %s", strings.Join(c.allowed, ", "))
	}
	return nil
}

// choiceFlag defaults to the first word.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, allowed ...string) {
	*value = allowed[0]
	cmd.Flags().Var(choice{value, allowed}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}
