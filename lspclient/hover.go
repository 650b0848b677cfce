package lspclient

import (
	"context"
	"encoding/json"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// Hover returns what the server says about the name at start, as Markdown, or "".
// If end lies after start, it asks about the expression between them. gopls 0.23
// understands that; other servers ignore the end.
func (c *Client) Hover(ctx context.Context, doc Document, start, end int) (string, error) {
	at := c.position(doc, start)
	params := object{"textDocument": at.TextDocument, "position": at.Position}
	if end > start {
		params["range"] = protocol.Range{Start: at.Position, End: c.position(doc, end).Position}
	}
	var reply jsonrpc2.RawMessage
	if err := c.request(ctx, protocol.MethodTextDocumentHover, params, &reply); err != nil || len(reply) == 0 {
		return "", err
	}
	var hover struct{ Contents any }
	err := json.Unmarshal(reply, &hover)
	return markdown(hover.Contents), err
}

// markdown flattens the forms that the contents of a hover can have.
func markdown(contents any) string {
	switch contents := contents.(type) {
	case string:
		return contents
	case []any:
		var parts []string
		for _, part := range contents {
			parts = append(parts, markdown(part))
		}
		return strings.Join(parts, "\n\n")
	case object:
		value, _ := contents["value"].(string)
		if language, isCode := contents["language"].(string); isCode {
			return "```" + language + "\n" + value + "\n```"
		}
		return value
	}
	return ""
}

// Completions returns the names that the server would offer at offset.
func (c *Client) Completions(ctx context.Context, doc Document, offset int) ([]string, error) {
	var reply jsonrpc2.RawMessage
	if err := c.request(ctx, protocol.MethodTextDocumentCompletion, c.position(doc, offset), &reply); err != nil || len(reply) == 0 {
		return nil, err
	}
	var list struct {
		Items []struct {
			Label, InsertText string
			TextEdit          struct{ NewText string }
			Kind              protocol.CompletionItemKind
		}
	}
	var into any = &list
	if reply[0] == '[' {
		into = &list.Items
	}
	if err := json.Unmarshal(reply, into); err != nil {
		return nil, err
	}
	var names []string
	for _, item := range list.Items {
		// In JavaScript, TypeScript's servers add every word of the file as text.
		isWord := item.Kind == protocol.CompletionItemKindText || item.Kind == protocol.CompletionItemKindKeyword
		// For a member such as [Symbol.iterator], they offer only "Symbol".
		isKeyPrefix := strings.Contains(item.InsertText+item.TextEdit.NewText, "["+item.Label+"]")
		if !isWord && !isKeyPrefix {
			names = append(names, strings.TrimSuffix(item.Label, "?")) // They also mark an optional member.
		}
	}
	return names, nil
}
