package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
)

// runFmt formats each file, going on past those that fail.
func runFmt(ctx context.Context, req *request) (failed error) {
	if req.write && slices.Contains(req.words, "-") {
		return usagef("-w cannot rewrite standard input")
	}
	for _, path := range req.words {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		src, formatted, err := format(path, req.dialect)
		switch {
		case err != nil:
		case !req.write:
			if _, err := os.Stdout.WriteString(formatted); err != nil {
				return err
			}
		case formatted != src.text:
			if err = replaceFile(path, formatted); err != nil {
				err = fileError("write", path, err)
			}
		}
		if err != nil {
			printError(err)
			failed = errReported
		}
	}
	return failed
}

func format(path string, dialect ast.Dialect) (src source, formatted string, err error) {
	if src, err = readSource(path); err != nil {
		return src, "", err
	}
	file, err := grammar.Parse(src.name, src.text, grammar.Options{Dialect: dialect})
	if err != nil {
		return src, "", err
	}
	return src, ast.Format(file), nil
}

// replaceFile gives a file new contents all at once or not at all, by renaming a
// finished copy over it. Its mode stays, and so does any symbolic link to it.
func replaceFile(path, contents string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// A rename would replace these just as readily.
	if !info.Mode().IsRegular() {
		return errors.New("it is not an ordinary file")
	}
	if info.Mode()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".dice-fmt-*")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(contents)
	if err = cmp.Or(err, temp.Chmod(info.Mode().Perm()), temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}
