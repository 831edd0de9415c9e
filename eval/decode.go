package eval

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"

	"github.com/dice/dice/internal/core/val"
)

// Decode stores v in the Go data that into points to. It is the reverse of [ValueOf], and a
// type's own method for it is UnmarshalValue(Value) error.
//
// It rounds only to fill a float or a [json.Number], and loses nothing: a number that does not fit, or a member
// with no field, is an error that says where it is. Some of the data may have been set by then.
// Fields with no member stay as they were, while slices and maps are replaced. A tuple with no
// names fills a struct in order, and a pool is its faces, lowest first. An empty interface gets
// an int, *big.Rat, bool, string, []any or map[string]any, or for a formula the Value.
func (v Value) Decode(into any) error {
	data := reflect.ValueOf(into)
	if data.Kind() != reflect.Pointer || data.IsNil() {
		return fmt.Errorf("decoding a value: it needs a pointer to store through, not %T", into)
	}
	if err := v.decode(data.Elem(), 0); err != nil {
		return fmt.Errorf("decoding a value into %s: %w", data.Type().Elem(), err)
	}
	return nil
}

func (v Value) decode(data reflect.Value, depth int) error {
	if depth > 2*mostNesting { // which allows a pointer to each tuple
		return errors.New("it nests too deeply")
	}
	if done, err := v.unmarshal(data); done {
		return err
	}
	v.v = v.asMember()
	switch kind := data.Kind(); {
	case kind == reflect.Pointer:
		if data.IsNil() {
			data.Set(reflect.New(data.Type().Elem()))
		}
		return v.decode(data.Elem(), depth+1)
	case kind == reflect.Interface && data.NumMethod() == 0:
		plain := reflect.New(v.plainType()).Elem()
		err := v.decode(plain, depth)
		data.Set(plain)
		return err
	case kind == reflect.Bool && v.Kind() == KindBool:
		data.SetBool(v.v == val.Bool(true))
	case kind == reflect.String && v.Kind() == KindText:
		data.SetString(v.v.Text())
	case v.Kind() == KindNumber && setNumber(data, v.v):
	case v.Kind() != KindTuple:
		return v.misfit(data)
	case kind == reflect.Slice || kind == reflect.Array && data.Len() == len(v.v.Items()):
		return v.decodeElements(data, depth+1)
	case kind == reflect.Map && len(v.v.Names()) == len(v.v.Items()):
		return v.decodeEntries(data, depth+1)
	case kind == reflect.Struct:
		return v.decodeFields(data, depth+1)
	default:
		return v.misfit(data)
	}
	return nil
}

func (v Value) misfit(data reflect.Value) error {
	return fmt.Errorf("%s does not fit the type %s", v.v.Describe(), data.Type())
}

type valueUnmarshaler interface{ UnmarshalValue(Value) error }

// unmarshal decodes into a type that has a way of its own.
func (v Value) unmarshal(data reflect.Value) (done bool, err error) {
	fits := true
	switch x := data.Addr().Interface().(type) {
	case *Value:
		*x = v
	case *SavedValue:
		*x = SavedValue(v)
	case *Faces:
		if *x, fits = v.Faces(); v.Kind() == KindTuple {
			*x, fits = NewFaces(v.Members()...), true
		}
	case *big.Int:
		if fits = v.v.IsWhole(); fits {
			x.Set(v.v.Rat().Num())
		}
	case *big.Rat:
		if fits = v.Kind() == KindNumber; fits {
			x.Set(v.v.Rat())
		}
	case *big.Float:
		if fits = v.Kind() == KindNumber; fits {
			x.SetRat(v.v.Rat())
		}
	case *json.Number:
		if fits = v.Kind() == KindNumber; fits {
			text, err := v.MarshalJSON()
			*x = json.Number(text)
			return true, err
		}
	case valueUnmarshaler:
		if inherits(data.Type(), reflect.TypeFor[valueUnmarshaler]()) {
			return false, nil
		}
		return true, x.UnmarshalValue(v)
	case encoding.TextUnmarshaler:
		if inherits(data.Type(), reflect.TypeFor[encoding.TextUnmarshaler]()) {
			return false, nil
		}
		if fits = v.Kind() == KindText; fits {
			return true, x.UnmarshalText([]byte(v.v.Text()))
		}
	default:
		return false, nil
	}
	if !fits {
		return true, v.misfit(data)
	}
	return true, nil
}

