package query

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/lspbridge/lspbridge/format"
	"github.com/lspbridge/lspbridge/lspclient"
)

// Raw passes any request to the server of a file. For a textDocument request it
// fills in the document, and the position if the place has one.
func (q *Query) Raw(method string, params json.RawMessage, place Place) (*format.Answer, error) {
	if len(params) > 0 && !json.Valid(params) {
		return nil, fmt.Errorf("the parameters are not valid JSON")
	}
	if method == "shutdown" || method == "exit" || method == "initialize" || strings.Contains(method, "/did") {
		return nil, fmt.Errorf("%s would disturb a server that others share; only requests are passed on", method)
	}
	s, err := q.source(place.Path)
	if err != nil {
		return nil, err
	}
	if s.Syntax == nil {
		return nil, fmt.Errorf("%s is not source code, so it has no server", s.Path)
	}
	lease, err := q.server(s)
	if err == nil {
		err = lease.Hold(q.ctx, s)
	}
	var fields map[string]any
	if err == nil && strings.HasPrefix(method, "textDocument/") && (len(params) == 0 || json.Unmarshal(params, &fields) == nil) {
		filled := map[string]any{"textDocument": map[string]any{"uri": lspclient.URI(s.Abs())}}
		if place.Line > 0 {
			p := s.OffsetPosition(s.ColumnOffset(place.Line, place.Column), lease.Dialect())
			filled["position"] = map[string]any{"line": p.Line, "character": p.Character}
		}
		for key, value := range fields {
			filled[key] = value
		}
		params, err = json.Marshal(filled)
	}
	var reply json.RawMessage
	if err == nil {
		reply, err = lease.Raw(q.ctx, method, params)
	}
	if err != nil {
		q.failed(s.Path, err)
		return nil, err
	}
	return &format.Answer{Op: format.RawRequest, Subject: method, Raw: reply}, nil
}
