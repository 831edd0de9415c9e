package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dice/dice/runtime"
)

// savedHeader marks a file as one that :save may write again.
const savedHeader = "# Saved from a dice session.\n"

// path returns the file that a command's argument names. As in a shell, it may be
// in quotes, and ~ is the home folder.
func path(arg string) string {
	if n := len(arg); n >= 2 && arg[0] == arg[n-1] && (arg[0] == '"' || arg[0] == '\'') {
		arg = arg[1 : n-1]
	}
	if len(arg) >= 2 && arg[0] == '~' && os.IsPathSeparator(arg[1]) {
		if home, err := os.UserHomeDir(); err == nil {
			return home + arg[1:]
		}
	}
	return arg
}

// readFile returns the start of a file: all of it, unless it is too long to be a program.
func readFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	contents, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	return string(contents), errors.Join(err, file.Close())
}

// replaceFile gives a file new contents, or leaves it as it was.
func replaceFile(name, contents string, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	temporary, err := os.CreateTemp(filepath.Dir(name), ".dice-*")
	if err != nil {
		return err
	}
	_, err = temporary.WriteString(contents)
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temporary.Name()) // the first failure is the one to report
	}
	return err
}

// fileError words a failure of the file system without the name of the system call.
func fileError(verb, name string, err error) error {
	if failed := (*fs.PathError)(nil); errors.As(err, &failed) {
		err = failed.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}

// runFile runs a file as one entry, and returns the names that it defines.
func (s *session) runFile(ctx context.Context, name string) ([]string, error) {
	contents, err := readFile(name)
	if err != nil {
		return nil, fileError("read", name, err)
	}
	p, err := s.compile(name, contents)
	if err != nil {
		return nil, err
	}
	return p.defines, s.run(ctx, p, s.odds)
}

func (s *session) load(ctx context.Context, arg string) error {
	names, err := s.runFile(ctx, path(arg))
	if err == nil && len(names) > 0 {
		s.screen.list("loaded", names)
	}
	return err
}

// save spares a file that someone wrote by hand, whose comments and results would be lost.
func (s *session) save(ctx context.Context, arg string) error {
	if info, err := os.Stat(path(arg)); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if contents, _ := readFile(path(arg)); !strings.HasPrefix(contents, savedHeader) {
			return hinted("to write over it, use :save! "+arg, "%s exists, and :save did not write it", arg)
		}
	}
	return s.saveOver(ctx, arg)
}

func (s *session) saveOver(_ context.Context, arg string) error {
	script, names := s.script()
	if len(names) == 0 {
		return errors.New("there is nothing to save: this session has defined nothing")
	}
	if err := writeFile(path(arg), savedHeader+script); err != nil {
		return fileError("write", arg, err)
	}
	s.screen.list("saved", names)
	// A def can be left behind by a later change to a name that it uses.
	_, err := s.base.WithDialect(runtime.Standard).CompileFile(path(arg), savedHeader+script)
	if err != nil {
		s.screen.say("it will not load until this is mended:")
	}
	return err
}

// writeFile makes a file, or replaces one and keeps its mode.
func writeFile(name, contents string) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return os.WriteFile(name, []byte(contents), 0o666)
	case !info.Mode().IsRegular():
		return errors.New("it is not a plain file")
	case info.Mode()&0o200 == 0: // which would not stop a rename
		return errors.New("it is read-only")
	}
	return replaceFile(name, contents, info.Mode().Perm())
}
