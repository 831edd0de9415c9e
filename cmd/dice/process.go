package main

import (
	"context"
	"os"
	"os/signal"
	goruntime "runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Listening for a signal starts two threads, which takes as long as many whole
	// runs. Before that Ctrl-C kills the process, which a shell also reports as 130.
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
	debug.SetGCPercent(max(int(100*garbageAllowed/max(live, smallestHeap)), 100))
	goruntime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		allowGarbage(sample[0].Value.Uint64())
	}, struct{}{})
}
