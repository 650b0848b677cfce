package mcpserver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/bridge"
)

// arguments are a call's values as text. Hosts send numbers and booleans as
// strings, and models send a list where one string is expected.
type arguments map[string]string

func (t tool) parse(raw map[string]any) (arguments, error) {
	args := arguments{}
	for name, value := range raw {
		if !slices.ContainsFunc(t.parameters, func(p parameter) bool { return p.name == name }) {
			if t.edits() { // A misspelt dry_run must not lead to a write.
				return nil, fmt.Errorf("%s has no argument %.100q", t.name, name)
			}
			continue
		}
		switch v := value.(type) {
		case nil:
		case []any:
			var items []string
			for _, item := range v {
				items = append(items, fmt.Sprint(item))
			}
			if args[name] = strings.Join(items, ", "); name == "text" {
				args[name] = strings.Join(items, "\n")
			}
		case float64:
			args[name] = strconv.FormatFloat(v, 'f', -1, 64)
		case map[string]any:
			return nil, fmt.Errorf("%s must not be an object", name)
		default:
			args[name] = fmt.Sprint(v)
		}
	}
	for _, p := range t.parameters {
		value := strings.TrimSpace(args[p.name])
		if value == "" && p.required && args[p.name] == "" {
			return nil, fmt.Errorf("%s needs the argument %s", t.name, p.name)
		} else if value == "" {
			continue
		}
		if n, err := strconv.Atoi(value); p.kind == "integer" && (err != nil || n < 0) {
			return nil, fmt.Errorf("%s must be a whole number, not %.100q", p.name, value)
		}
		if _, err := strconv.ParseBool(value); p.kind == "boolean" && err != nil {
			return nil, fmt.Errorf("%s must be true or false, not %.100q", p.name, value)
		}
	}
	return args, nil
}

func (a arguments) number(name string, otherwise int) int {
	if n, err := strconv.Atoi(strings.TrimSpace(a[name])); err == nil {
		return n
	}
	return otherwise
}

func (a arguments) flag(name string) bool {
	on, _ := strconv.ParseBool(strings.TrimSpace(a[name]))
	return on
}

func (a arguments) request(t tool, opts Options) bridge.Request {
	r := bridge.Request{
		Op: t.op, Symbol: a["symbol"], Path: a["path"], Context: a.number("context", opts.Context),
		Direction: a["direction"], Depth: a.number("depth", 0),
		Pattern: a["pattern"], Literal: a.flag("literal"), IgnoreCase: a.flag("ignore_case"),
		NewName: a["new_name"], Mentions: a["mentions"], Action: a["action"], Text: a["text"], DryRun: a.flag("dry_run"),
		Only: a["only"], In: a["in"], Unused: a.flag("unused"), Base: a["base"], Source: a["source"], Destination: a["destination"],
		Force: a.flag("force"), SinceHead: a.flag("since_head"), JudgeTime: opts.JudgeTime, Timeout: opts.Timeout,
		CallerMayHaveMoved: true, // No host says when its agent enters another worktree.
	}
	if a["also"] != "" {
		r.Also = []string{a["also"]} // The bridge splits it at commas.
	}
	if a.flag("check_all") {
		r.JudgeTime = -1
	}
	return r
}
