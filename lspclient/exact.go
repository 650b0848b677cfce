package lspclient

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"
)

// clangd answers a request for a definition from its index, which depends on the files that
// were opened before, and else guesses by the nearest word. Its own request symbolInfo
// goes by the compiled file alone.

// exactDefinition returns nothing where clangd would guess, as in a branch that is not compiled.
func (c *Client) exactDefinition(ctx context.Context, doc Document, offset int) ([]Location, error) {
	var symbols []struct {
		Name        string             `json:"name"`
		Declaration *protocol.Location `json:"declarationRange"`
	}
	at := c.position(doc, offset)
	if err := c.request(ctx, "textDocument/symbolInfo", at, &symbols); err != nil || len(symbols) == 0 {
		return nil, err
	}
	var declared []protocol.Location
	for _, symbol := range symbols {
		if symbol.Declaration != nil {
			declared = append(declared, *symbol.Declaration)
		}
	}
	found, err := c.toLocations(ctx, declared)
	if len(declared) < len(symbols) { // It is a macro, or clangd is older than 15.
		found, err = c.locations(ctx, protocol.MethodTextDocumentDeclaration, at)
	}
	if strings.HasPrefix(symbols[0].Name, "~") { // The range of a destructor holds only that mark.
		for i := range found {
			found[i].Range.End.Character += len(symbols[0].Name)
		}
	}
	return found, err
}
