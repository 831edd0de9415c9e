package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFmtKeepsAFileWithinTheSizeLimit(t *testing.T) {
	name, text := filepath.Join(t.TempDir(), "long.dice"), "# "+strings.Repeat("a", 256<<10-10)+"\n1+1+1+1"
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "dice", "fmt", "-w", name).CombinedOutput()
	if after, _ := os.ReadFile(name); err == nil || string(after) != text || !strings.Contains(string(out), "would pass the source size limit") {
		t.Errorf("it said %q, with the error %v, and left %d bytes", out, err, len(after))
	}
}
