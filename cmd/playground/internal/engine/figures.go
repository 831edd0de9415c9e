package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/dice/dice/internal/front/report"
)

// How many results a page shows. More would be slow to draw and too many to read.
const (
	mostTogether = 500
	mostApart    = 50
)

// fractionWidth is a width at which tables have room for fractions of 200 digits.
const fractionWidth = 800

func reportOptions(request Request) (options report.Options, err error) {
	options.AllFlag = "the CSV"
	if request.Numbers == "fractions" {
		options.Fractions, options.Width = true, fractionWidth
	}
	options.View, err = report.ParseView(request.View)
	return options, err
}

// file returns the results as the command would print them in a format.
func file(ctx context.Context, results []report.Result, format string, options report.Options) (text string, err error) {
	if options.Format, err = report.ParseFormat(format); err != nil {
		return "", err
	}
	var out boundedText
	err = report.WriteOdds(ctx, &out, results, options)
	return out.text.String(), err
}

// mostText bounds a reply, which is copied several times on its way to the page.
const mostText = 128 << 20

var errTooMuchText = errors.New("this is too large for the page; use the dice command")

// A boundedText is a writer that fails past mostText.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > mostText {
		return 0, errTooMuchText
	}
	return b.text.Write(p)
}

// together overlays the results that can be compared.
func together(ctx context.Context, results []report.Result, options report.Options) (*Odds, error) {
	odds := newOdds(results, mostTogether)
	tables, err := report.Tables(ctx, results[:odds.Shown], options)
	if err != nil {
		return nil, err
	}
	odds.add(tables)
	return odds, nil
}

// apart gives each result a figure of its own.
func apart(ctx context.Context, results []report.Result, options report.Options) (*Odds, error) {
	odds := newOdds(results, mostApart)
	for i := range odds.Shown {
		tables, err := report.Tables(ctx, results[i:i+1], options)
		if err != nil {
			return nil, err
		}
		odds.add(tables)
	}
	return odds, nil
}

// beside overlays each result with the tally of its rolls.
func beside(ctx context.Context, results, rolled []report.Result, options report.Options) (*Odds, error) {
	odds := newOdds(results, mostApart)
	for i, result := range results[:odds.Shown] {
		tables, err := report.Tables(ctx, []report.Result{{Base: "odds", Odds: result.Odds}, {Base: "rolled", Odds: rolled[i].Odds}}, options)
		if err != nil {
			return nil, err
		}
		tally, _ := rolled[i].Odds.Estimate()
		for k := range tables {
			t := &tables[k]
			t.Title = strings.TrimSuffix(result.Label()+": "+t.Title, ": ")
			for n, note := range t.Notes {
				t.Notes[n] = strings.TrimSuffix(note, "; "+tally.Reason) // the reader knows why
			}
		}
		odds.add(tables)
	}
	return odds, nil
}

func newOdds(results []report.Result, most int) *Odds {
	odds := &Odds{Figures: []Figure{}, Methods: map[string]int{}, Results: len(results), Shown: min(len(results), most)}
	for _, result := range results {
		odds.Methods[result.Odds.Method().String()]++
	}
	return odds
}

func (o *Odds) add(tables []report.Table) {
	for _, t := range tables {
		o.Figures = append(o.Figures, Figure{Title: t.Title, Markup: t.Chart() + t.HTML()})
	}
}
