package report

import (
	"slices"
	"strings"
	"unicode"

	"github.com/dice/dice/internal/core/display"
)

// A label is a result's label, printable and taken apart.
type label struct {
	base     string
	settings []setting
}

type setting struct{ name, value string }

func parseLabel(text string) label {
	l := label{base: oneLine(text)}
	for {
		comma := strings.LastIndex(l.base, ", ")
		if comma < 0 {
			break
		}
		name, value, ok := strings.Cut(l.base[comma+len(", "):], " = ")
		if !ok || strings.ContainsAny(name, ` "(){}`) || strings.ContainsAny(value, `"(){}`) {
			break
		}
		l.base, l.settings = l.base[:comma], append(l.settings, setting{name, value})
	}
	slices.Reverse(l.settings)
	return l
}

// oneLine returns a label, which may be several lines of source, as one printable line.
func oneLine(text string) string {
	if strings.Contains(text, "\n") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return display.Printable(text)
}

func (l label) String() string {
	text := l.base
	for _, s := range l.settings {
		text += ", " + s.name + " = " + s.value
	}
	return text
}

// stem returns the part that the results of one sweep or grid share.
func (l label) stem() string {
	return label{l.base, l.settings[:len(l.settings)-len(l.swept())]}.String()
}

// swept returns the settings that vary within one table: the last two at most.
func (l label) swept() []setting { return l.settings[max(len(l.settings)-2, 0):] }

// family returns the label without its numbers, so that "+3" and "+4" are related.
func (l label) family() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == '-' {
			return -1
		}
		return r
	}, l.base)
}

func (s setting) String() string { return s.name + "=" + s.value }

// distinguish returns a title for what some labels share, and a short name for each.
func distinguish(group []*series) (title string, names []string) {
	stem := group[0].label.stem()
	shared := len(group) > 1 && !slices.ContainsFunc(group, func(s *series) bool {
		return len(s.label.settings) == 0 || s.label.stem() != stem
	})
	for _, s := range group {
		name := s.label.String()
		if shared {
			title, name = stem, joinEach(s.label.swept(), setting.String, ", ")
		}
		names = append(names, name)
	}
	return title, names
}

func joinEach[T any](items []T, text func(T) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, separator)
}
