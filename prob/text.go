package prob

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// String lists every outcome with its probability, as in {0: 1/4, 1: 3/4}.
func (d Dist) String() string {
	items := make([]string, 0, d.Len())
	for x, p := range d.All() {
		items = append(items, x.RatString()+": "+p.RatString())
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// MarshalText returns [Dist.String], so that in JSON a Dist is a string.
func (d Dist) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what MarshalText wrote. On an error it leaves d as it was.
func (d *Dist) UnmarshalText(text []byte) error {
	loaded, err := parse(string(text))
	if err != nil {
		return fmt.Errorf("loading a distribution: %w", err)
	}
	*d = loaded
	return nil
}

func parse(text string) (Dist, error) {
	text, opened := strings.CutPrefix(text, "{")
	text, closed := strings.CutSuffix(text, "}")
	var values, chances []*big.Rat
	for item := range strings.SplitSeq(text, ",") {
		value, chance, _ := strings.Cut(item, ":")
		x, p := parseFraction(value), parseFraction(chance)
		if !opened || !closed || x == nil || p == nil {
			return Dist{}, errors.New("it is not written like {0: 1/4, 1: 3/4}")
		}
		values, chances = append(values, x), append(chances, p)
	}
	d, err := Weighted(values, chances)
	if err != nil {
		return d, err
	}
	// Weighted scales them all alike, so one that has not changed shows that none has.
	if chances[0].Sign() == 0 || d.Len() != len(values) || d.PDF(values[0]).Cmp(chances[0]) != 0 {
		return d, errors.New("each outcome must come once, with probabilities above 0 that add up to 1")
	}
	return d, nil
}

// parseFraction reads 7 or -7/2, and is nil otherwise. Unlike big.Rat it takes no
// exponent, with which a short text could be a huge number.
func parseFraction(text string) *big.Rat {
	top, bottom, found := strings.Cut(strings.TrimSpace(text), "/")
	if !found {
		bottom = "1"
	}
	num, numOK := new(big.Int).SetString(top, 10)
	den, denOK := new(big.Int).SetString(bottom, 10)
	if !numOK || !denOK || den.Sign() <= 0 {
		return nil
	}
	return new(big.Rat).SetFrac(num, den)
}
