package display

import (
	"testing"
	"unicode"

	"github.com/rivo/uniseg"
)

func TestPrintable(t *testing.T) {
	if got, want := Printable("é\t\x1b[2J\u202e\xff"), `é\t\x1b[2J\u202e`+"\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The reference is uniseg, which the package may not import.
func TestWidth(t *testing.T) {
	texts := []string{"", "2d6", "命中 e\u0301", "\u1112\u1161\u11ab", "⚔\ufe0f⚔", "👍🏽", "🧙\u200d♀\ufe0fx", "🇳🇿🇫🇷", "ｶﾞ"}
	for r := range rune(0x40000) {
		longDash := r == '⸺' || r == '⸻' // which terminals draw in one column
		if unicode.IsGraphic(r) && !unicode.In(r, unicode.M, unicode.Regional_Indicator) && !longDash && runeWidth(r) > 0 {
			texts = append(texts, string(r))
		}
	}
	for _, text := range texts {
		if got, want := Width(text), uniseg.StringWidth(text); got != want {
			t.Errorf("Width(%+q) = %d, want %d", text, got, want)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{
		"exactly 10": "exactly 10", "abcdefghijklmnop": "abcdef…nop", "一二三四五六七八": "一二三…八", "a🇳🇿🇳🇿🇳🇿🇳🇿🇳🇿🇫🇷": "a🇳🇿🇳🇿…🇫🇷",
	} {
		if got := Shorten(text, 10); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}
