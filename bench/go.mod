module github.com/dice/dice/bench

go 1.26.0

require (
	github.com/expr-lang/expr v1.18.2
	github.com/dice/dice v0.0.0
	github.com/yuin/gopher-lua v1.1.2
	go.starlark.net v0.0.0-20261021141710-4f4267fb140d
)

require (
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/dice/dice => ..
