package table

import (
	"slices"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// shortRun is the most entries that package slices sorts by insertion.
const shortRun = 12

// An entry is a value with its number in a Builder.
type entry struct {
	value  val.Value
	number int
}

func byValue(x, y entry) int { return val.Order(x.value, y.value) }

// sortEntries is a merge sort, because that can stop when its budget does.
func sortEntries(b *work.Budget, entries []entry, orderCost int64) error {
	var spare []entry
	if len(entries) > shortRun {
		spare = make([]entry, len(entries)/2)
	}
	return mergeSort(b, entries, spare, orderCost+4)
}

func mergeSort(b *work.Budget, entries, spare []entry, cost int64) error {
	if len(entries) <= shortRun {
		err := b.Spend(3 * int64(len(entries)) * cost)
		slices.SortFunc(entries, byValue)
		return err
	}
	left, right := entries[:len(entries)/2], entries[len(entries)/2:]
	if err := mergeSort(b, left, spare, cost); err != nil {
		return err
	}
	if err := mergeSort(b, right, spare, cost); err != nil || byValue(left[len(left)-1], right[0]) < 0 {
		return err
	}
	left = spare[:copy(spare, left)]
	return work.Each(b, len(entries), cost, func(i int) {
		if len(left) == 0 || len(right) > 0 && byValue(right[0], left[0]) < 0 {
			entries[i], right = right[0], right[1:]
		} else {
			entries[i], left = left[0], left[1:]
		}
	})
}
