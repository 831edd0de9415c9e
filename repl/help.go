package repl

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/dice/dice/docs"
	"github.com/dice/dice/internal/front/report"
)

const (
	pageWidth    = report.DefaultWidth
	commandsHelp = "commands" // the topic that :help starts with
)

// A topic is a section of the manual. The line after its heading lists the words
// that find it, of which the first is its name:
//
//	<!-- help: keeping kh kl dh dl -->
type topic struct {
	title string
	keys  []string
	lines []string // of Markdown
}

var topics = sync.OnceValue(func() (topics []*topic) {
	section, fenced := &topic{}, false
	for line := range strings.SplitSeq(withLF(docs.Manual()), "\n") {
		fenced = fenced != isFence(line)
		switch keys, marked := strings.CutPrefix(line, "<!-- help: "); {
		case !fenced && strings.HasPrefix(line, "#"):
			section = &topic{title: strings.TrimLeft(line, "# ")}
		case marked:
			section.keys = strings.Fields(strings.TrimSuffix(keys, "-->"))
			topics = append(topics, section)
		default:
			section.lines = append(section.lines, line)
		}
	}
	return topics
})

// findTopics returns the topics that fit a query best.
func findTopics(query string) []*topic {
	query = strings.TrimSuffix(strings.ToLower(query), "()")
	if c := findCommand(query); c != nil {
		query = c.name
	}
	key := func(fits func(key string) bool) func(*topic) bool {
		return func(t *topic) bool { return slices.ContainsFunc(t.keys, fits) }
	}
	for _, fits := range []func(*topic) bool{
		key(func(key string) bool { return key == query }),
		key(func(key string) bool { return key == strings.TrimRight(query, "0123456789") }), // kh3
		func(t *topic) bool { return strings.EqualFold(t.title, query) },
		key(func(key string) bool { return strings.HasPrefix(key, query) }),
		func(t *topic) bool { return strings.Contains(strings.ToLower(strings.Join(t.lines, " ")), query) },
	} {
		if found := slices.DeleteFunc(slices.Clone(topics()), func(t *topic) bool { return !fits(t) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func topicNames(topics []*topic) (names []string) {
	for _, t := range topics {
		names = append(names, t.keys[0])
	}
	return names
}

func (s *session) help(_ context.Context, query string) error {
	if query == "" {
		s.screen.say("%s\n", findTopics(commandsHelp)[0].text(s.screen.textWidth()))
		s.screen.list("Topics:", topicNames(topics()))
		return nil
	}
	switch found := findTopics(query); len(found) {
	case 0:
		return hinted(":help lists the topics", "the manual has nothing on %q", query)
	case 1:
		s.screen.say("%s", found[0].text(s.screen.textWidth()))
	default:
		s.screen.list("See :help with one of these topics:", topicNames(found))
	}
	return nil
}

// anchor returns how a link in Markdown refers to the topic.
func (t *topic) anchor() string {
	return "#" + strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(t.title))
}

// text returns the topic for a terminal, where a list stands in for its links.
func (t *topic) text(width int) string {
	lines := append([]string{strings.ToUpper(t.title), ""}, render(t.lines, width)...)
	source := strings.Join(t.lines, "\n")
	linked := slices.DeleteFunc(slices.Clone(topics()), func(other *topic) bool { return !strings.Contains(source, other.anchor()+")") })
	if len(linked) > 0 {
		lines = slices.Concat(lines, []string{""}, hang("See also: ", strings.Join(topicNames(linked), ", "), width))
	}
	return strings.Join(lines, "\n")
}
