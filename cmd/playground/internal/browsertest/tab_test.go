package browsertest

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// patience is long, since a loaded machine is slow and a passing test does not wait.
const patience = 30 * time.Second

// A tab is the playground in a tab of its own. Its methods end the test if they fail.
type tab struct {
	testing.TB
	ctx context.Context
}

// open loads the page at a fragment. Any error on its console fails the test.
func open(t testing.TB, fragment string) tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium)
	p, console := tab{t, ctx}, chromedp.Console(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for message, err := range console {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleException || message.Type == "error" {
				t.Errorf("on the console: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() { closeTab(); watcher.Wait() })
	p.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(siteURL+fragment))
	p.settle()
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	get(p, chromedp.Steps(steps...))
}

func get[T any](p tab, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return result
}

func call[P, R any](p tab, command cdp.Command[P, R], params P) {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, command, params); err != nil {
		p.Fatal(err)
	}
}

func eval[T any](p tab, expression string) T {
	p.Helper()
	return get(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// until waits for a condition in JavaScript to hold.
func (p tab) until(condition string) {
	p.Helper()
	for deadline := time.Now().Add(patience); !eval[bool](p, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %s\nthe page says:\n%.3000s", condition, p.text("main"))
		}
	}
}

// settle waits until the engine has no more to say.
func (p tab) settle() {
	p.Helper()
	p.until(element("#results") + `.ariaBusy == "false"`)
}

func element(selector string) string {
	return "document.querySelector(" + strconv.Quote(selector) + ")"
}

func (p tab) text(selector string) string {
	p.Helper()
	return eval[string](p, element(selector)+".innerText")
}

func (p tab) script() string {
	p.Helper()
	return eval[string](p, element("#script")+".value")
}

// sees waits until an element is visible and holds each of the texts.
func (p tab) sees(selector string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		p.until(fmt.Sprintf("%s?.checkVisibility() && %[1]s.innerText.includes(%q)", element(selector), text))
	}
}

func (p tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

// choose sets one of the page's switches.
func (p tab) choose(value string) {
	p.Helper()
	p.click(`.switch [value="` + value + `"]`)
}

// fill pastes text over whatever a field holds.
func (p tab) fill(selector, text string) {
	p.Helper()
	eval[chromedp.Void](p, element(selector)+".focus(); document.activeElement.select()")
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

func (p tab) write(script string) {
	p.Helper()
	p.fill("#script", script)
}

func (p tab) press(keys string, options ...chromedp.KeyOption) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys, options...))
}

func (p tab) example(title string) {
	p.Helper()
	p.until(element("#examples") + ".length > 1")
	script := eval[string](p, fmt.Sprintf(`{
		const menu = %s;
		menu.selectedIndex = [...menu.options].findIndex((option) => option.text.startsWith(%q));
		const script = menu.value;
		menu.dispatchEvent(new Event("change"));
		script;
	}`, element("#examples"), title))
	p.until(fmt.Sprintf("%s.value == %q", element("#script"), script))
	p.settle()
}
