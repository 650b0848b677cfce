package servers

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lspbridge/lspbridge/bridge/internal/workspace"
	"github.com/lspbridge/lspbridge/lspclient"
	"github.com/lspbridge/lspbridge/lspclient/profile"
)

// maxCheckers is how many servers of [profile.Check] a workspace keeps running.
const maxCheckers = 3

// Checks returns a function that gives a file's check, or nil for a file that its
// language's usual server checks. The function reads settings once, so it is for
// one question, and is not safe for concurrent use.
func (s *Set) Checks() func(*workspace.File) *profile.Check {
	byLanguage := map[string]func(string) *profile.Check{}
	return func(f *workspace.File) *profile.Check {
		checkOf, known := byLanguage[f.LanguageName()]
		if !known {
			if p := s.Profile(f.LanguageName()); p != nil {
				checkOf = p.Checks(s.Project())
			}
			byLanguage[f.LanguageName()] = checkOf
		}
		if checkOf == nil || f.Outside {
			return nil
		}
		return checkOf(f.Path)
	}
}

// AcquireChecker is [Set.Acquire] for the server of a check.
func (s *Set) AcquireChecker(ctx context.Context, snapshot *workspace.Snapshot, check *profile.Check) (*Lease, error) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return nil, fmt.Errorf("%w: its workspace was closed", lspclient.ErrDown)
	}
	k := key{language: check.Profile.Name}
	if s.servers[k] == nil {
		s.makeRoomForCheckerLocked()
		s.servers[k] = newServer(s, check.Profile, Variant{})
	}
	srv := s.servers[k]
	srv.users++
	srv.used = time.Now()
	s.mu.Unlock()

	lease, err := srv.lease(ctx, snapshot)
	if err != nil {
		s.release(srv)
	}
	return lease, err
}

func (s *Set) makeRoomForCheckerLocked() {
	var checkers []key
	for k, srv := range s.servers {
		if k.language != srv.profile.Language {
			checkers = append(checkers, k)
		}
	}
	slices.SortFunc(checkers, func(a, b key) int { return s.servers[b].used.Compare(s.servers[a].used) })
	for _, k := range checkers[min(maxCheckers-1, len(checkers)):] {
		if s.servers[k].users == 0 {
			s.retireLocked(k)
			s.epoch.Add(1) // Nothing watches what its cached answers depend on any more.
		}
	}
}
