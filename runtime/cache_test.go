package runtime

import (
	"fmt"
	"strings"
	"testing"
)

func TestCacheCompilesOnce(t *testing.T) {
	env, _ := NewEnv(Config{})
	var programs [2]*Program
	for i := range programs {
		if _, err := env.Roll(t.Context(), "3d6"); err != nil {
			t.Fatal(err)
		}
		programs[i] = env.cache.find("3d6")
	}
	if programs[0] == nil || programs[0] != programs[1] {
		t.Errorf("the cache held %p and then %p, want one program", programs[0], programs[1])
	}
}

func TestCacheIsBounded(t *testing.T) {
	program := MustCompile("1")
	for _, padding := range []int{0, 1000, cachedBytes} {
		var cache programCache
		for i := range 2 * cachedPrograms {
			cache.add(fmt.Sprint(i)+strings.Repeat(" ", padding), program)
		}
		bytes := 0
		for text := range cache.programs {
			bytes += len(text)
		}
		if len(cache.programs) > cachedPrograms || bytes > cachedBytes || bytes != cache.bytes {
			t.Errorf("with %d spaces the cache holds %d texts of %d bytes, counted as %d", padding, len(cache.programs), bytes, cache.bytes)
		}
	}
}
