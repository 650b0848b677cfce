// Package proc starts, ends and measures a process together with its children.
package proc

// Usage is what a process group has consumed.
type Usage struct {
	// CPU is in clock ticks; only its growth means anything.
	CPU int64
	// Memory is resident bytes.
	Memory int64
}
