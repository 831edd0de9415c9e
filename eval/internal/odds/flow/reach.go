package flow

import "slices"

// Reach returns g and every graph that it may run, each once.
func Reach(g *Graph) []*Graph {
	graphs, seen := []*Graph{g}, map[*Graph]bool{g: true}
	var visit func(*Expr)
	visit = func(x *Expr) {
		if x == nil {
			return
		}
		if x.Callee != nil && !seen[x.Callee] {
			seen[x.Callee], graphs = true, append(graphs, x.Callee)
		}
		parts, lambdas := x.Operands, []*Lambda{x.Lambda}
		if t := x.Term; t != nil {
			parts, lambdas = slices.Concat(parts, t.Items), slices.Concat(t.Rerolls, t.Scores, []*Lambda{t.Explodes})
		}
		for _, part := range parts {
			visit(part)
		}
		for _, l := range lambdas {
			if l != nil {
				visit(l.Expr)
			}
		}
	}
	for done := 0; done < len(graphs); {
		g, done = graphs[done], done+1
		for pc := range g.Code {
			visit(g.Code[pc].X)
		}
	}
	return graphs
}
