package lspclient

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

type object = map[string]any

func (c *Client) folders() []object {
	return []object{{"uri": uri.File(c.launch.Folder), "name": filepath.Base(c.launch.Folder)}}
}

func (c *Client) capabilities() object {
	document := object{
		"synchronization": object{},
		"definition":      object{},
		"declaration":     object{},
		"typeDefinition":  object{},
		"references":      object{},
		"implementation":  object{},
		"callHierarchy":   object{},
		"typeHierarchy":   object{},
		"rename":          object{"prepareSupport": true},
		"hover":           object{"contentFormat": []string{"markdown", "plaintext"}},
		"documentSymbol": object{
			"hierarchicalDocumentSymbolSupport": true,
			"symbolKind":                        object{"valueSet": allSymbolKinds()},
		},
		// Declaring pull also stops pyright from checking open files unasked.
		"diagnostic": object{"dynamicRegistration": true},
	}
	// Without this, typescript-language-server checks every file that is opened.
	if c.launch.Profile.Diagnostics != profile.TSServerCommand {
		document["publishDiagnostics"] = object{"versionSupport": true}
	}
	return object{
		"general":      object{"positionEncodings": []string{"utf-8", "utf-16"}},
		"textDocument": document,
		"experimental": object{"serverStatusNotification": true},
		"workspace": object{
			"configuration":         true,
			"workspaceFolders":      true,
			"workspaceEdit":         object{"documentChanges": true},
			"didChangeWatchedFiles": object{"dynamicRegistration": true, "relativePatternSupport": true},
		},
	}
}

func (c *Client) initialize(ctx context.Context) error {
	var result struct {
		Capabilities object `json:"capabilities"`
		ServerInfo   struct {
			Version string `json:"version"`
		} `json:"serverInfo"`
	}
	err := c.call(ctx, protocol.MethodInitialize, object{
		"processId":             os.Getpid(),
		"clientInfo":            object{"name": "lspbridge"},
		"rootUri":               uri.File(c.launch.Folder),
		"workspaceFolders":      c.folders(),
		"initializationOptions": c.launch.InitializationOptions,
		"capabilities":          c.capabilities(),
	}, &result)
	if err != nil {
		return err
	}
	c.offers = result.Capabilities
	c.dialect.UTF8 = c.offers["positionEncoding"] == "utf-8"
	c.version = cmp.Or(c.launch.Version, result.ServerInfo.Version)
	if _, rest, isClangd := strings.Cut(c.version, "clangd version "); isClangd { // It adds its vendor and platform.
		c.version, _, _ = strings.Cut(rest, " ")
	}
	if err := c.notify(protocol.MethodInitialized, object{}); err != nil {
		return err
	}
	for _, command := range c.launch.FirstCommands {
		if err := c.call(ctx, protocol.MethodWorkspaceExecuteCommand, command, new(any)); err != nil {
			return err
		}
	}
	return c.openOverlays()
}

// Offers reports whether the server announced a capability, such as "typeHierarchyProvider".
func (c *Client) Offers(capability string) bool {
	offer := c.offers[capability]
	return offer != nil && offer != false
}

// handle answers the server. It runs on the read loop, so it must not block,
// and an error for a notification would close the connection.
func (c *Client) handle(_ context.Context, req *jsonrpc2.Request) (any, error) {
	c.watchdog.heard()
	switch req.Method() {
	case protocol.MethodWorkspaceConfiguration:
		var params protocol.ConfigurationParams
		if err := protocol.Unmarshal(req.Params(), &params); err != nil {
			return nil, err
		}
		sections := make([]any, len(params.Items))
		for i, item := range params.Items {
			sections[i] = c.section(item.Section)
		}
		return sections, nil
	case protocol.MethodWorkspaceWorkspaceFolders:
		return c.folders(), nil
	case protocol.MethodClientRegisterCapability, protocol.MethodClientUnregisterCapability:
		return nil, c.watches.update(req.Params(), c.launch.Folder)
	case protocol.MethodWorkspaceApplyEdit:
		return object{"applied": false, "failureReason": "this client does not let a server write files"}, nil
	case protocol.MethodWindowLogMessage:
		var params protocol.LogMessageParams
		if protocol.Unmarshal(req.Params(), &params) == nil {
			c.logged(params.Message)
		}
	case "experimental/serverStatus":
		c.readServerStatus(req.Params())
	case "language/status":
		c.readLanguageStatus(req.Params())
	case protocol.MethodTextDocumentPublishDiagnostics:
		var params protocol.PublishDiagnosticsParams
		if protocol.Unmarshal(req.Params(), &params) == nil {
			c.notePush(&params)
			c.pushed.deliver(&params)
		}
	}
	// Refreshes and prompts accept a null result.
	return nil, nil
}

func (c *Client) logged(message string) {
	p := c.launch.Profile
	if p.ReadyLog != nil && p.ReadyLog.MatchString(message) {
		c.ready.set(true)
	}
	if p.DeadLog != nil && p.DeadLog.MatchString(message) {
		c.kill("lost its back end")
	}
}

func (c *Client) section(name *string) any {
	var value any = c.launch.Settings
	if name == nil || *name == "" {
		return value
	}
	for key := range strings.SplitSeq(*name, ".") {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}
