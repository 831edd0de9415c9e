package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// errAbandoned is Ctrl-C at a prompt.
var errAbandoned = errors.New("the line was abandoned")

// A console is where lines come from.
type console interface {
	// readLine returns a line without its end, or errAbandoned, or io.EOF.
	readLine(ctx context.Context, prompt string) (string, error)
	// ahead returns, without taking it, the text that arrived along with the last
	// line. Pasted is true if the terminal marked them all as one paste.
	ahead(ctx context.Context) (text string, pasted bool)
	// discard drops what has arrived and not been read.
	discard()
	close()
}

// A plainConsole reads a pipe, a file, or a terminal that cannot move its cursor.
type plainConsole struct {
	feed *feed
	out  io.Writer // for prompts
}

func (c *plainConsole) readLine(ctx context.Context, prompt string) (string, error) {
	_, _ = io.WriteString(c.out, prompt) // the screen remembers a failure
	f := c.feed
	for searched := 0; !strings.Contains(f.pending[searched:], "\n"); {
		if searched = len(f.pending); searched > mostBytes {
			return "", fmt.Errorf("a line of input is longer than %d bytes", mostBytes)
		}
		if f.wait(ctx) {
			continue
		}
		if f.err != nil && f.pending != "" {
			break
		}
		_, _ = io.WriteString(c.out, "\n")
		if f.err == nil {
			return "", errAbandoned
		}
		return "", f.err
	}
	var line string
	line, f.pending, _ = strings.Cut(f.pending, "\n")
	return strings.TrimSuffix(line, "\r"), nil
}

func (c *plainConsole) ahead(ctx context.Context) (string, bool) {
	c.feed.settle(ctx)
	return c.feed.pending, false
}

func (c *plainConsole) discard() { c.feed.pending = "" }

func (c *plainConsole) close() {}
