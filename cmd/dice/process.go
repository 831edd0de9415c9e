package main

import (
	"context"
	"os"
	"os/signal"
	goruntime "runtime"
	"runtime/debug"
	"time"
)

const (
	// Listening for a signal starts two threads, which a short run should not wait
	// for. Until then Ctrl-C kills the process, and a shell reports that as 130 too.
	listenAfter = 20 * time.Millisecond
	// What cannot be cancelled, such as a read, gets this long after Ctrl-C.
	interruptGrace = 250 * time.Millisecond
)

// interruptible returns a context that Ctrl-C ends.
func interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	time.AfterFunc(listenAfter, func() {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		<-interrupts
		cancel()
		time.Sleep(interruptGrace)
		os.Exit(exitInterrupted)
	})
	return ctx
}

const (
	garbageAllowed = 64 << 20        // before any collection, however little is live
	memoryGoal     = 1<<30 + 128<<20 // the limit on odds, with room to print them
	smallestHeap   = 4 << 20         // what the collector takes to be live, at least
)

// collectRarely tunes the collector for odds, which build large tables from a
// small heap: a short run never collects, and a long one lets garbage grow to the
// size of what is live, within the limit. GOGC and GOMEMLIMIT override it.
func collectRarely() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryGoal)
	}
	if os.Getenv("GOGC") == "" {
		allowGarbage(0)
	}
}

// allowGarbage sets the pace of the collector, and does so again after its next run.
func allowGarbage(live uint64) {
	percent := max(100*garbageAllowed/max(live, smallestHeap), 100)
	debug.SetGCPercent(int(percent))
	goruntime.AddCleanup(new(*int), func(struct{}) {
		var stats goruntime.MemStats // package metrics has the figure, but slows every start
		goruntime.ReadMemStats(&stats)
		allowGarbage(100 * stats.NextGC / (100 + percent))
	}, struct{}{})
}
