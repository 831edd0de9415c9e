package main

import (
	"math"
	"os"
	goruntime "runtime"
	"runtime/debug"
)

const (
	garbageAllowed = 64 << 20 // before any collection, however little is live
	smallestHeap   = 4 << 20  // what the collector takes to be live, at least
	// memoryGoal leaves room under 1 GiB for a table to grow before a collection has ended.
	memoryGoal = 832 << 20
	// Garbage may always be this part of what is live, or the collector would never rest.
	leastGarbageShare = 5
)

// collectRarely tunes the collector for odds, which build large tables from a
// small heap: a short run never collects, and a long one lets garbage grow to the
// size of what is live, within the goal. GOGC or GOMEMLIMIT turns this off.
func collectRarely() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		allowGarbage(0)
	}
}

// allowGarbage sets the pace of the collector, and does so again after its next run.
func allowGarbage(live int64) {
	percent := max(100*garbageAllowed/max(live, smallestHeap), 100)
	debug.SetGCPercent(int(percent))
	debug.SetMemoryLimit(max(memoryGoal, live+live/leastGarbageShare))
	goruntime.AddCleanup(new(*int), func(struct{}) { allowGarbage(liveHeap(percent)) }, struct{}{})
}

// liveHeap works back from when the next collection would be due with no limit. Package
// metrics has the figure, but slows every start.
func liveHeap(percent int64) int64 {
	var stats goruntime.MemStats
	debug.SetMemoryLimit(math.MaxInt64)
	goruntime.ReadMemStats(&stats)
	return 100 * int64(stats.NextGC) / (100 + percent)
}
