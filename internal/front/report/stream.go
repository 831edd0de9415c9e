package report

import (
	"cmp"
	"io"
	"math/big"
	"sync"

	"github.com/dice/dice/internal/front/digits"
	"github.com/dice/dice/runtime"
)

// chunkBytes is about how much a worker prepares before it writes.
const chunkBytes = 128 << 10

// An outcome is one row of a stream.
type outcome struct {
	index   int
	value   runtime.Value
	weight  *big.Int
	running *big.Int // its weight in a cumulative view, and otherwise nil
}

// A stream prints every outcome of some odds in bounded memory. Nearly all its
// work is turning weights into digits, so workers take chunks of rows in rotation,
// and pass round the turn to write.
type stream struct {
	*series
	digits *digits.Table
	opts   Options
}

func newStream(s *series, opts Options) *stream {
	return &stream{s, digits.NewTable(s.den.BitLen(), s.size), opts}
}

// write prints the rows that appendRow makes, each with so many bytes besides its
// outcome. It calls that from several goroutines, so nothing there may halt.
func (s *stream) write(w io.Writer, rowBytes int, appendRow func([]byte, outcome) []byte) error {
	rows := max(chunkBytes/(digitsOf(s.den)+rowBytes+int(s.widest)), 1)
	chunks := (s.odds.Len() + rows - 1) / rows
	starts := s.runningStarts(rows)
	turns := make([]chan error, max(min(s.opts.Workers, chunks), 1)) // a turn carries the first error
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	work := func(worker int) {
		var buf []byte
		if chunks > 1 {
			buf = make([]byte, 0, chunkBytes+chunkBytes/4)
		}
		for chunk := worker; chunk < chunks; chunk += len(turns) {
			var running *big.Int
			if starts != nil {
				running = starts[chunk]
			}
			buf = s.appendChunk(buf[:0], chunk*rows, min((chunk+1)*rows, s.odds.Len()), running, appendRow)
			err := <-turns[worker]
			if err = cmp.Or(err, s.ctx.Err()); err == nil {
				_, err = w.Write(buf)
			}
			if turns[(worker+1)%len(turns)] <- err; err != nil {
				return
			}
		}
	}
	turns[0] <- nil
	var group sync.WaitGroup
	for worker := 1; worker < len(turns); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	for _, turn := range turns {
		if len(turn) > 0 {
			return <-turn
		}
	}
	return nil
}

// runningStarts returns the running weight with which each chunk starts, in a
// cumulative view.
func (s *stream) runningStarts(rows int) (starts []*big.Int) {
	if !s.opts.View.cumulative() {
		return nil
	}
	sum := new(big.Int)
	for i := range s.odds.Len() {
		if i%rows == 0 {
			starts = append(starts, new(big.Int).Set(sum))
		}
		sum.Add(sum, s.weight(i))
	}
	for i := 0; i < len(starts) && s.opts.View == AtLeast; i++ {
		starts[i].Sub(sum, starts[i])
	}
	return starts
}

func (s *stream) appendChunk(buf []byte, from, to int, running *big.Int, appendRow func([]byte, outcome) []byte) []byte {
	for o := (outcome{index: from, running: running}); o.index < to; o.index++ {
		o.value, o.weight = s.odds.Outcome(o.index)
		if s.opts.View == AtMost {
			running.Add(running, o.weight)
		}
		if buf = appendRow(buf, o); s.opts.View == AtLeast {
			running.Sub(running, o.weight)
		}
	}
	return buf
}
