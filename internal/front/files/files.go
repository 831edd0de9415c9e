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

// Write makes a file, or gives one new contents. Its mode and its owner stay, and so
// does any link to it. A failure leaves the old contents, or else says where the new are.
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
		err = replace(name, contents, info)
	}
	return Error("write", name, err)
}

// replace makes a finished copy beside a file, and renames it over the file. If that
// would lose its owner or its other names, the copy only stands by while the file
// itself is written.
func replace(name, contents string, old fs.FileInfo) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".dice-*")
	if err != nil {
		return err
	}
	twin := standsFor(temp, old)
	switch err = cmp.Or(temp.Chmod(old.Mode().Perm()), fill(temp, contents)); {
	case err != nil:
	case twin:
		err = os.Rename(temp.Name(), name)
	default:
		var file *os.File
		if file, err = os.OpenFile(name, os.O_WRONLY, 0); err != nil {
			break
		}
		if err := fill(file, contents); err != nil {
			return fmt.Errorf("%v; what it should hold is in %s", errors.Unwrap(err), temp.Name()) //nolint:errorlint // Error would unwrap it
		}
	}
	_ = os.Remove(temp.Name()) // unless it has been renamed
	return err
}

// fill gives an open file its contents, and closes it.
func fill(file *os.File, contents string) error {
	_, err := file.WriteString(contents)
	return cmp.Or(err, file.Truncate(int64(len(contents))), file.Sync(), file.Close())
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
