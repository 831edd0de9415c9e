package report

import "github.com/dice/dice/runtime"

// Swept returns a label with one more setting, in the form that a script's loops
// give theirs: "damage, ac = 12".
func Swept(label, name string, v runtime.Value) string {
	return label + ", " + name + " = " + v.String()
}
