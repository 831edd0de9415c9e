package eval

import (
	"errors"
	"slices"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Program is a checked script, ready for a [Roller] or for [Program.Odds].
// It is immutable: any number of goroutines may share one.
type Program struct {
	*compiled
	args []val.Value // of a call by the host
}

// compiled is the part of a Program that all calls of one def share.
type compiled struct {
	ir          *ir.Program
	limits      *rule.Limits
	notes       []ast.Diagnostic
	code        *roll.Code
	figures     sync.Map           // a *memo[answer] for each *ir.Figure that has been rolled
	games       sync.Map           // the *solutions of each *ir.Rules that has been rolled
	statistics  [2]memo[statistic] // for each question
	plans       odds.Plans
	chances     map[ir.At]*chances // of each result
	chancesOnce sync.Once
	anyDice     *anyDiceProgram // nil unless it is AnyDice's
	formula     val.Value       // that it is as a value, or 0 if it was not checked as one
	unit        *unit           // of a formula, to check it again
	chat        *ast.Chat       // of a chat message
	template    *template       // of one whose references are open
	pasted      []InputValue    // into one
	weighed     sync.Once
	bytes       int64 // of the files that it imported; then of ir and code too, once they have been weighed
}

func newProgram(resolved *ir.Program, limits *rule.Limits, notes []ast.Diagnostic) *Program {
	return &Program{compiled: &compiled{ir: resolved, limits: limits, notes: notes, code: roll.Compile(resolved, limits)}}
}

// An Input is a value that a program takes from its host.
type Input struct {
	Name     string
	Required bool   // it has no default
	Default  string // the default as it was written
}

// Inputs lists, in order, the inputs that the program declares, and those of the
// host and of loaded files that it uses. Those of a chat message are its references; see [Program.Fill].
func (p *Program) Inputs() []Input {
	if p.chat != nil {
		return p.references()
	}
	var inputs []Input
	places := map[string]int{}
	for _, in := range p.ir.Inputs {
		input := Input{Name: in.Name, Required: in.Written == "", Default: in.Written}
		if i, seen := places[in.Name]; !seen {
			places[in.Name], inputs = len(inputs), append(inputs, input)
		} else if input.Required { // by one of the files that declare it
			inputs[i] = input
		}
	}
	return inputs
}

// Notes returns the program's warnings, in order. An AnyDice program has none until it
// has been rolled, or asked for its odds.
func (p *Program) Notes() []ast.Diagnostic {
	if p.anyDice != nil && p.anyDice.notes.Load() != nil {
		return slices.Clone(*p.anyDice.notes.Load())
	}
	return slices.Clone(p.notes)
}

// String returns the program's source, in UTF-8 with every line end an LF.
func (p *Program) String() string { return p.ir.Main.Source.Text }

// memory returns about how many bytes p holds for rolling, so that a cache of programs
// can be bounded. It grows as p remembers each chance, mean or variance, and each game.
func (p *Program) memory() int64 {
	p.weighed.Do(p.weigh)
	bytes := p.bytes + p.template.memory() + p.anyDice.held() + p.statistics[chance].bytes.Load() + p.statistics[mean].bytes.Load()
	if p.code.HasFigures {
		for _, entry := range p.figures.Range {
			bytes += ir.NodeBytes + entry.(*memo[answer]).bytes.Load()
		}
		for _, entry := range p.games.Range {
			bytes += ir.NodeBytes + entry.(*solutions).bytes.Load()
		}
	}
	return bytes
}

// programBytes is the memory of any program.
const programBytes = 1 << 10

// weigh goes by the code and not the text, which may stand for large constants and
// call a file of rules.
func (p *compiled) weigh() {
	p.bytes += programBytes + int64(len(p.ir.Main.Source.Text)) + p.code.Bytes + p.ir.Quoted*ir.NodeBytes
	for _, note := range p.notes {
		p.bytes += ir.NodeBytes + int64(len(note.Hint))
	}
	ir.Reach(p.ir.Main, func(n ir.Node) {
		if known, ok := n.(*ir.Const); ok {
			p.bytes += known.Value.Bytes()
		}
		p.bytes += ir.NodeBytes
	})
}

// MarshalJSON fails, since a program could not be loaded again without its [Env].
func (Program) MarshalJSON() ([]byte, error) {
	return nil, errors.New("cannot save a Program: save its text, or keep it as a Formula")
}
