package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/spell"
	"github.com/dice/dice/internal/front/sweep"
	"github.com/dice/dice/internal/private"
	"github.com/dice/dice/runtime"
)

var undefine = private.UndefineInRuntime.(func(*runtime.Env, string) *runtime.Env)

// A setting is what :set gave a name. The session's Env has its first value as a constant.
type setting struct {
	sweep.Input
	before  runtime.Definition // what the name was until then
	dialect runtime.Dialect    // of its formulas
}

func (set setting) String() string { return set.Name + " = " + set.Written() }

func (s *session) settingOf(name string) int {
	return slices.IndexFunc(s.settings, func(set setting) bool { return set.Name == name })
}

// nextSetting matches the space before another NAME=VALUE on a line.
var nextSetting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s[\pL_][\pL\pN_.|:-]*\s*=`) })

func (s *session) set(ctx context.Context, text string) error {
	if text == "" && len(s.settings) == 0 {
		s.screen.say("nothing is set; try :set ac=15, or :set ac=12..20")
	}
	shown := s.settings
	if text != "" {
		var err error
		if shown, err = s.assign(ctx, splitSettings(text)); err != nil {
			return err
		}
	}
	for _, set := range shown {
		s.screen.say("%v", set)
	}
	return nil
}

func splitSettings(text string) (parts []string) {
	from := 0
	for _, at := range nextSetting().FindAllStringIndex(text, -1) {
		if part := text[from:at[0]]; strings.Contains(part, "=") && strings.Count(part, `"`)%2 == 0 {
			parts, from = append(parts, strings.TrimRight(part, ",; ")), at[0]
		}
	}
	return append(parts, text[from:])
}

// assign makes some settings, each NAME=VALUE, or else none of them.
func (s *session) assign(ctx context.Context, texts []string) (made []setting, _ error) {
	env, current := s.env, definitions(s.env)
	for _, text := range texts {
		name, value, err := sweep.Split(env.Dialect(), text, "ac=15")
		if err != nil {
			return nil, err
		}
		if isDef(current[name]) || s.declares(name, "def") && isImport(current[name]) {
			return nil, hinted("define it again to change it", "%s is a def, and cannot be set", name)
		}
		set := setting{before: current[name], dialect: env.Dialect()}
		if i := s.settingOf(name); i >= 0 {
			set.before = s.settings[i].before
		}
		value = strings.TrimSpace(value)
		if set.Input, err = s.readSetting(ctx, name, value); err != nil || value == "" {
			return nil, cmp.Or(err, hinted("to stop setting it, write :unset "+name, "%s needs a value", name))
		}
		if env, err = define(env, name, set.Values[0]); err != nil {
			return nil, err
		}
		if _, known := current[name]; !known {
			s.noteNear(name)
		}
		made = append(made, set)
	}
	for _, set := range made {
		s.forgetSetting(set.Name)
		s.settings = append(s.settings, set)
	}
	s.env = env
	return made, nil
}

// noteNear warns of a new name that may be a slip for that of an input.
func (s *session) noteNear(name string) {
	var inputs []string
	for _, d := range s.env.Declarations() {
		if d.Keyword == "input" || s.origins[d.Name].input {
			inputs = append(inputs, d.Name)
		}
	}
	if hint := spell.Hint(name, inputs); hint != "" {
		s.screen.notes([]ast.Diagnostic{{Message: name + " is a new name", Hint: hint}})
	}
}

// readSetting reads a value, a range or a list.
func (s *session) readSetting(ctx context.Context, name, value string) (sweep.Input, error) {
	if len(sweep.Items(value)) > 1 {
		// The session has its inputs as constants, with which s + 1 would be taken for a value.
		reader := sweep.Reader{Env: s.env}
		if slices.ContainsFunc(s.env.Definitions(), func(d runtime.Definition) bool { return mentions(value, d.Name) && s.isGiven(d.Name) }) {
			reader.Env = s.opts.Env.WithDialect(s.env.Dialect())
		}
		return reader.List(ctx, name, value)
	}
	if unquoted := unquote(value); unquoted != value {
		return sweep.Input{Name: name, Values: []runtime.Value{runtime.Text(unquoted)}}, nil
	}
	return sweep.Parse(s.env.Dialect(), name, value)
}

// isGiven reports whether a run has an input of that name.
func (s *session) isGiven(name string) bool {
	_, given := layered{host: s.inputs(nil)}.Input(name)
	return given
}

func (s *session) forgetSetting(name string) {
	s.settings = slices.DeleteFunc(s.settings, func(set setting) bool { return set.Name == name })
}

// unset gives a name back the value that it had. Without a name, it does so for all.
func (s *session) unset(ctx context.Context, name string) error {
	if name != "" && s.settingOf(name) < 0 {
		return hinted(":set lists what is", "%s is not set", name)
	}
	for _, set := range slices.Clone(s.settings) {
		if name != "" && set.Name != name {
			continue
		}
		s.forgetSetting(set.Name)
		own, without := set.before.Source != "" && !isImport(set.before), undefine(s.env, set.Name)
		switch {
		case !own && isImport(definitions(without)[set.Name]):
			s.env = without
		case !own:
			s.screen.say("%s had no value before, and stays %v", set.Name, set.Values[0])
			continue
		default:
			env, _, err := s.env.WithDialect(runtime.Standard).Exec(ctx, s.roller, typed, set.before.Source, s.inputs(nil))
			if err != nil {
				return err
			}
			s.env = env.WithDialect(s.env.Dialect())
		}
		s.screen.bound(runtime.Result{}, s.totals(ctx, s.env, []string{set.Name}))
	}
	return nil
}

// withSetHint helps someone who has assigned to an input, which the session keeps as a let.
func (s *session) withSetHint(err error, text string) error {
	fault, placed := errors.AsType[*runtime.Error](err)
	file, unparsed := s.parse(text)
	if !placed || unparsed != nil || !errors.Is(err, runtime.ErrSyntax) {
		return err
	}
	for _, stmt := range file.Stmts {
		assign, ok := stmt.(*ast.Assign)
		if !ok || !s.isInput(assign.Name.Name) {
			continue
		}
		name, value := assign.Name.Name, "…"
		if _, literal := assign.X.(*ast.Number); literal && assign.Op == ast.Eq {
			value = file.Source.Text[assign.X.Extent().Start:assign.X.Extent().End]
		}
		if at := file.Source.Diagnose(assign.Name.Span, "", ""); at.Line == fault.Line && at.Column == fault.Column {
			fault.Message, fault.Hint = fmt.Sprintf("cannot assign to the input %q", name), "to set it, write :set "+name+"="+value
		}
	}
	return err
}

func (s *session) isInput(name string) bool {
	named, _ := s.opts.Inputs.(runtime.Map)
	_, given := named[name]
	return given || s.origins[name].input || s.settingOf(name) >= 0 || s.declares(name, "input")
}

func (s *session) declares(name, keyword string) bool {
	return slices.ContainsFunc(s.env.Declarations(), func(d runtime.Declaration) bool { return d.Name == name && d.Keyword == keyword })
}
