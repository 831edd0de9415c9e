package main

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dice/dice/grammar"
	"github.com/dice/dice/internal/core/work"
	"github.com/dice/dice/internal/front/sweep"
	"github.com/dice/dice/runtime"
)

// newInput splits NAME=TEXT.
func (req *request) newInput(setting, example string) (in sweep.Input, text string, _ error) {
	name, text, ok := strings.Cut(setting, "=")
	in.Name = strings.TrimSpace(name)
	switch {
	case !ok:
		return in, text, fmt.Errorf("%q has no value: write NAME=VALUE, as in %s", setting, example)
	case !grammar.IsName(in.Name):
		return in, text, fmt.Errorf("%q cannot be a name: a name is letters, digits and _, and is no keyword or die", in.Name)
	case slices.ContainsFunc(req.inputs, func(other sweep.Input) bool { return other.Name == in.Name }):
		return in, text, fmt.Errorf("%s is set twice", in.Name)
	}
	return in, text, nil
}

// setFormula leaves the text for compileFormulas, since the dialect may be set later.
func (req *request) setFormula(setting string) error {
	in, text, err := req.newInput(setting, "damage=2d6+3")
	req.formulas = append(req.formulas, formula{len(req.inputs), text})
	req.inputs = append(req.inputs, in)
	return err
}

// A formula is the text of one of the inputs.
type formula struct {
	input int
	text  string
}

func (req *request) inputNames() (names []string) {
	for _, in := range req.inputs {
		names = append(names, in.Name)
	}
	return names
}

// compileFormulas gives them their values, and returns the inputs that they take.
func (req *request) compileFormulas(env *runtime.Env) (takes []runtime.Input, _ error) {
	for _, f := range req.formulas {
		compiled, err := env.Formula(f.text)
		if err == nil {
			compiled, err = compiled.Prefer(req.inputNames()...)
		}
		if err != nil {
			return nil, err
		}
		req.inputs[f.input].Values = []runtime.Value{compiled.Value()}
		takes = append(takes, compiled.Program().Inputs()...)
	}
	return takes, nil
}

func (req *request) setInput(setting string) error {
	in, text, err := req.newInput(setting, "ac=15")
	if err != nil {
		return err
	}
	low, high, _ := strings.Cut(text, "..")
	if in.Swept = isNumber(low) && isNumber(high); in.Swept {
		in.Values, err = parseSweep(low, high)
	} else {
		in.Values = make([]runtime.Value, 1)
		in.Values[0], err = parseValue(text)
	}
	req.inputs = append(req.inputs, in)
	return err
}

// isNumber reports whether text is written like 7, -1.5 or 7/2.
func isNumber(text string) bool {
	digits := func(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
	text = strings.TrimSpace(text)
	if text != "" && (text[0] == '-' || text[0] == '+') {
		text = text[1:]
	}
	if num, den, ok := strings.Cut(text, "/"); ok {
		return digits(num) && digits(den)
	}
	return digits(strings.Replace(text, ".", "", 1))
}

// parseValue reads a number, a fraction or a boolean, and takes the rest as text.
func parseValue(text string) (runtime.Value, error) {
	switch word := strings.ToLower(strings.TrimSpace(text)); {
	case word == "true" || word == "false":
		return runtime.Bool(word == "true"), nil
	case !isNumber(word):
		return runtime.Text(text), nil
	}
	// Read as a whole, a fraction such as 010/2 would be octal.
	num, den, isFraction := strings.Cut(strings.TrimSpace(text), "/")
	x, _ := new(big.Rat).SetString(num)
	if isFraction {
		y, _ := new(big.Rat).SetString(den)
		if y.Sign() == 0 {
			return runtime.Value{}, fmt.Errorf("%s divides by zero", text)
		}
		x.Quo(x, y)
	}
	return runtime.Rat(x), nil
}

func parseSweep(from, to string) ([]runtime.Value, error) {
	low, lowErr := strconv.Atoi(strings.TrimSpace(from))
	high, highErr := strconv.Atoi(strings.TrimSpace(to))
	switch {
	case lowErr != nil || highErr != nil:
		return nil, errors.New("a sweep runs between whole numbers, as in ac=12..20")
	case low > high:
		return nil, fmt.Errorf("%d..%d is empty: write %[2]d..%[1]d", low, high)
	case uint(high-low) >= work.DefaultResults:
		return nil, fmt.Errorf("%d..%d has more than %d values, the limit on results", low, high, work.DefaultResults)
	}
	values := make([]runtime.Value, high-low+1)
	for i := range values {
		values[i] = runtime.Int(low + i)
	}
	return values, nil
}

// points returns the runs that the request's inputs ask for.
func (req *request) points() ([]sweep.Point, error) {
	points, ok := sweep.Points(req.inputs, work.DefaultResults)
	if !ok {
		return nil, usagef("--set: the sweeps have more than %d combinations, the limit on results", work.DefaultResults)
	}
	return points, nil
}
