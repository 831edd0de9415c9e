package runtime

import (
	"fmt"
	goruntime "runtime"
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
		programs[i] = env.cache.find("3d6").program
	}
	if programs[0] == nil || programs[0] != programs[1] {
		t.Errorf("the cache held %p and then %p, want one program", programs[0], programs[1])
	}
}

func liveBytes() int64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.GC() // the second empties the pool of rollers
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCacheIsBounded(t *testing.T) {
	rules, _ := NewEnv(Config{})
	rules, _ = rules.Load("rules", "def long = "+strings.Repeat("d6 * ", 300)+"0")
	for text, texts := range map[string]int{
		"d6":                                  2 * cachedPrograms,
		"let t = {1..9999}; d7 + size(t)":     50,
		"let t = 2^99000; t > d6":             200,
		"let t = 2^1200; d{1: t, 2: t, 3: 1}": 2 * cachedPrograms,
		"long":                                100,
		strings.Repeat("d6r1! + ", 100) + "1": 150,
		strings.Repeat(" ", 50_000) + "d6":    150,
		"let t = 2^99000; mean(d1 * t) > d6":  100,
	} {
		env, before := rules.WithDialect(Standard), liveBytes()
		for i := range texts {
			if _, err := env.Roll(t.Context(), fmt.Sprint(text, " # ", i)); err != nil {
				t.Fatal(err)
			}
		}
		held := liveBytes() - before
		if n := len(env.cache.entries); n == 0 || n > cachedPrograms || held > cachedBytes*3/2 {
			t.Errorf("%.40s: the cache holds %d programs in %d bytes, counted as %d", text, n, held, env.cache.bytes)
		}
	}
}
