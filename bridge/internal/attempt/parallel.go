package attempt

import (
	"fmt"
	"log"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// pipeline is how many requests wait at a server at once.
const pipeline = 6

// Each runs do for every item, several at a time and in order of starting.
func Each[T any](items []T, do func(i int, item T)) {
	var next atomic.Int64
	var crash atomic.Pointer[error]
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
			if err := recovered(func() { do(i, items[i]) }); err != nil {
				crash.Store(&err)
			}
		}
	}
	var workers sync.WaitGroup
	for range min(pipeline, len(items)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if err := crash.Load(); err != nil {
		panic(*err)
	}
}

// Map is [Each] with a result for every item.
func Map[T, R any](items []T, do func(T) R) []R {
	results := make([]R, len(items))
	Each(items, func(i int, item T) { results[i] = do(item) })
	return results
}

// Together runs some jobs at the same time.
func Together(jobs ...func()) { Each(jobs, func(_ int, job func()) { job() }) }

// recovered turns a bug in one question into an error, since the daemon serves others too.
func recovered(do func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic: %v\n%s", cause, debug.Stack())
			err = fmt.Errorf("lspbridge has a bug: %v", cause)
		}
	}()
	do()
	return nil
}

// once returns the value for a key, which is computed by the first to ask.
func once[K comparable, V any](mu *sync.Mutex, values map[K]func() V, key K, compute func() V) V {
	mu.Lock()
	if values[key] == nil {
		values[key] = sync.OnceValue(compute)
	}
	value := values[key]
	mu.Unlock()
	return value()
}

// Remember computes a value once in an attempt. Give each kind of value a key of a type of its own.
func Remember[T any](a *Attempt, key any, compute func() T) T {
	return once(&a.mu, a.memo, key, func() any { return compute() }).(T)
}
