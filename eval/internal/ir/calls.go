package ir

import "slices"

// Funcs returns main and every function that it can reach, callers first.
func Funcs(main *Func) []*Func {
	funcs, seen := []*Func{main}, map[*Func]bool{}
	Reach(main, func(n Node) {
		if call, ok := n.(*Call); ok && !seen[call.Func] {
			seen[call.Func] = true
			funcs = append(funcs, call.Func)
		}
	})
	return funcs
}

// Callees returns the functions that n itself calls, perhaps more than once.
func Callees(n Node) (callees []*Func) {
	Walk(n, func(n Node) {
		if call, ok := n.(*Call); ok {
			callees = append(callees, call.Func)
		}
	})
	return callees
}

// A Cycle is functions that can each reach all the others, and themselves.
type Cycle struct{ Funcs []*Func }

// Cycles returns the cycle of each function that is in one, going by the calls
// that callees lists. This is Kosaraju's algorithm: taken in the reverse of the
// order in which a search left them, a function and those of its callers that are
// not yet taken make one component.
func Cycles(funcs []*Func, callees func(*Func) []*Func) map[*Func]*Cycle {
	callers, open := map[*Func][]*Func{}, map[*Func]bool{}
	var left []*Func
	var search func(*Func)
	search = func(fn *Func) {
		if open[fn] {
			return
		}
		open[fn] = true
		for _, callee := range callees(fn) {
			callers[callee] = append(callers[callee], fn)
			search(callee)
		}
		left = append(left, fn)
	}
	for _, fn := range funcs {
		search(fn)
	}
	cycles := map[*Func]*Cycle{}
	for i := len(left) - 1; i >= 0; i-- {
		if !open[left[i]] {
			continue
		}
		cycle := &Cycle{Funcs: []*Func{left[i]}}
		open[left[i]] = false
		for next := 0; next < len(cycle.Funcs); next++ {
			for _, caller := range callers[cycle.Funcs[next]] {
				if open[caller] {
					open[caller], cycle.Funcs = false, append(cycle.Funcs, caller)
				}
			}
		}
		if len(cycle.Funcs) > 1 || slices.Contains(callers[left[i]], left[i]) {
			for _, fn := range cycle.Funcs {
				cycles[fn] = cycle
			}
		}
	}
	return cycles
}