func (v Value) plainType() reflect.Type {
	switch _, small := v.Int(); {
	case small:
		return reflect.TypeFor[int]()
	case v.Kind() == KindNumber:
		return reflect.TypeFor[*big.Rat]()
	case v.Kind() == KindBool:
		return reflect.TypeFor[bool]()
	case v.Kind() == KindText:
		return reflect.TypeFor[string]()
	case v.Kind() != KindTuple:
		return reflect.TypeFor[Value]()
	case v.v.Names() == nil:
		return reflect.TypeFor[[]any]()
	}
	return reflect.TypeFor[map[string]any]()
}

// setNumber reports whether data can hold n.
func setNumber(data reflect.Value, n val.Value) bool {
	switch small, ok := n.Int64(); {
	case data.CanInt() && ok && !data.OverflowInt(small):
		data.SetInt(small)
	case data.CanUint() && n.IsWhole() && n.Rat().Num().IsUint64() && !data.OverflowUint(n.Rat().Num().Uint64()):
		data.SetUint(n.Rat().Num().Uint64())
	case data.CanFloat():
		f, _ := n.Rat().Float64()
		if math.IsInf(f, 0) || data.OverflowFloat(f) {
			return false
		}
		data.SetFloat(f)
	default:
		return false
	}
	return true
}

func (v Value) decodeElements(data reflect.Value, depth int) error {
	items := v.v.Items()
	if data.Kind() == reflect.Slice {
		data.Set(reflect.MakeSlice(data.Type(), len(items), len(items)))
	}
	for i, item := range items {
		if err := (Value{v: item}).decode(data.Index(i), depth); err != nil {
			return inside(err, "[%d]", i)
		}
	}
	return nil
}

func (v Value) decodeEntries(data reflect.Value, depth int) error {
	t := data.Type()
	data.Set(reflect.MakeMapWithSize(t, len(v.v.Names())))
	for i, name := range v.v.Names() {
		key, entry, spelt := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem(), Text(name)
		n, err := strconv.ParseInt(name, 10, 64)
		if err == nil && strconv.FormatInt(n, 10) == name && (key.CanInt() || key.CanUint()) && !marshals(t.Key()) {
			spelt.v = val.Int(n)
		}
		if err = spelt.decode(key, depth); err == nil {
			err = Value{v: v.v.Items()[i]}.decode(entry, depth)
		}
		if err != nil {
			return inside(err, "[%q]", name)
		}
		data.SetMapIndex(key, entry)
	}
	return nil
}

func (v Value) decodeFields(data reflect.Value, depth int) error {
	l, names, items := layoutOf(data.Type()), v.v.Names(), v.v.Items()
	switch {
	case l.err != nil:
		return l.err
	case names == nil && len(items) > 0 && len(items) != len(l.names):
		return v.misfit(data)
	case names == nil:
		names = l.names[:len(items)]
	}
	for i, name := range names {
		place := slices.Index(l.names, name)
		if place < 0 {
			return fmt.Errorf("%s has no field for the member %q", data.Type(), name)
		}
		f, err := settableField(data, l.indexes[place])
		if err == nil {
			err = Value{v: items[i]}.decode(f, depth)
		}
		if err != nil {
			return inside(err, ".%s", name)
		}
	}
	return nil
}

// settableField makes any embedded structs on the way to a field.
func settableField(data reflect.Value, index []int) (reflect.Value, error) {
	for _, i := range index {
		if data.Kind() == reflect.Pointer && data.IsNil() {
			if !data.CanSet() {
				return data, fmt.Errorf("the embedded %s is nil and not exported", data.Type())
			}
			data.Set(reflect.New(data.Type().Elem()))
		}
		data = reflect.Indirect(data).Field(i)
	}
	return data, nil
}
