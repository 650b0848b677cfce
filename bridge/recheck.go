package bridge

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/attempt"
	"github.com/lspbridge/lspbridge/bridge/internal/diagnostics"
	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/format"
)

// EditedFile is a file that another tool has just changed, created or deleted.
type EditedFile struct {
	// Path is absolute, or relative to the caller's folder.
	Path string `json:"path"`
	// Before is what it held, if the caller knows.
	Before []byte `json:"before,omitempty"`
}

// MaxEditedFiles is the most files in one [format.Recheck] request.
const MaxEditedFiles = 100

var errCold = attempt.Miss("no language server is running for the edited files")

// recheck answers a hook. It starts nothing, since the agent is waiting.
func (b *Bridge) recheck(ctx context.Context, r Request) (*format.Answer, error) {
	if len(r.Edited) == 0 || len(r.Edited) > MaxEditedFiles {
		return nil, fmt.Errorf("give from 1 to %d edited files", MaxEditedFiles)
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout+time.Second)
	defer cancel()
	deadline := time.Now().Add(r.Timeout)
	routed, err := b.route(Request{Path: r.Edited[0].Path, Roots: r.Roots})
	if err != nil {
		return nil, err
	}
	if routed.beyond != "" {
		return nil, refusal(routed.beyond)
	}
	s, release := b.pool.enterOpen(routed.root, filepath.Join(routed.root, routed.place.Path))
	if s == nil {
		return nil, errCold
	}
	defer release()
	edited := slices.Clone(r.Edited)
	for i := range edited {
		rel, _ := filepath.Rel(s.Workspace.Root(), followLinks(b.absolute(routed.root, edited[i].Path))) // "" is no source file
		edited[i].Path = filepath.ToSlash(rel)
	}
	return s.recheck(ctx, edited, deadline)
}

func (s *session) recheck(ctx context.Context, edited []EditedFile, deadline time.Time) (*format.Answer, error) {
	// The project's own server is preferred, but a navigator will do for comparing.
	limits := attempt.Limits{OwnVersion: true}
	edited = slices.DeleteFunc(edited, func(f EditedFile) bool {
		language := s.Servers.Language(f.Path)
		if language == nil || !filepath.IsLocal(f.Path) || !s.Servers.Ready(language.Name()) {
			return true
		}
		limits.OwnVersion = limits.OwnVersion && s.Servers.OwnVersionReady(language.Name())
		return false
	})
	if len(edited) == 0 {
		return nil, errCold
	}
	previous := s.Servers.Latest()
	// Two checks at once would each wait for the other to leave the server.
	release, err := s.Workspace.LockForEdit(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	var latest *diagnostics.LastCheck
	outcome, err := s.Run(ctx, nil, deadline, limits, func(a *attempt.Attempt) (*format.Answer, error) {
		answer, check := diagnostics.Recheck(a, earlierVersions(a, previous, edited), s.lastCheck.Load())
		latest = check
		return answer, nil
	})
	if err == nil {
		s.lastCheck.Store(latest)
	}
	return outcome.Answer, err
}

// earlierVersions takes each file's content from the last question if that saw another,
// else from the caller, else from git's HEAD. A file that none of them has counts as new.
func earlierVersions(a *attempt.Attempt, previous *workspace.Snapshot, edited []EditedFile) []attempt.Version {
	head := sync.OnceValues(a.Changed)
	var versions []attempt.Version
	for _, f := range edited {
		v := attempt.Version{Path: f.Path, Content: f.Before}
		old, now := previous.File(f.Path), a.Snapshot.File(f.Path)
		var kept *workspace.Source
		if old != nil && old != now {
			kept = old.Kept()
		}
		switch {
		case kept != nil:
			v.Content = kept.Bytes()
		case f.Before != nil, old == nil:
		default:
			v.Content = atHead(a, head, f.Path)
		}
		versions = append(versions, v)
	}
	return versions
}

// atHead returns nil outside git, and for a file that HEAD lacks.
func atHead(a *attempt.Attempt, readHead func() (*workspace.Head, error), path string) []byte {
	head, err := readHead()
	if err != nil {
		return nil
	}
	if slices.Contains(head.Changed, path) {
		return head.Content[path]
	}
	if s, err := a.Source(path); err == nil {
		return s.Bytes()
	}
	return nil
}
