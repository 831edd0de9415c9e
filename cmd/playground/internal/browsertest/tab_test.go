package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience is long, since a loaded machine is slow and a passing test does not wait.
const patience = 40 * time.Second

// A tab is the playground in a tab of its own. Its methods end the test if they fail.
type tab struct {
	testing.TB
	id, user string
}

// open loads the page at a fragment, for a user who has stored nothing. Any error on its console
// fails the test.
func open(t testing.TB, fragment string) tab {
	t.Helper()
	p := tab{TB: t}
	var made struct{ UserContext string }
	p.call("browser.createUserContext", object{}, &made)
	p.user = made.UserContext
	t.Cleanup(func() {
		p.call("browser.removeUserContext", object{"userContext": p.user}, nil)
		for _, text := range driven.takeErrors() {
			t.Errorf("on the console: %s", text)
		}
	})
	return p.another(fragment)
}

// another opens a second tab for the same user.
func (p tab) another(fragment string) tab {
	p.Helper()
	var made struct{ Context string }
	p.call("browsingContext.create", object{"type": "tab", "userContext": p.user}, &made)
	p.id = made.Context
	p.resize(1280, 800)
	p.call("browsingContext.navigate", object{"context": p.id, "url": siteURL + fragment, "wait": "complete"}, nil)
	p.settle()
	return p
}

func (p tab) call(method string, params object, result any) {
	p.Helper()
	if err := driven.call(method, params, result); err != nil {
		p.Fatal(err)
	}
}

const phoneWidth, phoneHeight = 360, 640

func (p tab) resize(width, height int) {
	p.Helper()
	p.call("browsingContext.setViewport", object{"context": p.id, "viewport": object{"width": width, "height": height}}, nil)
}

func (p tab) reload() {
	p.Helper()
	p.call("browsingContext.reload", object{"context": p.id, "wait": "complete"}, nil)
	p.settle()
}

// eval returns the value of an expression in JavaScript, in which $ and $$ find elements,
// and painted() waits until the page has drawn a frame.
func eval[T any](p tab, expression string) (value T) {
	p.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	wrapped := `(async ($, $$, painted) => JSON.stringify(await (` + expression + `) ?? null))(
		(s) => document.querySelector(s),
		(s) => [...document.querySelectorAll(s)],
		() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))`
	p.call("script.evaluate", object{"expression": wrapped, "target": object{"context": p.id}, "awaitPromise": true}, &reply)
	if err := json.Unmarshal([]byte(reply.Result.Value), &value); err != nil {
		p.Fatalf("%.200s: %s %v", expression, reply.ExceptionDetails.Text, err)
	}
	return value
}

func (p tab) run(statements string) {
	p.Helper()
	eval[any](p, "(() => {"+statements+"})()")
}

// js returns a text as JavaScript writes it.
func js(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func element(selector string) string { return "$(" + js(selector) + ")" }

// until waits for a condition in JavaScript to hold.
func (p tab) until(condition string) {
	p.Helper()
	for deadline := time.Now().Add(patience); !eval[bool](p, "Boolean("+condition+")"); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %.300s\nthe script is %.300q\nthe page says:\n%.2000s", condition, p.script(), eval[string](p, `$$("#problems, #trace, #outcome, .popup:not([hidden])").map((e) => e.innerText).join("\n")`))
		}
	}
}

// settle waits until the engine has no more to say.
func (p tab) settle() {
	p.Helper()
	p.until(`$("#results").ariaBusy == "false"`)
}

func (p tab) text(selector string) string {
	p.Helper()
	return eval[string](p, element(selector)+".innerText")
}

func (p tab) script() string {
	p.Helper()
	return eval[string](p, `$("#script").value`)
}

// holds waits until the editor has a script.
func (p tab) holds(script string) {
	p.Helper()
	p.until(`$("#script").value == ` + js(script))
}

// sees waits until an element is visible and holds each of the texts. Stale results do not count,
// since they are those of an earlier script and may be replaced at any moment.
func (p tab) sees(selector string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		p.until(fmt.Sprintf(`%s?.checkVisibility() && !%[1]s.closest(".stale") && %[1]s.innerText.includes(%s)`, element(selector), js(text)))
	}
}

// choose sets one of the page's switches.
func (p tab) choose(value string) {
	p.Helper()
	p.click(`.switch [value="` + value + `"]`)
}

func (p tab) setDialect(name string) {
	p.Helper()
	p.run(`$("#dialect").value = ` + js(name) + `; $("#dialect").dispatchEvent(new Event("change"))`)
}

// fill pastes text over whatever a field holds.
func (p tab) fill(selector, text string) {
	p.Helper()
	p.run(element(selector) + `.focus(); document.activeElement.select(); document.execCommand("insertText", false, ` + js(text) + ")")
}

func (p tab) write(script string) {
	p.Helper()
	p.fill("#script", script)
}

// pick chooses the item of a menu that starts with some text.
func (p tab) pick(menu, title string) {
	p.Helper()
	p.click("#" + menu)
	p.clickText("#"+menu+"-menu [role=menuitem]", title)
}

func (p tab) example(title string) {
	p.Helper()
	p.pick("examples", title)
	p.until(`$("#script").value.startsWith(` + js("# "+title) + ")")
	p.settle()
}

// download returns the file that the button for a format saves.
func (p tab) download(format string) string {
	p.Helper()
	dir := p.TempDir()
	p.call("browser.setDownloadBehavior", object{"downloadBehavior": object{"type": "allowed", "destinationFolder": dir}, "userContexts": []string{p.user}}, nil)
	p.click("#" + format)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if contents, _ := os.ReadFile(filepath.Join(dir, "odds."+format)); strings.HasSuffix(string(contents), "\n") {
			return string(contents)
		}
	}
	p.Fatalf("no %s was saved", format)
	return ""
}
