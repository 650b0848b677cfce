package lspclient

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// This file follows what a server says about loading its project.

// status is guarded by its mutex.
type status struct {
	mu      sync.Mutex
	trouble string
	failed  bool
}

func (s *status) set(trouble string, failed bool) {
	const longest = 300
	trouble = strings.Join(strings.Fields(trouble), " ")
	if len(trouble) > longest {
		trouble = strings.ToValidUTF8(trouble[:longest], "") + "…"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble, s.failed = trouble, failed
}

// Trouble returns what the server says went wrong while it loaded the project, or "".
// Failed means that some of the project is not loaded at all.
func (c *Client) Trouble() (trouble string, failed bool) {
	c.status.mu.Lock()
	defer c.status.mu.Unlock()
	return c.status.trouble, c.status.failed
}

// readServerStatus takes rust-analyzer's experimental/serverStatus.
func (c *Client) readServerStatus(params []byte) {
	var s struct {
		Health, Message string
		Quiescent       bool
	}
	if json.Unmarshal(params, &s) != nil {
		return
	}
	c.status.set(s.Message, s.Health == "error")
	c.ready.set(s.Quiescent)
}

// readLanguageStatus takes jdtls's language/status.
func (c *Client) readLanguageStatus(params []byte) {
	var s struct{ Type, Message string }
	if json.Unmarshal(params, &s) != nil {
		return
	}
	_, hasFailed := c.Trouble()
	switch {
	case s.Type == "Error":
		c.status.set(s.Message, true)
	case s.Type == "ProjectStatus" && s.Message == "WARNING" && !hasFailed:
		c.status.set("the build has errors, so some dependencies may be missing", false)
	case s.Type == "ServiceReady" && c.launch.Profile.ReportsStatus:
		c.ready.set(true)
	}
}

// LoadFailure waits until the server is ready, and says why it has not loaded its project, or returns "".
func (c *Client) LoadFailure(ctx context.Context) (string, error) {
	if err := c.Ready(ctx); err != nil {
		return "", err
	}
	if trouble, failed := c.Trouble(); failed {
		return trouble, nil
	}
	if c.launch.Profile.Diagnostics != profile.JavaCommand {
		return "", nil
	}
	// After a failure of Gradle, jdtls 1.57 reports no error and has no sources.
	folders, err := c.SourceFolders(ctx)
	if err == nil && len(folders) == 0 {
		return "it gave no source folders", nil
	}
	return "", err
}

// SourceFolders returns the folders whose files jdtls compiles.
func (c *Client) SourceFolders(ctx context.Context) ([]string, error) {
	var reply struct {
		Data []struct {
			Path string `json:"path"`
		} `json:"data"`
	}
	err := c.request(ctx, protocol.MethodWorkspaceExecuteCommand, object{"command": "java.project.listSourcePaths"}, &reply)
	var folders []string
	for _, folder := range reply.Data {
		folders = append(folders, c.launch.ProjectPath(filepath.Clean(folder.Path)))
	}
	return folders, err
}
