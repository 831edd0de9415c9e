package eval

import (
	"context"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/check"
)

func isChat(file *ast.File) bool { return file != nil && file.Chat != nil }

// checkChat checks a message to another tool. Its tree calls built-ins, so none of e's names may hide them.
func (e *Env) checkChat(file *ast.File, opts check.Options) (*Program, error) {
	file, err := e.own(file)
	if err != nil {
		return nil, err
	}
	if file.Chat != nil && file.Chat.Open {
		return newTemplate(e, file, opts), nil
	}
	p, err := unit{&Env{world: check.World{Limits: e.world.Limits}}, file, opts}.compile()
	if err == nil {
		p.chat = file.Chat
	}
	return p, err
}

// execChat rolls a message, which defines nothing.
func (e *Env) execChat(ctx context.Context, r *Roller, file *ast.File, inputs Inputs) (*Env, Result, error) {
	p, err := e.Check(file)
	if err != nil {
		return nil, Result{}, err
	}
	result, err := r.Roll(ctx, p, inputs)
	if err != nil {
		return nil, Result{}, err
	}
	return e, result, nil
}

// Command returns the long form of the first command in a chat message that has a roll after it, such
// as /gmroll for /gmr, or "" if there is none. The host decides who sees the roll.
func (r Result) Command() string { return r.chat().Command }

// Comment returns the words after the roll in a chat message: stealth, in /r 1d20+5 stealth.
func (r Result) Comment() string { return r.chat().Comment }

// Comment is [Result.Comment] before any roll. For a message with references, ask what [Program.Fill] returns.
func (p *Program) Comment() string { return Result{program: p.compiled}.Comment() }

func (p *Program) isChat() bool { return p.chat != nil }

func (r Result) chat() *ast.Chat {
	if r.program == nil || r.program.chat == nil {
		return new(ast.Chat)
	}
	return r.program.chat
}

// Critical reports whether a face of a term shows as a critical success, and as a critical failure.
// Those are the highest and the lowest side of its die, unless Roll20's cs or cf says otherwise.
func (r Result) Critical(t Term, f Face) (success, failure bool) {
	matches := func(ofFailure, otherwise bool) bool {
		face, _ := f.Rolled.Rat()
		for _, c := range r.chat().Criticals {
			if c.Failure != ofFailure || c.Term != (ast.Span{Start: t.Start, End: t.End}) || face == nil {
				continue
			}
			if order := face.Cmp(c.Face); order == 0 || order < 0 && c.Op == ast.Le || order > 0 && c.Op == ast.Ge {
				return true
			}
			otherwise = false
		}
		return otherwise
	}
	return matches(false, f.Highest), matches(true, f.Lowest)
}
