// Package mcpclient is a minimal MCP client for servers on standard streams.
package mcpclient

import (
	"context"
	"encoding/json"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
)

// A Client is a session with one server process. Its owner must call Close.
type Client struct {
	*child.Process
	// Instructions is the server's advice to the model, if any.
	Instructions string
}

// Start launches a server and completes the handshake.
func Start(ctx context.Context, command child.Command) (*Client, error) {
	process, err := child.Start(ctx, command, jsonrpc2.NewNDJSONStream, handle)
	if err != nil {
		return nil, err
	}
	var result struct {
		Instructions string `json:"instructions"`
	}
	err = process.Call(ctx, "initialize", map[string]any{
		"protocolVersion": "2025-06-18",
		"capabilities":    struct{}{},
		"clientInfo":      map[string]string{"name": "lspbench", "version": "1"},
	}, &result)
	if err == nil {
		err = process.Notify(ctx, "notifications/initialized", struct{}{})
	}
	if err != nil {
		process.Close()
		return nil, err
	}
	return &Client{Process: process, Instructions: result.Instructions}, nil
}

func handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	// An error in reply to a notification would close the connection.
	if !request.IsCall() || request.Method() == "ping" {
		return struct{}{}, nil
	}
	return jsonrpc2.MethodNotFoundHandler(ctx, request)
}

// A Tool is what a server says about one of its tools.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
}

// Tools lists the server's tools.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	var tools []Tool
	params := map[string]string{}
	for {
		var page struct {
			Tools      []Tool `json:"tools"`
			NextCursor string `json:"nextCursor"`
		}
		if err := c.Call(ctx, "tools/list", params, &page); err != nil {
			return nil, err
		}
		tools = append(tools, page.Tools...)
		if page.NextCursor == "" {
			return tools, nil
		}
		params["cursor"] = page.NextCursor
	}
}

// A Result is what a model would read after calling a tool.
type Result struct {
	Text    string
	IsError bool
}

// CallTool calls a tool with arguments that marshal to a JSON object.
func (c *Client) CallTool(ctx context.Context, name string, arguments any) (Result, error) {
	var result struct {
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
		IsError bool `json:"isError"`
	}
	if err := c.Call(ctx, "tools/call", map[string]any{"name": name, "arguments": arguments}, &result); err != nil {
		return Result{}, err
	}
	texts := make([]string, len(result.Content))
	for i, content := range result.Content {
		texts[i] = content.Text
	}
	return Result{Text: strings.Join(texts, "\n"), IsError: result.IsError}, nil
}
