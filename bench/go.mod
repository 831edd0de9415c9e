module github.com/dice/dice/bench

go 1.26.0

require (
	github.com/expr-lang/expr v1.18.2
	github.com/dice/dice v0.0.0
)

require github.com/alecthomas/participle/v2 v2.1.4 // indirect

replace github.com/dice/dice => ..
