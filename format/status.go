package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Status describes a process that holds workspaces.
type Status struct {
	Running    bool              `json:"running"`
	PID        int               `json:"pid"`
	Memory     int64             `json:"memory_bytes"`
	Workspaces []WorkspaceStatus `json:"workspaces"`
}

// WorkspaceStatus describes one warm workspace.
type WorkspaceStatus struct {
	Root  string `json:"root"`
	Files int    `json:"files"`
	// Watching is false when each question sweeps over all files.
	Watching    bool           `json:"watching"`
	IdleSeconds int            `json:"idle_seconds"`
	Servers     []ServerStatus `json:"servers"`
	// Problems are what warming could not load, each with its fix.
	Problems []string `json:"problems,omitempty"`
}

// ServerStatus describes one language server.
type ServerStatus struct {
	Language string `json:"language"`
	Name     string `json:"name"`
	Version  string `json:"version,omitempty"`
	// Variant is the Go build configuration, if not the default one.
	Variant string `json:"variant,omitempty"`
	// State is "installing", "starting", "loading", "ready" or "down".
	State         string `json:"state"`
	PID           int    `json:"pid"`
	Memory        int64  `json:"memory_bytes"`
	OpenDocuments int    `json:"open_documents"`
	LastError     string `json:"last_error,omitempty"`
	Program       string `json:"program,omitempty"`
	// Environment is what was detected, such as virtual environments.
	Environment []string `json:"environment,omitempty"`
	// Probe is the outcome of a real query, when one was asked for.
	Probe string `json:"probe,omitempty"`
}

// String renders the status for people.
func (s *Status) String() string {
	if !s.Running {
		return "no daemon is running\n"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "daemon: pid %d, %d MB, %s\n", s.PID, s.Memory>>20, plural(len(s.Workspaces), "workspace"))
	for i := range s.Workspaces {
		b.WriteString(s.Workspaces[i].String())
	}
	return b.String()
}

// String renders the workspace for people.
func (w *WorkspaceStatus) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s, idle %ds\n", Escape(w.Root), plural(w.Files, "file"), w.IdleSeconds)
	for _, s := range w.Servers {
		line := fmt.Sprintf("  %s: %s: %s", s.Language, strings.Join(strings.Fields(s.Name+" "+s.Version+" "+s.Variant), " "), s.State)
		if s.PID != 0 {
			line += fmt.Sprintf(", pid %d, %d MB", s.PID, s.Memory>>20)
		}
		b.WriteString(Escape(line) + "\n")
		if s.Probe != "" {
			for _, detail := range slices.Concat([]string{"program " + cmp.Or(s.Program, "not found")}, s.Environment, []string{"probe: " + s.Probe}) {
				b.WriteString("    " + Escape(detail) + "\n")
			}
		}
		if s.LastError != "" && w.Problems == nil {
			b.WriteString("    last error: " + Escape(s.LastError) + "\n")
		}
	}
	for _, problem := range w.Problems {
		b.WriteString("  problem: " + Escape(problem) + "\n")
	}
	return b.String()
}
