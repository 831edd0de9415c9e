package browsertest

import "fmt"

// The keys that have no character, as WebDriver numbers them.
const (
	backspace = "\uE003"
	tabKey    = "\uE004"
	enter     = "\uE006"
	shift     = "\uE008"
	control   = "\uE009"
	alt       = "\uE00A"
	escape    = "\uE00C"
	left      = "\uE012"
	up        = "\uE013"
	right     = "\uE014"
	down      = "\uE015"
)

func (p tab) perform(device string, actions ...object) {
	p.Helper()
	p.call("input.performActions", object{"context": p.id, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// press types some keys, while others are held.
func (p tab) press(keys string, held ...string) {
	p.Helper()
	var actions []object
	for _, key := range held {
		actions = append(actions, object{"type": "keyDown", "value": key})
	}
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	for _, key := range held {
		actions = append(actions, object{"type": "keyUp", "value": key})
	}
	p.perform("key", actions...)
}

type point struct{ X, Y int }

// locate waits for the element that an expression gives, scrolls to it and returns its middle.
// A new table moves in its first frame, as it finds which buttons it needs.
func (p tab) locate(element string) point {
	p.Helper()
	p.until(element + "?.checkVisibility()")
	return eval[point](p, `(async (find) => {
		find().scrollIntoView({ block: "nearest" });
		await painted();
		const box = find().getBoundingClientRect();
		return { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
	})(() => `+element+")")
}

func moveTo(at point) object { return object{"type": "pointerMove", "x": at.X, "y": at.Y} }

var buttonDown, buttonUp = object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}

func (p tab) hover(selector string) {
	p.Helper()
	p.perform("pointer", moveTo(p.locate(element(selector))))
}

// click misses a target that moves meanwhile, so wait first for any problem that is on its way.
func (p tab) click(selector string) {
	p.Helper()
	p.perform("pointer", moveTo(p.locate(element(selector))), buttonDown, buttonUp)
}

// clickText clicks the first of some elements that starts with a text.
func (p tab) clickText(selector, text string) {
	p.Helper()
	p.perform("pointer", moveTo(p.locate(fmt.Sprintf("$$(%s).find((e) => e.textContent.startsWith(%s))", js(selector), js(text)))), buttonDown, buttonUp)
}

func (p tab) drag(selector string, dx, dy int) {
	p.Helper()
	at := p.locate(element(selector))
	p.perform("pointer", moveTo(at), buttonDown, moveTo(point{at.X + dx, at.Y + dy}), buttonUp)
}
