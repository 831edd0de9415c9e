//go:build js && wasm

// Wasm is the playground's engine, as web/worker.js runs it. The other end of its
// conversation is web/engine.js.
package main

import (
	"context"
	"encoding/json"
	"runtime"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/dice/dice/cmd/playground/internal/engine"
)

// A message has one of its fields set.
type message struct {
	Progress *engine.Progress `json:"progress,omitempty"`
	Reply    *engine.Reply    `json:"reply,omitempty"`
}

func main() {
	// Collecting is slow on one thread, and WebAssembly's memory never shrinks anyway.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(1200 << 20)

	inbox := make(chan string, 1) // the two ends speak in turn
	js.Global().Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		inbox <- args[0].String()
		return nil
	}))
	var session engine.Session
	for text := range inbox {
		var request engine.Request
		must(json.Unmarshal([]byte(text), &request))
		j := &job{inbox: inbox, due: time.Now().Add(reportEvery)}
		j.Context, j.cancel = context.WithCancel(context.Background())
		reply := session.Answer(j, request, j.advance)
		j.cancel()
		post(message{Reply: &reply})
	}
}

func post(m message) {
	text, err := json.Marshal(m)
	must(err)
	js.Global().Call("postMessage", string(text))
}

// must ends the program, which the page reports as a crash.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// reportEvery is also how long a new edit may wait for the last one's work to end.
const reportEvery = 25 * time.Millisecond

// A job is the context of one request. A busy worker hears no messages, so the job
// asks the page whether to go on at the moments when the engine asks it.
type job struct {
	context.Context
	cancel   func()
	inbox    <-chan string
	due      time.Time
	progress engine.Progress
}

func (j *job) advance(progress engine.Progress) {
	j.progress = progress
	j.report()
}

// Err also keeps deep recursion within the browser's small stack: Go empties that
// stack whenever a goroutine yields, and carries on from its own.
func (j *job) Err() error {
	runtime.Gosched()
	j.report()
	return j.Context.Err()
}

func (j *job) report() {
	if time.Now().Before(j.due) {
		return
	}
	post(message{Progress: &j.progress})
	if <-j.inbox == "stop" {
		j.cancel()
	}
	j.due = time.Now().Add(reportEvery)
}
