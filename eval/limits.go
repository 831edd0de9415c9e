package eval

import (
	"cmp"
	"errors"
	"math"

	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/work"
)

// Limits bounds what a program may use. A zero field means the default, so
// limits are always on. Passing one is an error of the kind ast.ErrLimit.
type Limits struct {
	Source     int   // bytes of source; 256 KiB
	Nesting    int   // of brackets, blocks, operators and tuples; 200, and at most 2,000
	Dice       int   // dice rolled in a run, faces in a pool, members in a tuple; 1,000,000
	Steps      int64 // in a run, each about 20 ns; 50,000,000
	Memory     int64 // bytes in a run; 256 MiB
	Calls      int   // in progress; 2,000
	NumberBits int   // in one number; 1,000,000. A number that fits 64 bits always passes
	TextBytes  int   // in one text; 1 MiB
	Results    int   // of one program; 10,000
	OddsWork   int64 // operations for a program's odds, each about 1 ns; 10,000,000,000
	OddsMemory int64 // bytes for a program's odds; 1 GiB
}

// TightLimits returns limits for text from strangers. They allow any roll that
// a table would ask for, and keep a compile, a roll or a program's odds under
// 100 ms and 64 MiB.
func TightLimits() Limits {
	return Limits{
		Source: 2 << 10, Nesting: 32, Dice: 10_000, Steps: 250_000, Memory: 4 << 20, Calls: 100,
		NumberBits: 4096, TextBytes: 2 << 10, Results: 50, OddsWork: 8_000_000, OddsMemory: 16 << 20,
	}
}

const defaultDice = 1_000_000

// Ceilings that keep Go's stack and the engines' counters from overflowing,
// whatever the host asks for.
const (
	mostNesting = 2000
	mostCount   = math.MaxInt32 / 4
	mostAmount  = math.MaxInt64 >> 8
)

func (l Limits) resolve() (*rule.Limits, error) {
	if min(l.Source, l.Nesting, l.Dice, l.Calls, l.NumberBits, l.TextBytes, l.Results) < 0 ||
		min(l.Steps, l.Memory, l.OddsWork, l.OddsMemory) < 0 {
		return nil, errors.New("a limit cannot be negative")
	}
	return &rule.Limits{
		Source:     cmp.Or(l.Source, work.DefaultSource),
		Nesting:    min(cmp.Or(l.Nesting, work.DefaultNesting), mostNesting),
		Dice:       min(cmp.Or(l.Dice, defaultDice), mostCount),
		Steps:      min(cmp.Or(l.Steps, 50_000_000), mostAmount),
		Memory:     min(cmp.Or(l.Memory, 256<<20), mostAmount),
		Calls:      cmp.Or(l.Calls, 2000),
		NumberBits: min(cmp.Or(l.NumberBits, 1_000_000), mostCount),
		TextBytes:  cmp.Or(l.TextBytes, 1<<20),
		Results:    cmp.Or(l.Results, work.DefaultResults),
		OddsWork:   min(cmp.Or(l.OddsWork, 10_000_000_000), mostAmount),
		OddsMemory: min(cmp.Or(l.OddsMemory, 1<<30), mostAmount),
	}, nil
}
