// Package repl is the interactive session of the dice language: the prompt of
// the dice command, and a debug console for a game.
//
// A host runs it over its own functions, rules and limits:
//
//	err := repl.Run(ctx, repl.Options{Env: env, Inputs: sheet})
//
// What can be typed at the prompt is in docs/repl.md, and under :help.
package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"

	"github.com/dice/dice/internal/private"
	"github.com/dice/dice/runtime"
)

// errInterrupted is Ctrl-C during a computation.
var errInterrupted = errors.New("interrupted")

// Options adjusts [Run]. Its zero value is the plain language on the standard
// streams, with no history file.
type Options struct {
	// Env is what the session starts from, dialect included, and has the
	// definitions that :reset goes back to. Nil is the plain language, which
	// imports from the disk unless NoFiles is set. Any other imports from its own FS.
	Env *runtime.Env
	// Inputs supplies the inputs that are declared in the session or in Env.
	// The names in a [runtime.Map] can also be used without declaring them.
	Inputs runtime.Inputs
	// Roller rolls the dice until :seed replaces it. Nil seeds one from the system. The
	// user makes its choices, and after each roll it has its own chooser again.
	Roller *runtime.Roller
	// Odds adjusts :odds. On a terminal, a progress line replaces its Progress.
	Odds runtime.OddsOptions

	// Files are loaded before the first prompt, as by :load.
	Files []string
	// NoFiles keeps the user away from the file system: it turns off :load, :save,
	// :export, the odds of a file and the completion of file names.
	NoFiles bool
	// HistoryFile keeps the lines typed at a terminal from one session to the next.
	// It is made, with its folder, so that only the user can read it.
	HistoryFile string

	// In is where lines come from; nil is standard input. They can be edited if
	// both In and Out are terminals.
	In io.Reader
	// Out takes prompts and results; nil is standard output.
	Out io.Writer
	// Err takes errors, notes and progress. Nil is Out, or standard error if Out is nil too.
	Err io.Writer
	// Prompts asks for prompts although In is no terminal, as on a connection.
	Prompts bool
}

// Run runs a session until :quit or the end of its input, and then returns nil:
// a line that fails is reported to Err, and changes nothing. Run returns an error
// if one of the Files does not load, if reading or writing fails, or if ctx ends.
//
// While In is a terminal, Run takes the interrupt signal to stop a computation
// and go on, so ctx should not end on that signal. Run reads ahead: a read of In
// may still be waiting when it returns.
func Run(ctx context.Context, opts Options) error { return run(ctx, opts, nil) }

func init() { private.RunREPL = run }

// run makes some settings before the Files are loaded, each as by :set. So "ac=12..20" is a sweep.
func run(ctx context.Context, opts Options, settings []string) error {
	opts = opts.withDefaults()
	s, err := newSession(opts)
	if err != nil {
		return err
	}
	if _, err := s.assign(ctx, settings); err != nil {
		return err
	}
	defer func() {
		if s.console != nil {
			s.console.close()
		}
	}()
	for _, name := range opts.Files {
		if err := s.preload(ctx, name); err != nil {
			return err
		}
	}
	s.needConsole()
	if s.keyboard {
		// Each step listens for itself. This covers the moments between two steps.
		ignored := make(chan os.Signal, 1)
		signal.Notify(ignored, os.Interrupt)
		defer signal.Stop(ignored)
	}
	return s.loop(ctx)
}

func (s *session) loop(ctx context.Context) error {
	for {
		err := s.step(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case s.screen.broken() != nil:
			return s.screen.broken()
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errInterrupted):
			s.screen.interrupted()
		case err != nil:
			return err
		}
	}
}

func (o Options) withDefaults() Options {
	if o.In == nil {
		o.In = os.Stdin
	}
	if o.Err == nil {
		o.Err = o.Out
	}
	if o.Out == nil {
		o.Out = os.Stdout
	}
	if o.Err == nil {
		o.Err = os.Stderr
	}
	if o.Roller == nil {
		o.Roller = new(runtime.Roller)
	}
	return o
}

// needConsole opens it after the first files have loaded, or when one of them has a choice.
func (s *session) needConsole() {
	if s.console == nil {
		s.console = s.open()
	}
}

// open chooses how lines are read.
func (s *session) open() console {
	if editor := s.openEditor(); editor != nil {
		s.screen.say("Type a roll such as 4d6kh3, or :odds 2d6, or :help. Ctrl-D leaves.")
		return editor
	}
	plain := &plainConsole{feed: newFeed(s.opts.In, streamPause), out: io.Discard}
	if s.opts.Prompts || s.keyboard {
		plain.out = s.screen.out
	}
	return plain
}

// interruptible returns a context that Ctrl-C ends, if there is a keyboard.
func (s *session) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.keyboard {
		return signal.NotifyContext(ctx, os.Interrupt)
	}
	return context.WithCancel(ctx)
}

func (s *session) preload(ctx context.Context, name string) error {
	ctx, stop := s.interruptible(ctx)
	defer stop()
	_, err := s.runFile(ctx, name)
	return err
}

// step reads one entry and acts on it. It returns io.EOF when the session is over.
func (s *session) step(ctx context.Context) error {
	ctx, stop := s.interruptible(ctx)
	defer stop()
	entry, err := s.readEntry(ctx)
	switch {
	case errors.Is(err, errAbandoned):
		return nil
	case err != nil:
		return err
	}
	switch err := s.act(ctx, entry); {
	case errors.Is(err, errQuit):
		return io.EOF
	case err != nil && ctx.Err() != nil:
		s.console.discard()
		return errInterrupted
	case err != nil:
		s.screen.fail(err)
	}
	return nil
}
