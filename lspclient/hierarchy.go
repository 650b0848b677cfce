package lspclient

import (
	"context"

	"go.lsp.dev/protocol"
)

// Supertypes returns the direct bases of the type named at offset. It needs a
// server that [Client.Offers] "typeHierarchyProvider".
func (c *Client) Supertypes(ctx context.Context, doc Document, offset int) ([]Location, error) {
	return c.relatedTypes(ctx, protocol.MethodTypeHierarchySupertypes, doc, offset)
}

// Subtypes returns the types that directly extend the type named at offset.
func (c *Client) Subtypes(ctx context.Context, doc Document, offset int) ([]Location, error) {
	return c.relatedTypes(ctx, protocol.MethodTypeHierarchySubtypes, doc, offset)
}

func (c *Client) relatedTypes(ctx context.Context, method string, doc Document, offset int) ([]Location, error) {
	var prepared []protocol.TypeHierarchyItem
	if err := c.request(ctx, protocol.MethodTextDocumentPrepareTypeHierarchy, c.position(doc, offset), &prepared); err != nil {
		return nil, err
	}
	var found []protocol.Location
	for i := range prepared {
		var related []protocol.TypeHierarchyItem
		if err := c.request(ctx, method, object{"item": &prepared[i]}, &related); err != nil {
			return nil, err
		}
		for _, item := range related {
			found = append(found, protocol.Location{URI: item.URI, Range: item.SelectionRange})
		}
	}
	return c.toLocations(ctx, found)
}
