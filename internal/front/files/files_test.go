//go:build unix

package files

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	for _, err := range []error{os.WriteFile(file, nil, 0o600), os.Chmod(file, 0o751), os.Symlink(file, link), Write(link, "d6")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	info, _ := os.Stat(file)
	text, _ := os.ReadFile(file)
	if entries, _ := os.ReadDir(dir); info.Mode() != 0o751 || string(text) != "d6" || len(entries) != 2 {
		t.Errorf("%v, %q, %v", info.Mode(), text, entries)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	_, missing := Read("a.dice", 10)
	_, folder := Read(".", 10)
	for want, err := range map[string]error{
		"cannot read a.dice: there is no such file":      missing,
		"cannot read .: it is a folder, not a file":      folder,
		"cannot write .: it is not an ordinary file":     Write(".", ""),
		"cannot write a/b.dice: there is no such folder": Write("a/b.dice", ""),
	} {
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
