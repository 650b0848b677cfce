// Package standin is a scripted agent for rehearsing experiments at no cost.
// It really speaks MCP and never sees the answers, but it is not a model, and
// its results say nothing about one.
//
// It takes the backquoted words of its prompt as a symbol, a file and a new name.
package standin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/corpus"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/mcpclient"
)

type object = map[string]any

type agent struct {
	out      *json.Encoder
	builtin  []string
	client   *mcpclient.Client
	server   string
	offered  []string
	received int // bytes, from which it makes up a token count
}

var (
	quoted      = regexp.MustCompile("`([^`]+)`")
	hit         = regexp.MustCompile(`^(\S+?):(\d+):(\d)?`)
	declaration = regexp.MustCompile(`\b(def|class|func|function|type)\b`)
)

// Run answers a prompt in the current folder, and prints the events that Claude Code would.
func Run(ctx context.Context, prompt, config string, builtin []string, out io.Writer) error {
	a := &agent{out: json.NewEncoder(out), builtin: builtin, received: len(prompt)}
	err := a.connect(ctx, config)
	servers := []object{}
	if a.client != nil {
		defer a.client.Close()
		servers = append(servers, object{"name": a.server, "status": "connected"})
	}
	if err != nil {
		return err
	}
	_ = a.out.Encode(object{"type": "system", "subtype": "init", "model": "stand-in", "mcp_servers": servers, "tools": builtin})
	answer, err := a.solve(ctx, prompt)
	if err != nil {
		return err
	}
	return a.out.Encode(object{"type": "result", "subtype": "success", "result": answer,
		"usage": object{"input_tokens": a.received / 4, "output_tokens": len(answer) / 4}})
}

func (a *agent) connect(ctx context.Context, path string) error {
	var config struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, &config); err != nil {
		return err
	}
	for name, server := range config.MCPServers {
		command := child.Command{Argv: append([]string{server.Command}, server.Args...)}
		for key, value := range server.Env {
			command.Env = append(command.Env, key+"="+value)
		}
		if a.client, err = mcpclient.Start(ctx, command); err != nil {
			return err
		}
		tools, err := a.client.Tools(ctx)
		for _, tool := range tools {
			a.offered = append(a.offered, tool.Name)
			a.received += len(tool.Description) + len(tool.InputSchema)
		}
		a.server = name
		return err
	}
	return nil
}

func (a *agent) announce(tool string, input object) {
	_ = a.out.Encode(object{"type": "assistant", "message": object{"content": []object{{"type": "tool_use", "name": tool, "input": input}}}})
}

func (a *agent) solve(ctx context.Context, prompt string) (string, error) {
	var words []string
	for _, m := range quoted.FindAllStringSubmatch(prompt, 3) {
		words = append(words, m[1])
	}
	if len(words) == 0 {
		return "The prompt has no symbol in backquotes.", nil
	}
	tool, input, newName := "find_definition", object{"symbol": words[0]}, ""
	if len(words) > 1 {
		tool, input["path"] = "find_references", words[1]
	}
	if len(words) > 2 && slices.Contains(a.builtin, "Edit") {
		newName = words[2]
	}
	name := regexp.MustCompile(`\b` + regexp.QuoteMeta(words[0][strings.LastIndex(words[0], ".")+1:]) + `\b`)
	var found string
	var err error
	switch {
	case slices.Contains(a.offered, tool):
		a.announce("mcp__"+a.server+"__"+tool, input)
		var result mcpclient.Result
		result, err = a.client.CallTool(ctx, tool, input)
		found = result.Text
	case slices.Contains(a.builtin, "Grep"):
		found, err = a.grep(ctx, name, tool == "find_definition")
	default:
		err = errors.New("the stand-in needs lspbridge's semantic tools or its own search")
	}
	if err != nil {
		return "", err
	}
	a.received += len(found)
	return a.follow(found, name, newName)
}

func (a *agent) grep(ctx context.Context, name *regexp.Regexp, declarations bool) (string, error) {
	a.announce("Grep", object{"pattern": name.String()})
	var found strings.Builder
	err := corpus.Corpus{Root: "."}.EachText(ctx, func(file string, content []byte) {
		for i, line := range strings.Split(string(content), "\n") {
			if corpus.LanguageOf(file) != "" && name.MatchString(line) && (!declarations || declaration.MatchString(line)) {
				fmt.Fprintf(&found, "%s:%d: %s\n", file, i+1, line)
			}
		}
	})
	return found.String(), err
}

// follow collects the hits, reads those that came without source, and edits them if asked to.
func (a *agent) follow(found string, name *regexp.Regexp, newName string) (string, error) {
	var places []string
	for line := range strings.Lines(found) {
		if strings.HasPrefix(line, "possible") || strings.HasPrefix(line, "mentions") {
			break
		}
		m := hit.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		content, err := os.ReadFile(m[1])
		number, _ := strconv.Atoi(m[2])
		lines := strings.Split(string(content), "\n")
		if err != nil || number < 1 || number > len(lines) {
			continue // source text that looks like a hit
		}
		places = append(places, m[1]+":"+m[2])
		if m[3] != "" {
			a.announce("Read", object{"file_path": m[1], "offset": number, "limit": 1})
			a.received += len(lines[number-1])
		}
		if newName != "" {
			a.announce("Edit", object{"file_path": m[1]})
			lines[number-1] = name.ReplaceAllLiteralString(lines[number-1], newName)
			if err := os.WriteFile(m[1], []byte(strings.Join(lines, "\n")), 0o600); err != nil {
				return "", err
			}
		}
	}
	return strings.Join(places, "\n"), nil
}
