package repl

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/dice/dice/internal/front/files"
)

const (
	historyLines = 1000
	historyMode  = 0o600
)

// A history is the name of the file of past lines. Readline could keep the file,
// but would let every user read it. The file is opened for each line, so that
// several sessions can share it.
type history string

// load makes sure that the file exists and is private, and returns its last lines.
func (h history) load() ([]string, error) {
	name := string(h)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	if err := h.write(""); err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() { // such as /dev/null, to keep no history
		return nil, err
	}
	if err := os.Chmod(name, historyMode); err != nil {
		return nil, err
	}
	contents, err := os.ReadFile(name)
	lines := strings.FieldsFunc(string(contents), func(r rune) bool { return r == '\n' || r == '\r' })
	recent := lines[max(0, len(lines)-historyLines):]
	if len(lines) > 2*historyLines {
		err = files.Write(name, strings.Join(recent, "\n")+"\n")
	}
	return recent, err
}

func (h history) write(text string) error {
	file, err := os.OpenFile(string(h), os.O_WRONLY|os.O_APPEND|os.O_CREATE, historyMode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
