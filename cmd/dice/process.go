package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"time"
)

// interruptible returns a context that Ctrl-C ends.
func interruptible() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	time.AfterFunc(20*time.Millisecond, func() {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		<-interrupts
		cancel()
		time.Sleep(200 * time.Millisecond)
		os.Exit(exitInterrupted)
	})
	return ctx
}

func collectRarely() { debug.SetGCPercent(800); debug.SetMemoryLimit(1200 << 20) }
