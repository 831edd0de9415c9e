package runtime

import (
	"strings"
	"sync"
)

// A program takes about a hundred times the memory of its text, so these keep a
// cache to a few megabytes.
const (
	cachedPrograms = 512
	cachedBytes    = 32 << 10
)

// A programCache holds the programs of texts seen lately. When it is full it
// drops entries at random, so that finding one never has to write.
type programCache struct {
	mu       sync.RWMutex
	programs map[string]*Program
	bytes    int // of all the texts
}

func (c *programCache) find(text string) *Program {
	c.mu.RLock()
	program := c.programs[text]
	c.mu.RUnlock()
	return program
}

func (c *programCache) add(text string, program *Program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(text) > cachedBytes/4 || c.programs[text] != nil {
		return
	}
	for old := range c.programs {
		if len(c.programs) < cachedPrograms && c.bytes+len(text) <= cachedBytes {
			break
		}
		c.bytes -= len(old)
		delete(c.programs, old)
	}
	if c.programs == nil {
		c.programs = map[string]*Program{}
	}
	c.programs[strings.Clone(text)] = program
	c.bytes += len(text)
}
