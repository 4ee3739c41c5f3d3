package main

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

// A limit that stayed would have a larger plan collected without pause.
func TestMemoryLimitEndsOnceTheHeapIsLarge(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	limit := func() int64 { return debug.SetMemoryLimit(-1) }
	usual := limit()
	postponeCollection()
	runtime.GC()
	runtime.GC()
	if limit() != collectAt {
		t.Fatalf("the limit is %d, want %d", limit(), collectAt)
	}
	large := make([]byte, largeHeap)
	defer runtime.KeepAlive(large)
	for deadline := time.Now().Add(time.Minute); limit() != usual; time.Sleep(time.Millisecond) {
		runtime.GC()
		if time.Now().After(deadline) {
			t.Fatal("the limit stayed")
		}
	}
}
