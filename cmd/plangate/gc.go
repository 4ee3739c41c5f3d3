package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	collectAt = 112 << 20
	// From this much live data on, a collection at collectAt would free too little.
	largeHeap = 66 << 20
)

// postponeCollection skips the many small collections of a small heap, which take a tenth of a large plan's review.
func postponeCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(collectAt)
	onceHeapIsLarge(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	})
}

// onceHeapIsLarge looks at the heap after each collection, which it learns of by an object that is freed.
func onceHeapIsLarge(do func()) {
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if live[0].Value.Uint64() < largeHeap {
			onceHeapIsLarge(do)
		} else {
			do()
		}
	}, struct{}{})
}
