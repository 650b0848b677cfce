package arm

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/mcpclient"
	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/oracle"
)

type arguments = map[string]any

// A dialogue is the tool calls that answer one question.
type dialogue struct {
	Answer
	client *mcpclient.Client
}

// call records a tool call and returns its text.
func (d *dialogue) call(ctx context.Context, tool string, args arguments) (string, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	result, err := d.client.CallTool(ctx, tool, args)
	d.Calls = append(d.Calls, Exchange{Request: tool + " " + string(encoded), Response: result.Text})
	if err == nil && result.IsError {
		err = fmt.Errorf("%s: %.200s", tool, result.Text)
	}
	return result.Text, err
}

// A script makes a tool's calls for a question, and fills in the dialogue's answer.
type script func(ctx context.Context, d *dialogue, q oracle.Question) error

type mcpSession struct {
	client *mcpclient.Client
	script script
}

func connectMCP(command child.Command, ask script) func(context.Context) (Session, error) {
	return func(ctx context.Context) (Session, error) {
		client, err := mcpclient.Start(ctx, command)
		if err != nil {
			return nil, err
		}
		return &mcpSession{client, ask}, nil
	}
}

func (s *mcpSession) Ask(ctx context.Context, q oracle.Question) (Answer, error) {
	d := dialogue{client: s.client}
	err := s.script(ctx, &d, q)
	return d.Answer, err
}

func (s *mcpSession) Memory(context.Context) Memory { return treeMemory(s.client.PID()) }

func (s *mcpSession) Close(context.Context) { s.client.Close() }

func treeMemory(pid int) Memory {
	own, descendants := child.Memory(pid)
	return Memory{Total: own + descendants}
}
