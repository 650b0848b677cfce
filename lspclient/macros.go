package lspclient

import "context"

// ExpandMacro returns the code that the macro at an offset stands for there, or "".
// The request is rust-analyzer's own. It also expands the macros in that code.
func (c *Client) ExpandMacro(ctx context.Context, doc Document, offset int) (string, error) {
	var reply struct {
		Expansion string `json:"expansion"`
	}
	err := c.request(ctx, "rust-analyzer/expandMacro", c.position(doc, offset), &reply)
	return reply.Expansion, err
}
