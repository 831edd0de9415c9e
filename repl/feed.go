package repl

import (
	"context"
	"io"
	"strings"
	"time"
)

// Lines that arrive together may belong together: the second may start with else.
// Input has stopped arriving once it has paused for this long.
const (
	keyboardPause = 15 * time.Millisecond // less than anyone takes between two keys
	streamPause   = 50 * time.Millisecond
	longPause     = time.Second // when it is known that more is on its way
)

const (
	chunkSize = 32 << 10
	lookahead = 256 << 10 // reading ahead stops here, so that an endless stream is served
	// mostBytes bounds a line or a file, far above any sensible limit on a program's size.
	mostBytes = 16 << 20
)

// A feed is input that can be looked at before it is taken, and waited for
// without being stuck. It reads only when it is asked to.
type feed struct {
	pending string // has arrived, and is not yet taken
	err     error  // follows pending

	arrived strings.Builder // ends in pending
	in      io.Reader
	pause   time.Duration
	reading chan chunk // not nil while a read is under way
	buffer  []byte     // belongs to that read
	flowing bool       // more may be right behind the last chunk
	filled  bool       // the last chunk filled the buffer, so more is likely
}

type chunk struct {
	size int
	err  error
}

func newFeed(in io.Reader, pause time.Duration) *feed {
	return &feed{in: in, pause: pause, buffer: make([]byte, chunkSize)}
}

// wait adds a chunk to pending. It returns false if the input or ctx ends first.
func (f *feed) wait(ctx context.Context) bool {
	if f.err != nil {
		return false
	}
	if f.reading == nil {
		f.reading = make(chan chunk, 1)
		go func(done chan<- chunk) {
			size, err := f.in.Read(f.buffer)
			done <- chunk{size, err}
		}(f.reading)
	}
	asked := time.Now()
	select {
	case c := <-f.reading:
		f.add(f.buffer[:c.size])
		f.reading, f.err = nil, c.err
		f.flowing, f.filled = c.size > 1 || time.Since(asked) < f.pause, c.size == len(f.buffer)
		return true
	case <-ctx.Done():
		return false
	}
}

// add appends to pending, without copying it again unless some has been taken.
func (f *feed) add(text []byte) {
	if f.arrived.Len() != len(f.pending) {
		f.arrived.Reset()
		f.arrived.WriteString(f.pending)
	}
	f.arrived.Write(text)
	f.pending = f.arrived.String()
}

// waitFor is wait with a time limit.
func (f *feed) waitFor(ctx context.Context, limit time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return f.wait(ctx)
}

// settle takes in the rest of what is arriving. A key typed alone costs no wait.
func (f *feed) settle(ctx context.Context) {
	for f.flowing && len(f.pending) < lookahead {
		limit := f.pause
		if f.filled {
			limit = longPause
		}
		if !f.waitFor(ctx, limit) {
			f.flowing = false
		}
	}
}
