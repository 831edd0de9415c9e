package browsertest

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// linkV1 stands for the links that people have kept. Never change it: add another
// for each new version.
const linkV1 = "#v1.eJw9zbENwjAQBdBVrE8bCkCiiETNEm4O21EsmbNlO6SIsgIrZAcKFshCjMCFgu709P-_CcVknypa7NQ1r-91ceqzPF-aPaehKlYXddRc-jgqjRRj0GhF7fmPXaC6oT0c0eBXK2gnsIyeMDewnoIz249SiS1lK7mHd6MI1X1wVKoID_eby1JFl8lUH7mImp7ytgdKcmD-Atb6PMM.z"

func TestVersion1LinkOpens(t *testing.T) {
	p := open(t, linkV1)
	if got, want := p.script(), "# Größe 🎲\ninput n = 2\nshow \"pool\": n d6\nshow \"flat\": d12"; got != want {
		t.Errorf("the script is %q, want %q", got, want)
	}
	if got := p.settings(); got != "3 standard at-least fractions apart" {
		t.Errorf("the settings are %q", got)
	}
	p.sees("article:first-child", "pool", "135/216")
}

func (p tab) settings() string {
	return eval[string](p, `[...document.querySelectorAll("#inputs input, .switch :checked")].map((e) => e.value).join(" ")`)
}

func TestSharedLinkReproducesThePage(t *testing.T) {
	p := open(t, "")
	p.write("input bonus = 1\nshow \"épée 🗡\": d8 + bonus\n2d4")
	p.settle()
	p.fill("#inputs input", "2..3")
	p.choose("at-most")
	p.choose("fractions")
	p.settle()
	eval[chromedp.Void](p, `navigator.clipboard.writeText = async (text) => { window.copied = text }`)
	p.click("#share")
	p.sees("#share", "Copied")
	script, settings, figures := p.script(), p.settings(), p.text("#figures")

	q := open(t, strings.TrimPrefix(eval[string](p, "copied"), siteURL))
	if q.script() != script || q.settings() != settings || q.text("#figures") != figures {
		t.Errorf("the link opens as\n%s\n%s", q.script(), q.text("main"))
	}
}

func TestBackLeavesAnExample(t *testing.T) {
	p := open(t, "")
	p.write("3d4 + 1")
	p.example("Craps")
	eval[chromedp.Void](p, "history.back()")
	p.sees("article h2", "3d4 + 1")
}

func link(json string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(json))
	_ = w.Close()
	return "#v1." + base64.RawURLEncoding.EncodeToString(packed.Bytes()) + ".z"
}

func TestDamagedLink(t *testing.T) {
	p := open(t, linkV1[:len(linkV1)-6])
	p.sees("#notice", "This link is damaged")
	for _, c := range []struct{ fragment, want string }{
		{linkV1[:40] + strings.ToUpper(linkV1[40:50]) + linkV1[50:], "damaged"},
		{"#3d6%", "damaged"},
		{link(`null`), "damaged"},
		{link(`{"script": 7}`), "damaged"},
		{link(`{"script": "d6", "view": "sideways"}`), "damaged"},
		{link(`{"script": "d6", "inputs": {"n": []}}`), "damaged"},
		{link(`{"script": "` + strings.Repeat(" ", 2<<20) + `"}`), "damaged"},
		{"#v2.abc", "newer version"},
	} {
		eval[chromedp.Void](p, `location.hash = "`+link(`{"script": "d4", "later": 1}`)+`"`)
		p.sees("article h2", "d4")
		eval[chromedp.Void](p, `location.hash = "`+c.fragment+`"`)
		p.sees("#notice", c.want)
		p.sees("#figures", "Write some dice")
	}
	p.write("d8")
	p.sees("article", "12.50%")
	p.until(element("#notice") + ".hidden")
}
