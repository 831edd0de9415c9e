package docs_test

// These tests keep README.md and the pages here true. What is done with a fenced
// block depends on its language:
//
//   - console: each "$ " line is run by sh, in a folder that holds examples/, on 80
//     columns. What follows the line is its exact output, standard error included.
//   - dice: it must compile. If its first line is "# name.dice", it is also saved
//     under that name for the page's later commands and imports.
//   - go: one that starts with "package main" is run, and if a text block follows
//     directly, that is its exact output. Any other must be an excerpt of a Go file
//     in the repository, apart from its indentation.
//
// To rewrite the outputs of one page, or without -run of all:
//
//	go test ./docs -run 'TestExamples/tutorial' -update

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/examples"
	"github.com/dice/dice/runtime"
)

var update = flag.Bool("update", false, "rewrite the outputs in the pages")

func TestExamples(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the pages' commands need a POSIX shell")
	}
	bin, sources := t.TempDir(), goSources(t)
	goTool(t, "build", "-o", bin, "../cmd/dice")
	for _, p := range pages(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			r := reader{T: t, page: p, bin: bin, dir: t.TempDir(), sources: sources}
			r.check(os.CopyFS(filepath.Join(r.dir, "examples"), examples.Scripts))
			r.read()
		})
	}
}

// A reader follows a page from the top, as a person would.
type reader struct {
	*testing.T
	*page
	bin, dir string   // where the command is, and where it is run
	sources  []string // every Go file, unindented
	stale    bool     // an output has been rewritten
}

func (r *reader) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *reader) read() {
	for i, b := range r.blocks {
		switch {
		case b.language == "console":
			r.expect(b, r.console(b))
		case b.language == "dice":
			r.script(b)
		case b.language == "go" && strings.HasPrefix(b.body, "package main\n"):
			output := r.program(b)
			if i+1 < len(r.blocks) && r.blocks[i+1].language == "text" && strings.TrimSpace(r.blocks[i+1].before) == "" {
				r.expect(r.blocks[i+1], output)
			}
		case b.language == "go":
			r.excerpt(b)
		}
	}
	if r.stale {
		r.check(os.WriteFile(r.path, []byte(r.markdown()), 0o600))
	}
}

func (r *reader) expect(b *block, body string) {
	switch {
	case body == b.body:
	case *update:
		b.body, r.stale = body, true
	default:
		r.Errorf("%s: (-page +actual):\n%s", b.place, cmp.Diff(strings.Split(b.body, "\n"), strings.Split(body, "\n")))
	}
}

// console returns what the block should be: its commands, each with its output.
func (r *reader) console(b *block) string {
	var session strings.Builder
	for line := range strings.Lines(b.body) {
		command, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			continue
		}
		shell := exec.CommandContext(r.Context(), "sh", "-c", command)
		shell.Dir = r.dir
		shell.Env = append(os.Environ(), "PATH="+r.bin+string(os.PathListSeparator)+os.Getenv("PATH"), "COLUMNS=80", "LC_ALL=C.UTF-8")
		output, err := shell.CombinedOutput()
		// A page may show the command failing, but not crashing or missing.
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() > 2 || strings.Contains(string(output), "goroutine 1 [")) {
			r.Fatalf("%s: %s%v\n%s", b.place, line, err, output)
		}
		session.WriteString(line + string(output))
	}
	if session.Len() == 0 {
		r.Fatalf("%s: a console block has no command", b.place)
	}
	return session.String()
}

var fileName = regexp.MustCompile(`^# ([\w-]+\.dice)\n`)

func (r *reader) script(b *block) {
	env, err := runtime.NewEnv(runtime.Config{})
	r.check(err)
	if _, err := env.WithFS(os.DirFS(r.dir)).Compile(b.body); err != nil {
		r.Errorf("%s: %v", b.place, err)
	}
	if name := fileName.FindStringSubmatch(b.body); name != nil {
		r.check(os.WriteFile(filepath.Join(r.dir, name[1]), []byte(b.body), 0o600))
	}
}

func (r *reader) program(b *block) string {
	file := filepath.Join(r.TempDir(), "main.go")
	r.check(os.WriteFile(file, []byte("//line "+b.place+"\n\n"+b.body), 0o600))
	return goTool(r.T, "run", file)
}

func (r *reader) excerpt(b *block) {
	excerpt := unindent(b.body)
	if !slices.ContainsFunc(r.sources, func(source string) bool { return strings.Contains(source, excerpt) }) {
		r.Errorf("%s: a go block is neither a main package nor an excerpt of a Go file", b.place)
	}
}

func unindent(text string) string {
	lines := []string{""} // so that a match starts at the start of a line
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n") + "\n"
}

// goSources reads every Go file. That also tells go test's cache that the results
// depend on the command's source.
func goSources(t *testing.T) (sources []string) {
	t.Helper()
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case filepath.Ext(path) == ".go":
			text, err := os.ReadFile(path)
			sources = append(sources, unindent(string(text)))
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func goTool(t *testing.T, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	tool := exec.CommandContext(t.Context(), "go", args...)
	tool.Stderr = &stderr
	output, err := tool.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
	}
	return string(output)
}
