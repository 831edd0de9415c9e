package report

import (
	"bufio"
	"context"
	"io"
)

// A halt carries an error out of laying out and drawing, up to catch. Nearly every
// function would otherwise return one, only to notice the end of a context.
type halt struct{ err error }

// check halts on an error.
func check(err error) {
	if err != nil {
		panic(halt{err})
	}
}

// catch, when deferred, turns a halt into an error.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case halt:
		*err = caught.err
	default:
		panic(caught)
	}
}

// A sink is a buffer that halts when a write fails or its context has ended.
type sink struct{ *bufio.Writer }

func newSink(ctx context.Context, w io.Writer) sink {
	return sink{bufio.NewWriter(contextWriter{ctx, w})}
}

func (s sink) print(text string) {
	_, err := s.WriteString(text)
	check(err)
}

// A contextWriter fails once its context has ended.
type contextWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c contextWriter) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
