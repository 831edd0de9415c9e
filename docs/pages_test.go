package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const fence = "```"

// A page is a Markdown file, cut at its fenced blocks.
type page struct {
	path   string
	blocks []*block
	after  string // the prose below the last block
}

type block struct {
	place    string // the file and line of its opening fence
	before   string // the prose since the last block
	language string
	body     string
}

func pages(t *testing.T) (all []*page) {
	t.Helper()
	for _, pattern := range []string{"../*.md", "*.md"} {
		paths, _ := filepath.Glob(pattern) // which fails only on a bad pattern
		for _, path := range paths {
			all = append(all, readPage(t, path))
		}
	}
	return all
}

func readPage(t *testing.T, path string) *page {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := &page{path: path}
	var open *block
	for i, line := range strings.SplitAfter(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		place := fmt.Sprintf("%s:%d", path, i+1)
		switch language, fenced := strings.CutPrefix(strings.TrimSpace(line), fence); {
		case fenced && !strings.HasPrefix(line, fence):
			t.Fatalf("%s: an indented fence would escape these tests", place)
		case fenced && open == nil:
			open = &block{place: place, before: p.after, language: language}
			p.blocks, p.after = append(p.blocks, open), ""
		case fenced:
			open = nil
		case open != nil:
			open.body += line
		default:
			p.after += line
		}
	}
	if open != nil {
		t.Fatalf("%s: this block is never closed", open.place)
	}
	return p
}

func (p *page) markdown() string {
	var text strings.Builder
	for _, b := range p.blocks {
		text.WriteString(b.before + fence + b.language + "\n" + b.body + fence + "\n")
	}
	return text.String() + p.after
}

func (p *page) prose() string {
	var text strings.Builder
	for _, b := range p.blocks {
		text.WriteString(b.before)
	}
	return text.String() + p.after
}

var (
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the names that GitHub gives the page's headings.
func (p *page) anchors() (names []string) {
	for _, h := range heading.FindAllStringSubmatch(p.prose(), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-"))
	}
	return names
}

func TestLinks(t *testing.T) {
	for _, p := range pages(t) {
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose(), ""), -1) {
			if strings.Contains(l[1], ":") { // not a relative link
				continue
			}
			file, anchor, _ := strings.Cut(l[1], "#")
			target := p.path
			if file != "" {
				target = filepath.Join(filepath.Dir(p.path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", p.path, l[1], err)
			} else if anchor != "" && filepath.Ext(target) == ".md" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s links to %s, but that page has no such heading", p.path, l[1])
			}
		}
	}
}
