package prob_test

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/dice/dice/prob"
)

func TestADistLoadsAsItWasSaved(t *testing.T) {
	type save struct{ Damage prob.Dist }
	dice, _ := prob.Dice(30, 6)
	thirds, _ := dice.Mul(prob.Rat(big.NewRat(-1, 3)))
	for _, d := range []prob.Dist{{}, dice, thirds} {
		var loaded save
		text, err := json.Marshal(save{d})
		if err != nil || json.Unmarshal(text, &loaded) != nil || !loaded.Damage.Equal(d) {
			t.Errorf("%v was saved as %s, and loaded as %v", d, text, loaded.Damage)
		}
	}
}

func TestADamagedDistDoesNotLoad(t *testing.T) {
	for _, text := range []string{
		`{}`, `7`, `""`, `"{}"`, `"1: 1"`, `"{1: 1"`, `"{1}"`, `"{1: 1/2}"`, `"{1: 1/2, 2: 2/3}"`, `"{1: 1/2, 1: 1/2}"`,
		`"{1: 0, 2: 5}"`, `"{1: 2, 2: -1}"`, `"{1/0: 1}"`, `"{1e999999: 1}"`,
	} {
		d := prob.Int(7)
		if err := json.Unmarshal([]byte(text), &d); err == nil || !d.Equal(prob.Int(7)) {
			t.Errorf("%s loaded as %v: %v", text, d, err)
		}
	}
}
