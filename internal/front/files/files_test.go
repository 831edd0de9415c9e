//go:build unix

package files

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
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

func TestWriteKeepsTheOwner(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := cmp.Or(os.WriteFile(file, nil, 0o644), os.Chown(file, 1234, 5678)); err != nil {
		t.Skip("only root can give a file away")
	}
	if err := Write(file, "d6"); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(file)
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 || info.Size() != 2 {
		t.Errorf("the file is now %d:%d, of %d bytes", stat.Uid, stat.Gid, info.Size())
	}
}

func TestWriteKeepsAHardLink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := cmp.Or(os.WriteFile("a", []byte("2d6 + 3"), 0o644), os.Link("a", "b"), Write("a", "d6")); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile("b")
	if entries, _ := os.ReadDir("."); string(text) != "d6" || len(entries) != 2 {
		t.Errorf("%q, %v", text, entries)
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
