package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"go.lsp.dev/uri"

	"github.com/lspbridge/lspbridge/bridge"
)

// rootsTimeout is how long a host that declares roots has to name them.
const rootsTimeout = 2 * time.Second

// hostRoots is the folders that a host has granted. Only a host on stdio can
// grant any: a remote client must not choose what this machine shows it.
type hostRoots struct {
	mu      sync.Mutex
	dirs    []string
	pending chan struct{}
}

// await returns the roots, once any request for them has been answered.
func (h *hostRoots) await(ctx context.Context) []string {
	h.mu.Lock()
	pending := h.pending
	h.mu.Unlock()
	if pending != nil {
		select {
		case <-pending:
		case <-ctx.Done():
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dirs
}

// followHostRoots asks for the roots after the handshake and whenever they change.
func (s *Server) followHostRoots(life context.Context) (wait func()) {
	var asking sync.WaitGroup
	refresh := func(ctx context.Context, _ mcp.JSONRPCNotification) {
		session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
		if !ok || session.GetClientCapabilities().Roots == nil {
			return
		}
		done := make(chan struct{})
		s.roots.mu.Lock()
		s.roots.pending = done
		s.roots.mu.Unlock()
		asking.Go(func() {
			ctx, cancel := context.WithTimeout(s.mcp.WithContext(life, session), rootsTimeout)
			defer cancel()
			var dirs []string
			if result, err := s.mcp.RequestRoots(ctx, mcp.ListRootsRequest{}); err == nil {
				for _, root := range result.Roots {
					if parsed, err := uri.Parse(root.URI); err == nil && parsed.IsFile() {
						dirs = append(dirs, parsed.FsPath())
					}
				}
			}
			s.roots.mu.Lock()
			if s.roots.pending == done { // A late answer must not bring back a withdrawn root.
				s.roots.dirs = dirs
			}
			s.roots.mu.Unlock()
			close(done)
			_ = s.service.Prewarm(life, bridge.Request{Roots: dirs}) // the first call reports what is wrong
		})
	}
	s.mcp.AddNotificationHandler("notifications/initialized", refresh)
	s.mcp.AddNotificationHandler("notifications/roots/list_changed", refresh)
	return asking.Wait
}
