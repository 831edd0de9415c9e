//go:build linux || darwin

package repl

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/dice/dice/runtime"
)

// childVariable turns the test binary into a REPL. Its value is the history file.
const childVariable = "DICE_REPL_TEST_CHILD"

// patience is reached only by a test that has failed.
const patience = time.Minute

func TestMain(m *testing.M) {
	if history, ok := os.LookupEnv(childVariable); ok {
		if err := child(history); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// child runs two sessions in turn, as a game might. In them started() says that
// a computation is under way, and hang() lasts until it is interrupted.
func child(history string) error {
	started := func(context.Context, []runtime.Value) (runtime.Value, error) {
		_, err := fmt.Println("under way")
		return runtime.Int(0), err
	}
	env, err := runtime.NewEnv(runtime.Config{
		Limits: runtime.Limits{Steps: 1 << 50},
		Functions: map[string]runtime.Function{
			"started": {Call: started},
			"hang": {Pure: true, Params: 1, Call: func(ctx context.Context, args []runtime.Value) (runtime.Value, error) {
				v, _ := started(ctx, args)
				<-ctx.Done()
				return v, ctx.Err()
			}},
		},
	})
	for i := 0; i < 2 && err == nil; i++ {
		err = Run(context.Background(), Options{Env: env, HistoryFile: history})
		fmt.Println("session over")
	}
	return err
}

// A user sits at a pseudo-terminal with a REPL on its other side. Each step waits
// for what it should cause, never for a length of time.
type user struct {
	*testing.T
	terminal *os.File
	process  *exec.Cmd
	output   chan string
	seen     string // up to the last match
	unseen   string
}

func sit(t *testing.T, history string, environment ...string) *user {
	t.Helper()
	u := &user{T: t, process: exec.Command(os.Args[0]), output: make(chan string, 1<<16)}
	u.process.Dir = t.TempDir()
	u.process.Env = append(os.Environ(), childVariable+"="+history, "TERM=xterm", "NO_COLOR=1", "GORACE=atexit_sleep_ms=0 halt_on_error=1")
	u.process.Env = append(u.process.Env, environment...)
	var err error
	if u.terminal, err = pty.StartWithSize(u.process, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = u.process.Process.Kill()
		_ = u.process.Wait()
		_ = u.terminal.Close()
	})
	go func() {
		defer close(u.output)
		for buffer := make([]byte, 4096); ; {
			n, err := u.terminal.Read(buffer)
			if u.output <- strings.ReplaceAll(string(buffer[:n]), "\r", ""); err != nil {
				return
			}
		}
	}()
	u.see("roll> ")
	return u
}

func (u *user) press(keys string) {
	u.Helper()
	if _, err := u.terminal.WriteString(keys); err != nil {
		u.Fatal(err)
	}
}

// see waits for each text in turn.
func (u *user) see(texts ...string) {
	u.Helper()
	deadline := time.After(patience)
	for _, text := range texts {
		for !strings.Contains(u.unseen, text) {
			select {
			case more, ok := <-u.output:
				if u.unseen += more; ok {
					continue
				}
			case <-deadline:
			}
			u.Fatalf("never saw %q in %q", text, u.unseen)
		}
		end := strings.Index(u.unseen, text) + len(text)
		u.seen, u.unseen = u.seen+u.unseen[:end], u.unseen[end:]
	}
}

// enter presses keys, and waits for the answers and then for a prompt that is ready.
func (u *user) enter(keys string, answers ...string) {
	u.Helper()
	u.press(keys)
	u.see(append(answers, pasteOn, "> ")...)
}

// leave ends both sessions, and checks that the terminal is left as it was found.
func (u *user) leave() {
	u.Helper()
	u.enter("\x04", "session over")
	u.press(":quit\r")
	u.see("session over")
	if err := u.process.Wait(); err != nil {
		u.Errorf("%v, after %q", err, u.seen)
	}
	if strings.Count(u.seen, pasteOn) != strings.Count(u.seen, pasteOff) {
		u.Error("the terminal was left marking pastes")
	}
}
