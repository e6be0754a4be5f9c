package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow by leastGrowth or by leastPercent,
// whichever is more. Go's own rule of doubling collects a small heap often and
// lets a large one get very large. Unlike a fixed limit, a percentage keeps time linear.
const (
	leastGrowth  = 32 << 20
	leastPercent = 33
	// smallestHeap is what Go applies the percentage to at the start.
	smallestHeap = 4 << 20
)

// paceCollector sets the percentage now, and again after each collection.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastPercent, 100*leastGrowth/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{})
}
