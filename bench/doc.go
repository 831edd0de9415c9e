// Package bench times embedded rolls beside the same work in expr-lang/expr, and
// in plain Go. It is a module of its own so that users do not inherit expr.
//
//	cd bench && go test -bench . -benchmem
//
// Each benchmark runs both sides, so compare lines of one run and not across runs.
package bench
