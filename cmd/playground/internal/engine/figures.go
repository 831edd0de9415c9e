package engine

import (
	"context"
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
	var out strings.Builder
	err = report.WriteOdds(ctx, &out, results, options)
	return out.String(), err
}

// together overlays the results that can be compared.
func together(results []report.Result, options report.Options) *Odds {
	odds := newOdds(results, mostTogether)
	odds.add(report.Tables(results[:odds.Shown], options))
	return odds
}

// apart gives each result a figure of its own.
func apart(results []report.Result, options report.Options) *Odds {
	odds := newOdds(results, mostApart)
	for i := range odds.Shown {
		odds.add(report.Tables(results[i:i+1], options))
	}
	return odds
}

// beside overlays each result with the tally of its rolls.
func beside(results, rolled []report.Result, options report.Options) *Odds {
	odds := newOdds(results, mostApart)
	for i, result := range results[:odds.Shown] {
		tables := report.Tables([]report.Result{{Base: "odds", Odds: result.Odds}, {Base: "rolled", Odds: rolled[i].Odds}}, options)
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
	return odds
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
