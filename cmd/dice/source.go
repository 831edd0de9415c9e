package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/dice/dice/grammar"
)

// A source is a program's text, as it was saved, and its name in messages.
type source struct{ name, text string }

// findSource returns the program that the words of a command line stand for.
func findSource(words []string) (source, error) {
	if len(words) == 0 {
		return readSource("-")
	}
	for _, word := range words {
		switch {
		case len(words) == 1 && (word == "-" || isFile(word)):
			return readSource(word)
		case hasExtension(word):
			return source{}, usagef("%s is a file, so it must be the whole program; give its inputs with --set", word)
		}
	}
	return source{"<expr>", strings.Join(words, " ")}, nil
}

func hasExtension(word string) bool { return strings.HasSuffix(strings.ToLower(word), ".dice") }

func isFile(word string) bool {
	if !strings.ContainsAny(word, "/"+string(os.PathSeparator)) {
		return hasExtension(word)
	}
	_, err := os.Stat(word)
	// No program starts like a path, so a missing file is better than a syntax error.
	return err == nil || hasExtension(word) || word[0] == '/' || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../")
}

// readSource reads a file, or standard input for -. It stops one byte past the
// limit on source, which is enough for the parser to refuse it.
func readSource(path string) (source, error) {
	name, file := "<stdin>", os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return source{}, fileError("read", path, err)
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return source{}, fmt.Errorf("cannot read %s: it is a folder, not a file", path)
		}
		name = path
	}
	text, err := io.ReadAll(io.LimitReader(file, grammar.DefaultMaxSource+1))
	if err != nil {
		return source{}, fileError("read", name, err)
	}
	return source{name, string(text)}, nil
}

// fileError words an error of the system, without the name of the call that failed.
func fileError(verb, path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot %s %s: there is no such file", verb, path)
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
