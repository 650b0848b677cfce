//go:build !linux

package workspace

// watcher does nothing here, so every barrier is a sweep.
type watcher struct{}

func newWatcher(string) *watcher                        { return nil }
func (*watcher) usable() bool                           { return false }
func (*watcher) add(string)                             {}
func (*watcher) drain() (events []event, complete bool) { return nil, false }
func (*watcher) close()                                 {}
