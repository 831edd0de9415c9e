package prob_test

import (
	"errors"
	"fmt"
	"log"
	"math/big"

	"github.com/dice/dice/prob"
)

// must is for distributions that are known to be small and valid.
func must(d prob.Dist, err error) prob.Dist {
	if err != nil {
		log.Fatal(err)
	}
	return d
}

func Example() {
	d, err := prob.Dice(3, 6)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("mean:", d.Mean())
	fmt.Printf("deviation: %.3f\n", d.StdDev())
	fmt.Println("15 or more:", d.CCDF(big.NewRat(15, 1)))
	// Output:
	// mean: 21/2
	// deviation: 2.958
	// 15 or more: 5/54
}

func ExampleDice_tooLarge() {
	_, err := prob.Dice(1_000_000, 1_000_000)
	fmt.Println(errors.Is(err, prob.ErrTooLarge))
	// Output: true
}

func ExampleWeighted() {
	values := []*big.Rat{big.NewRat(0, 1), big.NewRat(10, 1)}
	weights := []*big.Rat{big.NewRat(3, 1), big.NewRat(1, 1)}
	fmt.Println(must(prob.Weighted(values, weights)))
	// Output: {0: 3/4, 10: 1/4}
}

func ExampleMix() {
	// An attack misses two times in five, and otherwise does d4 damage.
	miss, hit := prob.Int(0), must(prob.Die(4))
	fmt.Println(must(prob.Mix([]prob.Dist{miss, hit}, []*big.Rat{big.NewRat(2, 5), big.NewRat(3, 5)})))
	// Output: {0: 2/5, 1: 3/20, 2: 3/20, 3: 3/20, 4: 3/20}
}

func ExampleMax() {
	d20 := must(prob.Die(20))
	advantage := must(prob.Max(d20, d20))
	fmt.Println(advantage.Mean().FloatString(3))
	// Output: 13.825
}

func ExampleCompare() {
	fmt.Println(prob.Compare(must(prob.Die(8)), must(prob.Die(6))))
	// Output: 9/16 1/8 5/16
}

func ExampleDist_All() {
	for outcome, p := range must(prob.Dice(2, 2)).All() {
		fmt.Println(outcome.RatString(), p)
	}
	// Output:
	// 2 1/4
	// 3 1/2
	// 4 1/4
}

func ExampleDist_Map() {
	d2 := must(prob.Die(2))
	fmt.Println("one draw, squared:", must(d2.Map(func(x *big.Rat) *big.Rat { return x.Mul(x, x) })))
	fmt.Println("two draws:", must(d2.Mul(d2)))
	// Output:
	// one draw, squared: {1: 1/2, 4: 1/2}
	// two draws: {1: 1/4, 2: 1/2, 4: 1/4}
}

func ExampleDist_Repeat() {
	d2 := must(prob.Die(2))
	fmt.Println("2d2:", must(d2.Repeat(prob.Int(2))))
	fmt.Println("(d2)d2:", must(d2.Repeat(d2)))
	// Output:
	// 2d2: {2: 1/4, 3: 1/2, 4: 1/4}
	// (d2)d2: {1: 1/4, 2: 3/8, 3: 1/4, 4: 1/8}
}

func ExampleDist_Quantile() {
	x, err := must(prob.Dice(3, 6)).Quantile(big.NewRat(9, 10))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(x.RatString())
	// Output: 14
}
