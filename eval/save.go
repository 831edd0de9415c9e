package eval

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/dice/dice/internal/core/random"
)

// A saved roller is its format's version, its generator's name and that
// generator's own binary form in hex: "1:pcg:7063673a…". Saved games hold these,
// so every version must stay readable.
const saveVersion = "1"

// MarshalText saves the roller's generator, so that a restored roller goes on
// with the same rolls. It fails for a scripted roller, and for any source but a
// [*rand.PCG] or a [*rand.ChaCha8].
func (r *Roller) MarshalText() ([]byte, error) {
	if r = cmp.Or(r, new(Roller)).current(); r.machine.Scripted {
		return nil, errors.New("cannot save a scripted roller")
	}
	r.seed()
	var generator encoding.BinaryMarshaler
	name := "pcg"
	switch source := r.machine.Stream.Source.(type) {
	case nil:
		generator = &r.machine.Stream.PCG
	case *rand.PCG:
		generator = source
	case *rand.ChaCha8:
		generator, name = source, "chacha8"
	default:
		return nil, fmt.Errorf("cannot save a roller that draws from a %T: save that source itself", source)
	}
	state, err := generator.MarshalBinary()
	if err != nil {
		return nil, fmt.Errorf("saving a roller: %w", err)
	}
	return hex.AppendEncode([]byte(saveVersion+":"+name+":"), state), nil
}

// UnmarshalText restores what MarshalText saved. On an error it leaves r as it was.
func (r *Roller) UnmarshalText(text []byte) error {
	parts := bytes.Split(text, []byte(":"))
	if len(parts) != 3 || string(parts[0]) != saveVersion {
		return errors.New("restoring a roller: this is not a saved roller, or a later release saved it")
	}
	state, err := hex.AppendDecode(nil, parts[2])
	if err != nil {
		return fmt.Errorf("restoring a roller: %w", err)
	}
	var stream random.Stream
	switch string(parts[1]) {
	case "pcg":
		err = stream.PCG.UnmarshalBinary(state)
	case "chacha8":
		source := new(rand.ChaCha8)
		stream.Source, err = source, source.UnmarshalBinary(state)
	default:
		err = fmt.Errorf("unknown generator %q", parts[1])
	}
	if err != nil {
		return fmt.Errorf("restoring a roller: %w", err)
	}
	r = r.current()
	r.machine.Stream, r.machine.Script, r.machine.Scripted, r.seeded = stream, nil, false, true
	return nil
}

// onlyByPointer stops an encoder that has only a copy of a Roller. That has no
// MarshalText to call, and would write an empty object; now it meets this field,
// which the method of the same name hides from everyone else. A method on the copy
// would not do, since saving a zero Roller has to seed it.
type onlyByPointer struct{ MarshalText copiedRoller }

type copiedRoller struct{}

func (copiedRoller) MarshalText() ([]byte, error) {
	return nil, errors.New("cannot save a copy of a Roller: hold a *Roller, or marshal a pointer to what holds it")
}
