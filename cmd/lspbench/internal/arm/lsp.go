package arm

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/cmd/lspbench/internal/child"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

type object = map[string]any

// position counts lines and UTF-16 code units from 0.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type location struct {
	URI   string `json:"uri"`
	Range struct {
		Start position `json:"start"`
		End   position `json:"end"`
	} `json:"range"`
}

// startServer launches a language server and waits until its answers are complete.
func startServer(ctx context.Context, w Workspace, s *profile.Launch) (*child.Process, error) {
	ready := make(chan struct{})
	markReady := sync.OnceFunc(func() { close(ready) })
	if s.Profile.ReadyLog == nil {
		markReady() // it holds requests until it has loaded
	}
	command := w.command(s.Command...)
	command.Dir = s.Folder
	process, err := child.Start(ctx, command, jsonrpc2.NewHeaderStream,
		func(_ context.Context, request *jsonrpc2.Request) (any, error) {
			if request.Method() == "workspace/configuration" {
				return configuration(s.Settings, request.Params())
			}
			var log struct{ Message string }
			if request.Method() == "window/logMessage" && s.Profile.ReadyLog != nil &&
				json.Unmarshal(request.Params(), &log) == nil && s.Profile.ReadyLog.MatchString(log.Message) {
				markReady()
			}
			return json.RawMessage("null"), nil
		})
	if err != nil {
		return nil, err
	}
	if err = initialize(ctx, process, w, s); err == nil {
		select {
		case <-ready:
			return process, nil
		case <-process.Done():
			err = errors.New("the server exited while loading")
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	process.Close()
	return nil, err
}

func initialize(ctx context.Context, process *child.Process, w Workspace, s *profile.Launch) error {
	root := uri.File(s.Folder)
	err := process.Call(ctx, "initialize", object{
		"processId":             os.Getpid(),
		"rootUri":               root,
		"workspaceFolders":      []object{{"uri": root, "name": w.Name}},
		"initializationOptions": s.InitializationOptions,
		"capabilities": object{
			"workspace": object{
				"configuration":         true,
				"workspaceFolders":      true,
				"didChangeWatchedFiles": object{"dynamicRegistration": true, "relativePatternSupport": true},
			},
		},
	}, nil)
	if err != nil {
		return err
	}
	return process.Notify(ctx, "initialized", object{})
}

// configuration answers workspace/configuration. A dotted section walks down the settings.
func configuration(settings object, params []byte) ([]any, error) {
	var request struct{ Items []struct{ Section string } }
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, err
	}
	values := make([]any, len(request.Items))
	for i, item := range request.Items {
		values[i] = settings
		for key := range strings.SplitSeq(item.Section, ".") {
			parent, _ := values[i].(object)
			values[i] = parent[key]
		}
	}
	return values, nil
}
