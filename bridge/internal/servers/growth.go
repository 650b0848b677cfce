package servers

// RetireGrown ends each idle server that grew by more than limit bytes, and to
// more than 1.5 times its size, while it filled its cache on disk. The next question
// starts a smaller one. It reports whether there was such a server.
func (s *Set) RetireGrown(limit int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	retired := false
	for k, srv := range s.servers {
		state := srv.synced.Load()
		if srv.users > 0 || state == nil || !srv.profile.CachesOnDisk {
			continue
		}
		if hasGrown(state.loadedMemory.Load(), state.client.Memory(), limit) {
			s.retireLocked(k)
			// Nobody watches its dependencies now, so no earlier answer may be reused.
			s.epoch.Add(1)
			retired = true
		}
	}
	return retired
}

// hasGrown is false where memory is not measured, and both sizes are zero.
func hasGrown(before, now, limit int64) bool {
	return before > 0 && 2*now > 3*before && now-before > limit
}
