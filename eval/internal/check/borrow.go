package check

import (
	"maps"
	"slices"
	"strings"
)

// borrow notes a name that stands alone in the program, if its meaning is from before the
// program's own statements. The host may have meant it for an input.
func (c *checker) borrow(name string, order int) {
	if order > c.start || c.file.Source != c.main.Source || strings.Contains(name, ".") {
		return
	}
	if c.borrowed == nil {
		c.borrowed = map[string]bool{}
	}
	c.borrowed[name] = true
}

func (c *checker) borrowedNames() []string {
	if c.borrowed == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(c.borrowed))
}
