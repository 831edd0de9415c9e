package runtime

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"strings"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
	"github.com/dice/dice/grammar"
)

// expressionName stands in errors for the file of a text that has none.
const expressionName = "<expr>"

// An Env is what programs are compiled against: limits, a dialect, the host's
// functions, and definitions. It is immutable and safe for concurrent use: a
// method that adds to it returns a new one. Make the first with [NewEnv].
type Env struct {
	env     *eval.Env
	dialect Dialect
	cache   programCache
}

// NewEnv returns an environment with no definitions, in the standard dialect. It
// fails if config has a negative limit, or a name that a script could not write.
func NewEnv(config Config) (*Env, error) {
	for _, names := range []iter.Seq[string]{maps.Keys(config.Functions), maps.Keys(config.Events), maps.Keys(config.Dice)} {
		for name := range names {
			if err := checkName(name); err != nil {
				return nil, err
			}
		}
	}
	env, err := eval.NewEnv(config)
	if err != nil {
		return nil, err
	}
	return &Env{env: trustTrees(env)}, nil
}

func checkName(name string) error {
	if !grammar.IsName(name) {
		return fmt.Errorf("%q cannot be a name: a name is letters, digits and _, and is no keyword or die", name)
	}
	return nil
}

func (e *Env) with(env *eval.Env) *Env { return &Env{env: env, dialect: e.dialect} }

// WithDialect returns e reading its text in another dialect.
func (e *Env) WithDialect(dialect Dialect) *Env { return &Env{env: e.env, dialect: dialect} }

// parse leaves most faults in the tree, for checking to report with its own.
func (e *Env) parse(name, text string) (*ast.File, error) {
	limits := e.env.Limits()
	return grammar.Parse(name, text, grammar.Options{Dialect: e.dialect, MaxSource: limits.Source, MaxNesting: limits.Nesting, Partial: true})
}

// Dialect returns the dialect that e reads.
func (e *Env) Dialect() Dialect { return e.dialect }

// Compile compiles text, which may use the given inputs without declaring them.
func (e *Env) Compile(text string, inputs ...string) (*Program, error) {
	return e.CompileFile(expressionName, text, inputs...)
}

// Formula compiles text as a [Formula] that can use e's definitions and functions,
// under e's limits.
func (e *Env) Formula(text string) (Formula, error) {
	file, err := e.parse("<formula>", text)
	if err != nil {
		return Formula{}, err
	}
	program, err := e.env.CheckFormula(file)
	return Formula{program}, e.withDialectHint(text, err)
}

// CompileFile is Compile for the contents of a file, as they were saved. The name
// is for errors, and is what the paths of its imports are relative to.
func (e *Env) CompileFile(name, contents string, inputs ...string) (*Program, error) {
	for _, input := range inputs {
		if err := checkName(input); err != nil && !e.dialect.IsChat() {
			return nil, err
		}
	}
	file, err := e.parse(name, contents)
	if err != nil {
		return nil, err
	}
	program, err := e.env.Check(file, inputs...)
	return program, e.withDialectHint(contents, err)
}

// CompileTree is [Env.Compile] for a syntax tree, which may have been built or edited
// by hand. Such a tree is written out by [ast.Format], and labels, traces and errors
// refer to that text. The program does not keep the tree.
func (e *Env) CompileTree(file *ast.File, inputs ...string) (*Program, error) {
	for _, input := range inputs {
		if err := checkName(input); err != nil {
			return nil, err
		}
	}
	return checkEdited(e.env, file, inputs...)
}

// Load checks a file of rules, and returns e with its definitions. It rolls
// nothing: each run evaluates afresh those of the file's top-level lets and
// inputs that it needs, and passes over the file's results.
func (e *Env) Load(name, contents string) (*Env, error) {
	file, err := e.parse(name, contents)
	if err != nil {
		return nil, err
	}
	env, err := e.env.Load(file)
	if err != nil {
		return nil, err
	}
	return e.with(env), nil
}

// WithFS returns e finding imports in fsys, which no path may leave. Without one, an
// import is an error. The files see the definitions that e has now, and no later ones.
func (e *Env) WithFS(fsys fs.FS) *Env { return e.with(e.env.WithFS(fsys)) }

// LoadFS is [Env.WithFS], and also loads the files that match the patterns of [fs.Glob],
// as [Env.Load] would. They see one another's names, so their order does not matter, and
// a name that two of them define is an error. To reload, call it again on the same e.
func (e *Env) LoadFS(fsys fs.FS, patterns ...string) (*Env, error) {
	env, err := e.env.LoadFS(fsys, patterns...)
	if err != nil {
		return nil, err
	}
	return e.with(env), nil
}

// Rule returns the def of that name, to roll with any arguments or to ask the chance or
// mean of. Only the first call for a name compiles anything.
func (e *Env) Rule(name string) (*Rule, error) { return e.env.Rule(name) }

// Call returns the program whose one result is what the def of that name gives
// for these arguments, to roll or to ask the odds of. Only the first call for a
// name compiles anything.
func (e *Env) Call(name string, args ...Value) (*Program, error) { return e.env.Call(name, args...) }

// Exec rolls text as a line of an interactive session. It returns e with the
// text's imports and defs, and with the values that its top-level variables were left with,
// in place of any earlier ones of the same names. The name is as for [Env.CompileFile].
func (e *Env) Exec(ctx context.Context, r *Roller, name, text string, inputs Inputs) (*Env, Result, error) {
	file, err := e.parse(name, text)
	if err != nil {
		return nil, Result{}, err
	}
	env, result, err := e.env.Exec(ctx, r, file, inputs)
	if err != nil {
		return nil, Result{}, err
	}
	return e.with(env), result, nil
}

// Define returns e with a constant, as if let name = v had been given to Exec.
// It fails if a script could not write the name.
func (e *Env) Define(name string, v Value) (*Env, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	return e.with(e.env.Define(name, v)), nil
}

// Definitions lists the built-in names, the host's, and then those that were
// loaded or defined. A later one hides an earlier one of the same name.
func (e *Env) Definitions() []Definition { return e.env.Definitions() }

// Declarations lists the names that were loaded or defined, with their files and
// parameters, in alphabetical order.
func (e *Env) Declarations() []Declaration { return e.env.Declarations() }

var rollers = sync.Pool{New: func() any { return new(Roller) }}

// Roll compiles and rolls text, with a generator seeded from the system. A text
// that it has seen lately is compiled only once. It is an error if text has no
// result.
func (e *Env) Roll(ctx context.Context, text string) (Result, error) {
	entry := e.cache.find(text)
	program := entry.program
	if program == nil {
		var err error
		text = strings.Clone(text) // which may be a small part of something large
		if program, err = e.Compile(text); err != nil {
			return Result{}, err
		}
	}
	roller := rollers.Get().(*Roller)
	result, err := roller.Roll(ctx, program, nil)
	if memoryOf(program) != entry.bytes {
		e.cache.keep(text, program)
	}
	if rollers.Put(roller); err == nil && len(result.Outputs) == 0 {
		source := ast.Source{Name: expressionName, Text: program.String()}
		return Result{}, &Error{Diagnostic: source.Diagnose(ast.Span{}, "there is nothing to roll", "try 2d6 + 3"), Kind: ErrRun}
	}
	return result, err
}

// MarshalJSON fails, since the host's functions could not be loaded again.
func (*Env) MarshalJSON() ([]byte, error) {
	return nil, errors.New("cannot save an Env: save the sources of its Definitions")
}
