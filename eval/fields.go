package eval

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A layout is the fields of a struct that are members of its tuple.
type layout struct {
	names   []string
	indexes [][]int
	err     error
}

var layouts sync.Map // by reflect.Type

func layoutOf(t reflect.Type) *layout {
	known, ok := layouts.Load(t)
	if !ok {
		known, _ = layouts.LoadOrStore(t, newLayout(t))
	}
	return known.(*layout)
}

func newLayout(t reflect.Type) *layout {
	all := appendFields(nil, t, nil, []reflect.Type{t})
	l := new(layout)
	for _, f := range all {
		if slices.ContainsFunc(all, func(g field) bool { return g.name == f.name && len(g.index) < len(f.index) }) {
			continue // hidden, as in Go
		}
		if slices.Contains(l.names, f.name) {
			l.err = fmt.Errorf("%s has two fields for the member %q", t, f.name)
		}
		if s := t.FieldByIndex(f.index); !s.IsExported() {
			l.err = fmt.Errorf("%s embeds %s as the member %q, but does not export it", t, s.Type, f.name)
			continue
		}
		l.names, l.indexes = append(l.names, f.name), append(l.indexes, f.index)
	}
	return l
}

type field struct {
	name  string
	index []int
}

// appendFields appends the fields of t, with those of the structs that it embeds.
func appendFields(fields []field, t reflect.Type, index []int, within []reflect.Type) []field {
	for f := range t.Fields() {
		tag, tagged := f.Tag.Lookup("dice")
		if !tagged {
			tag = f.Tag.Get("json")
		}
		name, _, _ := strings.Cut(tag, ",")
		inner, place := f.Type, slices.Concat(index, f.Index)
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch {
		case tag == "-":
		case f.Anonymous && name == "" && inner.Kind() == reflect.Struct && !marshals(inner):
			if !slices.Contains(within, inner) {
				fields = appendFields(fields, inner, place, append(within, inner))
			}
		case f.IsExported() || f.Anonymous && name != "":
			fields = append(fields, field{cmp.Or(name, snakeCase(f.Name)), place})
		}
	}
	return fields
}

// snakeCase spells a Go name as scripts do: MaxHP is max_hp, and HPMax is hp_max.
func snakeCase(name string) string {
	var spelt []rune
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			rest := string(letters[i+1:])
			if !unicode.IsUpper(letters[i-1]) || rest != "" && rest != "s" && unicode.IsLower(letters[i+1]) {
				spelt = append(spelt, '_')
			}
		}
		spelt = append(spelt, unicode.ToLower(r))
	}
	return string(spelt)
}

// A dataError is a fault in some Go data or in a value, with the way to it.
type dataError struct {
	path []string // innermost first
	err  error
}

// inside adds a step to the way to an error.
func inside(err error, format string, step any) error {
	e, ok := err.(*dataError) //nolint:errorlint // one that a host's method has wrapped has a way of its own
	if !ok {
		e = &dataError{err: err}
	}
	e.path = append(e.path, fmt.Sprintf(format, step))
	return e
}

func (e *dataError) Error() string {
	const mostSteps = 20
	path := slices.Clone(e.path)
	slices.Reverse(path)
	return "at " + strings.TrimPrefix(strings.Join(path[:min(len(path), mostSteps)], ""), ".") + ": " + e.err.Error()
}

func (e *dataError) Unwrap() error { return e.err }
