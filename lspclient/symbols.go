package lspclient

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"
)

// Symbol is a declaration in a file. Its places are byte offsets.
type Symbol struct {
	// Name is as the server gives it; gopls names a method "(*T).M".
	Name string
	// Kind is the protocol's kind in lower case, such as "function".
	Kind       string
	Start, End int
	// NameStart is where the server would select the symbol.
	NameStart int
	Children  []Symbol
}

var symbolKinds = [...]string{
	"symbol", "file", "module", "namespace", "package", "class", "method", "property", "field", "constructor",
	"enum", "interface", "function", "variable", "constant", "string", "number", "boolean", "array", "object",
	"key", "null", "enum member", "struct", "event", "operator", "type parameter",
}

func allSymbolKinds() []int {
	kinds := make([]int, len(symbolKinds)-1)
	for i := range kinds {
		kinds[i] = i + 1
	}
	return kinds
}

// Symbols returns the outline of a file.
func (c *Client) Symbols(ctx context.Context, doc Document) ([]Symbol, error) {
	var result protocol.DocumentSymbolResult
	params := &protocol.DocumentSymbolParams{TextDocument: c.identifier(doc.Path)}
	if err := c.request(ctx, protocol.MethodTextDocumentDocumentSymbol, params, &result); err != nil {
		return nil, err
	}
	tree, _ := result.(protocol.DocumentSymbolSlice)
	flat, _ := result.(protocol.SymbolInformationSlice)
	for _, s := range flat {
		// protocol 1.0.1 decodes a malformed tree as this, with empty locations.
		if s.Location.URI.IsZero() {
			return nil, fmt.Errorf("%s sent a malformed outline of %s", c.launch.Profile.Name, doc.Path)
		}
		tree = append(tree, protocol.DocumentSymbol{Name: s.Name, Kind: s.Kind, Range: s.Location.Range, SelectionRange: s.Location.Range})
	}
	return c.toSymbols(doc, tree), nil
}

func (c *Client) toSymbols(doc Document, tree []protocol.DocumentSymbol) []Symbol {
	symbols := make([]Symbol, len(tree))
	for i, s := range tree {
		kind := symbolKinds[0]
		if int(s.Kind) < len(symbolKinds) {
			kind = symbolKinds[s.Kind]
		}
		symbols[i] = Symbol{
			Name:      s.Name,
			Kind:      kind,
			Start:     doc.Content.PositionOffset(toRange(s.Range).Start, c.dialect),
			End:       doc.Content.PositionOffset(toRange(s.Range).End, c.dialect),
			NameStart: doc.Content.PositionOffset(toRange(s.SelectionRange).Start, c.dialect),
			Children:  c.toSymbols(doc, s.Children),
		}
	}
	return symbols
}
