package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/dice/dice/internal/front/report"
	"github.com/dice/dice/internal/front/terminal"
)

const (
	// Listening for a signal starts two threads, which a short run should not wait
	// for. Until then Ctrl-C kills the process, and a shell reports that as 130 too.
	listenAfter = 20 * time.Millisecond
	// What cannot be cancelled, such as a read, gets this long once the context has ended.
	grace = 100 * time.Millisecond
)

// commandContext returns a context that Ctrl-C ends, as does a timeout that is not 0. The
// process exits soon after, whatever it is doing.
func commandContext(timeout time.Duration) context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	end := func(cause error) {
		cancel(cause)
		time.Sleep(grace)
		exit(context.Cause(ctx))
	}
	time.AfterFunc(listenAfter, func() {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		<-interrupts
		end(context.Canceled)
	})
	if timeout > 0 {
		time.AfterFunc(timeout, func() { end(fmt.Errorf("timed out after %v", timeout)) })
	}
	return ctx
}

var exiting sync.Mutex // so that only one goroutine says why

func exit(err error) {
	exiting.Lock()
	os.Exit(exitStatus(err))
}

// showProgress starts a progress line, if there is a terminal for it.
func showProgress(ctx context.Context) *report.Progress {
	progress := terminal.Progress(os.Stderr)
	context.AfterFunc(ctx, progress.Clear)
	return progress
}
