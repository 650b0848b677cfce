package workspace

import (
	"runtime"
	"sync"
	"weak"
)

// Attached keeps a value for each of some owners, such as files or workspaces, and
// drops it when its owner is gone. A value must not point to its owner. The zero
// value is ready, and it is safe for concurrent use.
type Attached[Owner, Value any] struct{ values sync.Map }

// Get returns the owner's value. The first call makes it.
func (a *Attached[Owner, Value]) Get(owner *Owner, create func() Value) Value {
	key := weak.Make(owner)
	value, known := a.values.Load(key)
	if known {
		return value.(Value)
	}
	value, known = a.values.LoadOrStore(key, create())
	if !known {
		runtime.AddCleanup(owner, a.values.Delete, any(key))
	}
	return value.(Value)
}
