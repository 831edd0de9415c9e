// Package files reads and writes the user's files for the command and the REPL.
// Its errors are worded for that user.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Read returns the contents of a file. It stops one byte past most, which is enough
// for a parser to refuse a program as too long.
func Read(name string, most int) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", Error("read", name, err)
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return "", Error("read", name, errors.New("it is a folder, not a file"))
	}
	return ReadFrom(file, name, most)
}

// ReadFrom is [Read] for a stream that is already open.
func ReadFrom(r io.Reader, name string, most int) (string, error) {
	contents, err := io.ReadAll(io.LimitReader(r, int64(most)+1))
	return string(contents), Error("read", name, err)
}

// Write makes a file, or gives one new contents all at once or not at all. Its mode
// stays, and so does any symbolic link to it.
func Write(name, contents string) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		if err = os.WriteFile(name, []byte(contents), 0o666); errors.Is(err, fs.ErrNotExist) {
			err = errors.New("there is no such folder")
		}
	// A rename would replace these two just as readily.
	case !info.Mode().IsRegular():
		err = errors.New("it is not an ordinary file")
	case info.Mode()&0o222 == 0:
		err = errors.New("it is read-only")
	default:
		err = replace(name, contents, info.Mode().Perm())
	}
	return Error("write", name, err)
}

// replace renames a finished copy over a file.
func replace(name, contents string, mode fs.FileMode) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".dice-*")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(contents)
	if err = cmp.Or(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first failure is the one to report
	}
	return err
}

// Error words a failure of the system without the name of the call that failed.
// It returns nil for nil.
func Error(verb, name string, err error) error {
	if err == nil {
		return nil
	}
	return &failure{verb, name, cmp.Or(errors.Unwrap(err), err)}
}

type failure struct {
	verb, name string
	cause      error
}

func (f *failure) Error() string {
	if errors.Is(f.cause, fs.ErrNotExist) {
		return fmt.Sprintf("cannot %s %s: there is no such file", f.verb, f.name)
	}
	return fmt.Sprintf("cannot %s %s: %v", f.verb, f.name, f.cause)
}

func (f *failure) Unwrap() error { return f.cause }
