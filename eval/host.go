package eval

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/dice/dice/eval/internal/check"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Config is what a host gives its scripts. They can reach nothing else. The
// zero Config is the plain language under the default limits.
type Config struct {
	Limits    Limits
	Functions map[string]Function
	Events    map[string]Event
	// Dice names dice by their faces, each equally likely. The name rolls one,
	// and 5d{name} rolls five.
	Dice map[string][]Value
}

// A Function is a host's function. It may be called from several goroutines at
// once. Its error or panic comes back as an error of the kind ast.ErrHost.
type Function struct {
	// Params is how many arguments it takes, or -1 for any number.
	Params int
	// Pure promises that the result depends on the arguments alone and that a
	// call has no effect, so that odds may call it as often as they like. Any other
	// function is effectful: it may stand as a statement, and odds refuse it unless
	// it has a StandIn.
	Pure bool
	// Call is given pools as their totals, unless Pools is set.
	Call func(ctx context.Context, args []Value) (Value, error)
	// Pools asks for each argument that is a pool as it is: see [Value.Faces]. Exact odds
	// then have to list every different set of faces.
	Pools bool
	// StandIn is called in place of an effectful Call by odds, estimates, chances and
	// means. It must be pure, and need not be called where its result is not used.
	StandIn func(ctx context.Context, args []Value) (Value, error)
}

// An Event is a host's pure function from some dice to a boolean, for use as
// name(pool, args…) and pool has name(args…). It is called as a [Function] is.
type Event struct {
	// Params is how many arguments follow the pool, or -1 for any number.
	Params int
	Holds  func(ctx context.Context, faces Faces, args []Value) (bool, error)
}

// Faces is what some dice show, without order. The zero Faces is no dice.
type Faces struct{ pool val.Value }

// NewFaces returns dice that show these faces, so that a host can test its events.
func NewFaces(faces ...Value) Faces {
	runs := make([]val.Run, len(faces))
	for i, face := range faces {
		runs[i] = val.Run{Face: face.asMember().AsNumber(), Count: 1}
	}
	return Faces{val.Pool(runs)}
}

func (f Faces) dice() val.Value {
	if f.pool.IsZero() {
		return val.Pool(nil)
	}
	return f.pool
}

// MarshalJSON fails, since Faces could not be loaded again.
func (Faces) MarshalJSON() ([]byte, error) {
	return nil, errors.New("cannot save Faces: save the values that All yields")
}

// Len returns the number of dice.
func (f Faces) Len() int { return f.dice().Size() }

// All yields each different face, lowest first, with how many dice show it.
func (f Faces) All() iter.Seq2[Value, int] {
	return func(yield func(Value, int) bool) {
		for _, run := range f.dice().Runs() {
			if !yield(Value{v: run.Face}, run.Count) {
				return
			}
		}
	}
}

// Count returns how many dice show face.
func (f Faces) Count(face Value) int {
	return f.CountFunc(func(v Value) bool { return val.Equal(v.v, face.v) })
}

// CountFunc returns how many dice pass a test.
func (f Faces) CountFunc(test func(face Value) bool) (count int) {
	for face, n := range f.All() {
		if test(face) {
			count += n
		}
	}
	return count
}

// MostOfAKind returns the largest number of equal faces.
func (f Faces) MostOfAKind() int { return val.MostOfAKind(f.dice()) }

// LongestRun returns the largest number of consecutive numbers among the faces.
// Faces that are not numbers are in no run.
func (f Faces) LongestRun() int {
	numbers := slices.DeleteFunc(slices.Clone(f.dice().Runs()), func(run val.Run) bool { return run.Face.Kind() != val.KindNumber })
	n, _ := val.LongestRun(val.Pool(numbers)) // which fails only on other faces
	return n
}

func (c Config) hosts() (map[string]*check.Host, error) {
	hosts := map[string]*check.Host{}
	var errs []error
	add := func(name string, host *check.Host, missing string, lacking bool) {
		switch {
		case hosts[name] != nil:
			errs = append(errs, fmt.Errorf("the host gives the name %q twice", name))
		case lacking:
			errs = append(errs, fmt.Errorf("the host's %q has no %s", name, missing))
		}
		hosts[name] = host
	}
	for name, f := range c.Functions {
		if f.Pure && f.StandIn != nil {
			errs = append(errs, fmt.Errorf("the host's %q is Pure, so its StandIn would never be called", name))
		}
		add(name, &check.Host{Fn: f.guarded(name), Params: f.Params}, "Call", f.Call == nil)
	}
	for name, e := range c.Events {
		fn := guard(name, func(ctx context.Context, args []val.Value) (Value, error) {
			holds, err := e.Holds(ctx, Faces{args[0]}, wrap(args[1:]))
			return Bool(holds), err
		})
		host := &check.Host{Fn: fn, Params: e.Params, Event: true}
		fn.Pools, fn.Event = 1, true
		if e.Params >= 0 {
			host.Params++
		}
		add(name, host, "Holds", e.Holds == nil)
	}
	for name, faces := range c.Dice {
		add(name, &check.Host{Faces: asMembers(faces)}, "faces", len(faces) == 0)
	}
	return hosts, errors.Join(errs...)
}

func (f Function) guarded(name string) *rule.Func {
	fn := guard(name, func(ctx context.Context, args []val.Value) (Value, error) { return f.Call(ctx, wrap(args)) })
	fn.Effectful = !f.Pure
	if f.Pools {
		fn.Pools = math.MaxInt
	}
	if f.StandIn != nil {
		fn.StandIn = Function{Pure: true, Pools: f.Pools, Call: f.StandIn}.guarded(name)
		fn.StandIn.Form = rule.FormStandIn
	}
	return fn
}

// hostSteps is the least that a call into the host is taken to cost.
const hostSteps = 8

// guard turns the errors and panics of a host's code into errors of the script.
func guard(name string, call func(context.Context, []val.Value) (Value, error)) *rule.Func {
	return &rule.Func{Name: name, Host: true, Call: func(m *rule.Meter, args []val.Value) (_ val.Value, err error) {
		// The host's code may be slow, so look at the context at every call.
		if err := errors.Join(m.Step(hostSteps), m.Ctx.Err()); err != nil {
			return val.Value{}, err
		}
		defer func() {
			if r := recover(); r != nil {
				err = rule.HostPanicked(name, r)
			}
		}()
		result, err := call(m.Ctx, args)
		switch {
		case err == nil:
			return m.Admit(result.v)
		case m.Ctx.Err() != nil && errors.Is(err, m.Ctx.Err()):
			return result.v, m.Ctx.Err()
		}
		return result.v, rule.HostFailed(name, err)
	}}
}
