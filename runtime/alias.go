package runtime

import (
	"math/big"
	"math/rand/v2"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

// Programs, and what rolling them gives.
type (
	// A Program is a compiled script. It is immutable, so goroutines may share it.
	Program = eval.Program
	// An Input is a value that a program takes from its host.
	Input = eval.Input
	// A Roller rolls programs on one goroutine. It can be saved and restored as
	// text, and its zero value seeds itself from the system.
	Roller = eval.Roller
	// A Result is one run: its outputs and the trace of its dice. It prints as a
	// line for chat, and marshals to JSON.
	Result = eval.Result
	// An Output is one result of a run, with its label.
	Output = eval.Output
	// A Term is one dice term in a trace.
	Term = eval.Term
	// A Face is one roll of one die, with its marks.
	Face = eval.Face
)

// NewRoller returns a roller whose rolls follow from seed, on every platform and
// in every release.
func NewRoller(seed uint64) *Roller { return eval.NewRoller(seed) }

// NewSourceRoller returns a roller that draws from source. For rolls that players
// cannot predict, pass a [rand.ChaCha8] seeded from crypto/rand.
func NewSourceRoller(source rand.Source) *Roller { return eval.NewSourceRoller(source) }

// NewScriptedRoller returns a roller for tests, whose dice land on the given sides
// in turn, numbered from 1.
func NewScriptedRoller(sides ...int) *Roller { return eval.NewScriptedRoller(sides...) }

// Odds.
type (
	// Odds is the distribution of one result of a program.
	Odds = eval.Odds
	// OddsOptions adjusts the computing of odds.
	OddsOptions = eval.OddsOptions
	// A Method is how odds were found.
	Method = eval.Method
	// An Estimate says how estimated odds were made.
	Estimate = eval.Estimate
	// An EstimatePolicy says when odds may come from rolling.
	EstimatePolicy = eval.EstimatePolicy
)

// The methods.
const (
	Exact     = eval.Exact     // every outcome is covered
	Truncated = eval.Truncated // exact for what was followed, with the exact probability of the rest
	Estimated = eval.Estimated // frequencies in seeded rolls
)

// The policies for estimates.
const (
	EstimateIfNeeded = eval.EstimateIfNeeded // when exact work would pass the limits
	EstimateNever    = eval.EstimateNever    // fail with ErrInexact instead
	EstimateAlways   = eval.EstimateAlways
)

// Values.
type (
	// A Value is an exact number, a boolean, a text or a tuple. Its zero is 0.
	Value = eval.Value
	// A Kind is a kind of value.
	Kind = eval.Kind
)

// The kinds of value.
const (
	KindNumber = eval.KindNumber
	KindBool   = eval.KindBool
	KindText   = eval.KindText
	KindTuple  = eval.KindTuple
)

// Int returns the number n.
func Int(n int) Value { return eval.Int(n) }

// Rat returns the number r, which it copies.
func Rat(r *big.Rat) Value { return eval.Rat(r) }

// Bool returns true or false.
func Bool(b bool) Value { return eval.Bool(b) }

// Text returns the text s.
func Text(s string) Value { return eval.Text(s) }

// Tuple returns a tuple whose members have no names.
func Tuple(members ...Value) Value { return eval.Tuple(members...) }

// NamedTuple returns a tuple with a name for each member. It is an error if the
// counts differ or a name repeats.
func NamedTuple(names []string, members ...Value) (Value, error) {
	return eval.NamedTuple(names, members...)
}

// What a host gives its scripts.
type (
	// A Config is the limits, functions, events and dice of an [Env].
	Config = eval.Config
	// Limits bounds what a program may use. A zero field means the default.
	Limits = eval.Limits
	// A Function is a host's function, pure or effectful.
	Function = eval.Function
	// An Event is a host's function from some dice to a boolean.
	Event = eval.Event
	// Faces is what some dice show, as an event sees them.
	Faces = eval.Faces
	// Inputs supplies a program's inputs by name: a character sheet, say.
	Inputs = eval.Inputs
	// A Map is the easy way to supply [Inputs].
	Map = eval.Map
	// A Definition is a name that means something in an [Env].
	Definition = eval.Definition
	// A Dialect is a way of reading text.
	Dialect = ast.Dialect
)

// The dialects.
const (
	Standard = ast.Standard // the dice language
	Dices    = ast.Dices    // expressions written for the Dices calculator
)

// TightLimits returns limits for text from strangers. They keep a compile, a roll
// or a program's odds under 100 ms and 64 MiB.
func TightLimits() Limits { return eval.TightLimits() }

// NewFaces returns dice that show these faces, so that a host can test its events.
func NewFaces(faces ...Value) Faces { return eval.NewFaces(faces...) }

// Faults.
type (
	// An Error is a fault in a program or its run, with its file, line, column and
	// hint. Its Report method shows the line with a caret.
	Error = ast.Error
	// A Diagnostic is a message about a place in a program: a note, or part of an [Error].
	Diagnostic = ast.Diagnostic
)

// The kinds of [Error], for use with errors.Is.
var (
	ErrSyntax     = ast.ErrSyntax     // any fault found before rolling
	ErrIncomplete = ast.ErrIncomplete // a syntax error that more text could mend
	ErrRun        = ast.ErrRun        // a fault of the running program
	ErrLimit      = ast.ErrLimit      // a limit was passed
	ErrInexact    = ast.ErrInexact    // a figure had to be exact and could not be
	ErrCanceled   = ast.ErrCanceled   // the context ended; errors.Is also finds its error
	ErrHost       = ast.ErrHost       // a host's function failed or panicked; errors.Is also finds its error
)
