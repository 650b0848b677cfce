package lspclient

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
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
		found, err = c.visibleDeclaration(ctx, doc, offset)
	}
	if strings.HasPrefix(symbols[0].Name, "~") { // The range of a destructor holds only that mark.
		for i := range found {
			found[i].Range.End.Character += len(symbols[0].Name)
		}
	}
	return found, err
}

// visibleDeclaration does without symbolInfo's places. If the compiled file has a definition,
// clangd takes the declaration from its index, and otherwise the definition. What the
// file cannot have included is from the index, and may belong to another program.
func (c *Client) visibleDeclaration(ctx context.Context, doc Document, offset int) ([]Location, error) {
	at := c.position(doc, offset)
	isOutOfSight := func(l Location) bool {
		isSource := slices.Contains([]string{".c", ".cc", ".cpp", ".cxx"}, filepath.Ext(l.Path))
		return isSource && l.Path != doc.Path && !bytes.Contains(doc.Content.Bytes(), []byte(filepath.Base(l.Path)+`"`))
	}
	isKnown := false
	for _, method := range []string{protocol.MethodTextDocumentDefinition, protocol.MethodTextDocumentDeclaration} {
		found, err := c.locations(ctx, method, at)
		isKnown = isKnown || len(found) > 0
		if found = slices.DeleteFunc(found, isOutOfSight); err != nil || len(found) > 0 {
			return found, err
		}
	}
	if !isKnown {
		return nil, nil
	}
	// At a declaration, both requests lead away from it.
	return c.toLocations(ctx, []protocol.Location{{URI: at.TextDocument.URI, Range: protocol.Range{Start: at.Position, End: at.Position}}})
}
