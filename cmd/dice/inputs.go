package main

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dice/dice/grammar"
	"github.com/dice/dice/internal/limit"
	"github.com/dice/dice/internal/report"
	"github.com/dice/dice/runtime"
)

// An input is one --set.
type input struct {
	name   string
	values []runtime.Value // one, unless it is swept
	swept  bool
}

func (req *request) setInput(setting string) (err error) {
	name, text, ok := strings.Cut(setting, "=")
	in := input{name: strings.TrimSpace(name)}
	switch {
	case !ok:
		return fmt.Errorf("%q has no value: write NAME=VALUE, as in ac=15", setting)
	case !grammar.IsName(in.name):
		return fmt.Errorf("%q cannot be a name: a name is letters, digits and _, and is no keyword or die", in.name)
	case slices.ContainsFunc(req.inputs, func(other input) bool { return other.name == in.name }):
		return fmt.Errorf("%s is set twice", in.name)
	}
	low, high, _ := strings.Cut(text, "..")
	if in.swept = isNumber(low) && isNumber(high); in.swept {
		in.values, err = parseSweep(low, high)
	} else {
		in.values = make([]runtime.Value, 1)
		in.values[0], err = parseValue(text)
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
	case uint(high-low) >= limit.Results:
		return nil, fmt.Errorf("%d..%d has more than %d values, the limit on results", low, high, limit.Results)
	}
	values := make([]runtime.Value, high-low+1)
	for i := range values {
		values[i] = runtime.Int(low + i)
	}
	return values, nil
}

// A point is one value for each input.
type point struct {
	inputs runtime.Map
	suffix string // for the labels of its results; empty if nothing is swept
}

// points returns every combination of the inputs, with the last changing fastest.
func points(inputs []input) ([]point, error) {
	count := 1
	for _, in := range inputs {
		if count *= len(in.values); count > limit.Results {
			return nil, usagef("--set: the sweeps have more than %d combinations, the limit on results", limit.Results)
		}
	}
	all := make([]point, count)
	for i := range all {
		p, stride := point{inputs: runtime.Map{}}, count
		for _, in := range inputs {
			stride /= len(in.values)
			v := in.values[i/stride%len(in.values)]
			if p.inputs[in.name] = v; in.swept {
				p.suffix = report.Swept(p.suffix, in.name, v)
			}
		}
		all[i] = p
	}
	return all, nil
}

// blame adds the point to an error, so that a sweep says where it failed.
func (p point) blame(err error) error {
	fault, ok := errors.AsType[*runtime.Error](err)
	if !ok || p.suffix == "" {
		return err
	}
	placed := *fault
	placed.Message += " (with " + strings.TrimPrefix(p.suffix, ", ") + ")"
	return &placed
}
