package solve

import (
	"container/heap"

	"github.com/dice/dice/internal/core/work"
)

// A pattern says in what order to eliminate the unknowns of a sparse system,
// and which entries of its triangular factors may then be other than zero.
type pattern struct {
	order   []int32
	earlier [][]int32 // for each row, its columns eliminated before it, in that order
	later   [][]int32 // and those eliminated after it
	entries int64     // in earlier and later
	updates int64     // multiplications to compute the factors
}

const (
	planBytes  = 256 // for each unknown: its lists here and in the factors
	entryBytes = 24  // for each entry: its place in two lists, and its value
	planWork   = 400 // for each unknown
	fillWork   = 8   // for each update that is planned one by one

	// So few unknowns are cheaper to treat as dense than to put in order.
	denseUnknowns = 6
)

// A planner follows an elimination without its numbers.
//
// Eliminating unknown k adds row k to every row that has an entry in column k.
// Markowitz's rule takes next the k for which that is least work: the length of
// its row times that of its column. So certain steps and chains go first, and add
// no entries at all. When even the best k touches half of what is left, the rest
// is taken to be dense.
type planner struct {
	pattern
	rows, cols []line
	done       []bool
	seen       []int64 // the last call of tidy that met each unknown
	tidyings   int64
	queue      candidates
	held       int64 // entries in rows
}

// A line is the entries of a row or column, apart from the diagonal. Repeated and
// eliminated ones are dropped only when they may be a quarter of the line, or a
// hub with n neighbours would cost n².
type line struct {
	items []int32
	stale int
}

// plan returns the pattern for a matrix with entries in the given columns of
// each row, repeats allowed. It takes over the rows.
func plan(b *work.Budget, rows [][]int32) (*pattern, error) {
	n := len(rows)
	p := &planner{pattern: pattern{order: make([]int32, 0, n), earlier: make([][]int32, n), later: make([][]int32, n)}}
	p.done = make([]bool, n)
	if n > denseUnknowns {
		if err := p.load(b, rows); err != nil {
			return nil, err
		}
		if err := p.planSparse(b); err != nil {
			return nil, err
		}
	}
	return &p.pattern, p.planDense(b)
}

func (p *planner) load(b *work.Budget, rows [][]int32) error {
	n := len(rows)
	p.rows, p.cols, p.seen = make([]line, n), make([]line, n), make([]int64, n)
	for i, row := range rows {
		if err := b.Spend(planWork + fillWork*int64(len(row))); err != nil {
			return err
		}
		p.rows[i].items = row
		p.tidy(&p.rows[i], int32(i))
		for _, j := range p.rows[i].items {
			p.cols[j].items = append(p.cols[j].items, int32(i))
		}
		p.held += int64(len(p.rows[i].items))
	}
	p.queue = candidates{order: make([]int32, n), place: make([]int32, n), cost: make([]int64, n)}
	for i := range int32(n) {
		p.queue.order[i], p.queue.place[i], p.queue.cost[i] = i, i, p.cost(i)
	}
	heap.Init(&p.queue)
	return nil
}

func (p *planner) planSparse(b *work.Budget) error {
	for left := len(p.done); left > denseUnknowns; left-- {
		k := p.queue.order[0]
		p.held += p.tidy(&p.rows[k], k)
		p.tidy(&p.cols[k], k)
		row, col := p.rows[k].items, p.cols[k].items
		if 2*min(len(row), len(col)) >= left {
			break
		}
		updates := p.cost(k)
		if err := b.Spend(planWork + fillWork*updates + 4*nodeWork*int64(len(row)+len(col))); err != nil {
			return err
		}
		if err := p.fits(b, p.held+updates); err != nil {
			return err
		}
		heap.Pop(&p.queue)
		p.done[k], p.order, p.later[k] = true, append(p.order, k), row
		p.entries += int64(len(row) + len(col))
		p.updates += updates
		p.held += updates - int64(len(row))
		for _, i := range col {
			p.earlier[i] = append(p.earlier[i], k)
			p.held += p.merge(&p.rows[i], i, row)
		}
		for _, j := range row {
			p.merge(&p.cols[j], j, col)
		}
		p.cols[k] = line{}
	}
	return nil
}

func (p *planner) planDense(b *work.Budget) error {
	first := len(p.order)
	for i, done := range p.done {
		if !done {
			p.order = append(p.order, int32(i))
		}
	}
	core := p.order[first:]
	n := float64(len(core))
	p.entries += int64(len(core)) * int64(len(core)-1)
	p.updates = work.Units(float64(p.updates) + n*n*n/3)
	if err := p.fits(b, 0); err != nil {
		return err
	}
	if err := b.Afford(p.updates); err != nil {
		return err
	}
	for at, i := range core {
		if err := b.Spend(nodeWork + int64(at)); err != nil {
			return err
		}
		p.earlier[i], p.later[i] = append(p.earlier[i], core[:at]...), core[at+1:]
	}
	return nil
}

func (p *planner) fits(b *work.Budget, pending int64) error {
	return b.Fits(int64(len(p.done))*planBytes + (p.entries+pending)*entryBytes)
}

func (p *planner) cost(k int32) int64 {
	return int64(len(p.rows[k].items)) * int64(len(p.cols[k].items))
}

// merge adds the pivot's entries to a line of unknown i, and returns what tidy does.
func (p *planner) merge(l *line, i int32, items []int32) (change int64) {
	l.items = append(l.items, items...)
	l.stale += len(items) + 1
	if 4*l.stale >= len(l.items) {
		change = p.tidy(l, i)
	}
	p.queue.cost[i] = p.cost(i)
	heap.Fix(&p.queue, int(p.queue.place[i]))
	return change
}

// tidy drops what does not belong in a line of unknown i, and returns the change
// in its length.
func (p *planner) tidy(l *line, i int32) int64 {
	p.tidyings++
	p.seen[i] = p.tidyings
	kept := l.items[:0]
	for _, j := range l.items {
		if p.seen[j] != p.tidyings && !p.done[j] {
			p.seen[j] = p.tidyings
			kept = append(kept, j)
		}
	}
	change := len(kept) - len(l.items)
	*l = line{items: kept}
	return int64(change)
}

// candidates is a heap of unknowns, the cheapest first and then the lowest.
type candidates struct {
	order, place []int32
	cost         []int64
}

func (q *candidates) Len() int { return len(q.order) }

func (q *candidates) Less(i, j int) bool {
	a, b := q.order[i], q.order[j]
	return q.cost[a] < q.cost[b] || q.cost[a] == q.cost[b] && a < b
}

func (q *candidates) Swap(i, j int) {
	q.order[i], q.order[j] = q.order[j], q.order[i]
	q.place[q.order[i]], q.place[q.order[j]] = int32(i), int32(j)
}

// Push completes heap.Interface. The heap starts full, so it is not called.
func (q *candidates) Push(any) {}

func (q *candidates) Pop() any {
	q.order = q.order[:len(q.order)-1]
	return nil
}
