package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// BenchmarkProcess times whole runs beside an empty Go program. The last is built
// with cgo: readline imports package net, which then loads the C library.
func BenchmarkProcess(b *testing.B) {
	dir := b.TempDir()
	empty := filepath.Join(dir, "empty.go")
	if err := os.WriteFile(empty, []byte("package main\nfunc main() {}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name, source, cgo string
		args              []string
	}{
		{"empty", empty, "0", nil},
		{"roll", ".", "0", []string{"3d6"}},
		{"odds", ".", "0", []string{"odds", "--exact", "--format", "json", "d6 > 3"}},
		{"roll-cgo", ".", "1", []string{"3d6"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			binary := filepath.Join(dir, c.name+".exe")
			build := exec.CommandContext(b.Context(), "go", "build", "-o", binary, c.source)
			build.Env = append(os.Environ(), "CGO_ENABLED="+c.cgo)
			if out, err := build.CombinedOutput(); err != nil {
				b.Skipf("%v: %s", err, out)
			}
			for b.Loop() {
				if err := exec.CommandContext(b.Context(), binary, c.args...).Run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
