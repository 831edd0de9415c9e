package display

import "testing"

func TestPrintable(t *testing.T) {
	if got, want := Printable("é\t\x1b[2J\u202e\xff"), `é\t\x1b[2J\u202e`+"\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{"": 0, "2d6": 3, "命中 e\u0301": 6, "👍🏽": 2, "🧙\u200d♀\ufe0fx": 3, "🇳🇿🇫🇷": 4} {
		if got := Width(text); got != want {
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
