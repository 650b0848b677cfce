//go:build !linux

package daemon

// findProcesses has no way to verify a process here, so none is sent a signal.
func findProcesses(string) []process { return nil }
