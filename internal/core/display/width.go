package display

import (
	"sort"
	"unicode"
	"unicode/utf8"
)

const (
	joiner  = '\u200d' // makes one picture of the emoji on either side
	asEmoji = '\ufe0f' // asks for the symbol before it as a wide picture
)

// Width returns how many columns of a terminal a printable text takes.
func Width(s string) (total int) {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			for s != "" {
				var columns int
				s, columns = next(s)
				total += columns
			}
			return total
		}
	}
	return len(s)
}

// Shorten cuts the middle out of a printable text that is wider than room.
func Shorten(s string, room int) string {
	total := Width(s)
	if total <= room {
		return s
	}
	tailRoom := (room - 1) / 3
	head, rest, used := "", s, 0
	for total-used > tailRoom && rest != "" {
		var columns int
		rest, columns = next(rest)
		if used += columns; used < room-tailRoom {
			head = s[:len(s)-len(rest)]
		}
	}
	return head + "…" + rest
}

// next takes from s what a reader sees as one character, and returns its width.
func next(s string) (rest string, columns int) {
	var first, last rune
	for i, r := range s {
		switch {
		case i == 0:
			first, columns = r, runeWidth(r)
		case r == asEmoji && isSymbol(first), isFlagHalf(first) && isFlagHalf(r) && columns == 1:
			columns = 2
		case runeWidth(r) == 0, last == joiner && isSymbol(first) && isSymbol(r):
		default:
			return s[i:], columns
		}
		last = r
	}
	return "", columns
}

func isSymbol(r rune) bool { return unicode.Is(unicode.So, r) }

func isFlagHalf(r rune) bool { return unicode.Is(unicode.Regional_Indicator, r) }

func runeWidth(r rune) int {
	switch {
	case r < utf8.RuneSelf:
		return 1
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Other_Grapheme_Extend),
		0x1160 <= r && r <= 0x11FF,   // the rest of a Hangul syllable
		0x1F3FB <= r && r <= 0x1F3FF: // a skin tone
		return 0
	}
	if i := sort.Search(len(wide), func(i int) bool { return r <= wide[i][1] }); i < len(wide) && wide[i][0] <= r {
		return 2
	}
	return 1
}

// wide has, in order, the East Asian characters and emoji that take two columns.
var wide = [...][2]rune{
	{0x1100, 0x115F}, {0x231A, 0x231B}, {0x2329, 0x232A}, {0x23E9, 0x23EC}, {0x23F0, 0x23F0},
	{0x23F3, 0x23F3}, {0x25FD, 0x25FE}, {0x2614, 0x2615}, {0x2648, 0x2653}, {0x267F, 0x267F},
	{0x2693, 0x2693}, {0x26A1, 0x26A1}, {0x26AA, 0x26AB}, {0x26BD, 0x26BE}, {0x26C4, 0x26C5},
	{0x26CE, 0x26CE}, {0x26D4, 0x26D4}, {0x26EA, 0x26EA}, {0x26F2, 0x26F3}, {0x26F5, 0x26F5},
	{0x26FA, 0x26FA}, {0x26FD, 0x26FD}, {0x2705, 0x2705}, {0x270A, 0x270B}, {0x2728, 0x2728},
	{0x274C, 0x274C}, {0x274E, 0x274E}, {0x2753, 0x2755}, {0x2757, 0x2757}, {0x2795, 0x2797},
	{0x27B0, 0x27B0}, {0x27BF, 0x27BF}, {0x2B1B, 0x2B1C}, {0x2B50, 0x2B50}, {0x2B55, 0x2B55},
	{0x2E80, 0x3029}, {0x3031, 0x303C}, {0x303E, 0x303E}, {0x3041, 0x3247}, {0x3250, 0x3296},
	{0x3298, 0x3298}, {0x329A, 0x4DBF}, {0x4E00, 0xA4C6}, {0xA960, 0xA97C}, {0xAC00, 0xD7A3},
	{0xF900, 0xFAD9}, {0xFE10, 0xFE6B}, {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6}, {0x16FE0, 0x1B2FB},
	{0x1F004, 0x1F004}, {0x1F0CF, 0x1F0CF}, {0x1F18E, 0x1F18E}, {0x1F191, 0x1F19A}, {0x1F200, 0x1F201},
	{0x1F210, 0x1F236}, {0x1F238, 0x1F251}, {0x1F300, 0x1F320}, {0x1F32D, 0x1F335}, {0x1F337, 0x1F37C},
	{0x1F37E, 0x1F393}, {0x1F3A0, 0x1F3CA}, {0x1F3CF, 0x1F3D3}, {0x1F3E0, 0x1F3F0}, {0x1F3F4, 0x1F3F4},
	{0x1F3F8, 0x1F3FA}, {0x1F400, 0x1F43E}, {0x1F440, 0x1F440}, {0x1F442, 0x1F4FC}, {0x1F4FF, 0x1F53D},
	{0x1F54B, 0x1F54E}, {0x1F550, 0x1F567}, {0x1F57A, 0x1F57A}, {0x1F595, 0x1F596}, {0x1F5A4, 0x1F5A4},
	{0x1F5FB, 0x1F64F}, {0x1F680, 0x1F6C5}, {0x1F6CC, 0x1F6CC}, {0x1F6D0, 0x1F6D2}, {0x1F6D5, 0x1F6DF},
	{0x1F6EB, 0x1F6EC}, {0x1F6F4, 0x1F6FC}, {0x1F7E0, 0x1F7F0}, {0x1F90C, 0x1F93A}, {0x1F93C, 0x1F945},
	{0x1F947, 0x1F9FF}, {0x1FA70, 0x1FAF8}, {0x20000, 0x323AF},
}
