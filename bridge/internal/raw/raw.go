// Package raw passes any request to the server of a file.
package raw

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/resolve"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
)

// Answer sends a request. For a textDocument request it fills in the document,
// and the position if the place has one.
func Answer(a *attempt.Attempt, method string, params json.RawMessage, place resolve.Place) (*format.Answer, error) {
	if len(params) > 0 && !json.Valid(params) {
		return nil, errors.New("the parameters are not valid JSON")
	}
	if method == "shutdown" || method == "exit" || method == "initialize" || strings.Contains(method, "/did") {
		return nil, fmt.Errorf("%s would disturb a server that others share; only requests are passed on", method)
	}
	s, err := a.Source(place.Path)
	if err != nil {
		return nil, err
	}
	if s.Language == nil {
		return nil, fmt.Errorf("%s is not source code, so it has no server", s.Path)
	}
	reply, err := a.Raw(s, method, func(client *lspclient.Client) (json.RawMessage, error) {
		var given map[string]any
		isObject := len(params) == 0 || json.Unmarshal(params, &given) == nil
		if !isObject || !strings.HasPrefix(method, "textDocument/") {
			return params, nil
		}
		filled := position(client, s, place)
		maps.Copy(filled, given)
		return json.Marshal(filled)
	})
	if err != nil {
		return nil, err
	}
	return &format.Answer{Op: format.RawRequest, Subject: method, Raw: reply}, nil
}

func position(client *lspclient.Client, s *workspace.Source, place resolve.Place) map[string]any {
	fields := map[string]any{"textDocument": map[string]any{"uri": lspclient.URI(s.Abs())}}
	if place.Line > 0 {
		p := s.OffsetPosition(s.ColumnOffset(place.Line, place.Column), client.Dialect())
		fields["position"] = map[string]any{"line": p.Line, "character": p.Character}
	}
	return fields
}
