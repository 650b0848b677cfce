package experiment

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// The presets.
const (
	ClaudeCode = "claude-code"
	StandIn    = "stand-in"
)

const claudeStream = "claude-stream"

// StandInCommand is the hidden subcommand of lspbench run that is the stand-in agent.
const StandInCommand = "stand-in-agent"

// An Agent is an external command. Without {prompt} it gets the prompt on standard input.
type Agent struct {
	Preset     string   `toml:"preset"`
	Args       []string `toml:"args"` // added to a preset's command
	Command    []string `toml:"command"`
	Output     string   `toml:"output"`
	DenySearch []string `toml:"deny_search"` // added in arms without own_search
	Version    []string `toml:"version"`
}

var (
	pathPlaceholders  = []string{"{root}", "{experiment_dir}"}
	agentPlaceholders = append([]string{"{prompt}", "{model}", "{mcp_config}", "{own_search}", "{builtin_tools}"}, pathPlaceholders...)
	placeholder       = regexp.MustCompile(`^(-[-\w]+=)?(\{[a-z_-]+\})(/.*)?$`)
)

// checkPlaceholders looks only at arguments that are little else than a
// placeholder, because an inline script has braces of its own.
func checkPlaceholders(args, known []string) error {
	for _, arg := range args {
		if m := placeholder.FindStringSubmatch(arg); m != nil && !slices.Contains(known, m[2]) {
			return fmt.Errorf("unknown placeholder %s; choose from %s", m[2], strings.Join(known, ", "))
		}
	}
	return nil
}

// expand substitutes in one pass, so that braces in a prompt stay as they are.
func expand(args []string, pairs ...string) []string {
	replacer := strings.NewReplacer(pairs...)
	expanded := make([]string, len(args))
	for i, arg := range args {
		expanded[i] = replacer.Replace(arg)
	}
	return expanded
}

func (a Agent) check() error {
	switch {
	case (a.Preset == "") == (len(a.Command) == 0):
		return errors.New("[agent] needs either preset or command")
	case a.Preset != "" && a.Preset != ClaudeCode && a.Preset != StandIn:
		return fmt.Errorf("there is no preset %q; choose %s or %s", a.Preset, ClaudeCode, StandIn)
	case a.Preset != "" && (a.Output != "" || a.DenySearch != nil || a.Version != nil), a.Preset == "" && a.Args != nil:
		return errors.New("in [agent], args goes with preset; output, deny_search and version go with command")
	case a.Output != "" && a.Output != "text" && a.Output != claudeStream:
		return fmt.Errorf("agent.output is %q; choose text or %s", a.Output, claudeStream)
	}
	return checkPlaceholders(slices.Concat(a.Command, a.Args, a.DenySearch), agentPlaceholders)
}

// resolved spells out a preset.
func (a Agent) resolved() (Agent, error) {
	switch a.Preset {
	case ClaudeCode:
		a.Version = []string{"claude", "--version"}
		a.Command = []string{
			"claude", "--print", "--model", "{model}", "--output-format", "stream-json", "--verbose",
			"--mcp-config", "{mcp_config}", "--strict-mcp-config",
			// Allowing the built-in tools by name would let them reach outside the copy.
			"--tools", "{builtin_tools}", "--allowedTools", "mcp__" + serverName, "--permission-mode", "acceptEdits",
			// The user's settings would bring hooks, plugins and permissions into every arm.
			"--setting-sources", "", "--no-session-persistence",
		}
	case StandIn:
		self, err := os.Executable()
		if err != nil {
			return a, err
		}
		a.Command = []string{self, "run", StandInCommand, "--mcp-config", "{mcp_config}", "--tools", "{builtin_tools}"}
	default:
		return a, nil
	}
	a.Command, a.Output = append(a.Command, a.Args...), claudeStream
	return a, nil
}

func (a Agent) uses(placeholders ...string) bool {
	line := strings.Join(a.Command, "\n")
	return slices.ContainsFunc(placeholders, func(p string) bool { return strings.Contains(line, p) })
}

func (a Agent) canDenySearch() bool {
	return a.DenySearch != nil || a.uses("{own_search}", "{builtin_tools}")
}

// builtinTools has no shell in any arm, since a shell can run grep.
func builtinTools(arm Arm, task Task) string {
	tools := "Read"
	if arm.OwnSearch {
		tools += ",Grep,Glob"
	}
	if len(task.Check) > 0 {
		tools += ",Edit,Write"
	}
	return tools
}
