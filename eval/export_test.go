package eval

import "github.com/dice/dice/eval/internal/rule"

// Charged returns the units of work that r's last run was charged.
func (r *Roller) Charged() int64 { return r.machine.Steps() * rule.StepUnits }

// HasFigures reports whether a roll of p may also spend the work limit of odds.
func (p *Program) HasFigures() bool { return p.code.HasFigures }

var (
	TrustTrees      = (*Env).trustTrees
	LabelParts      = (*Odds).labelParts
	MeanMargin      = (*Odds).marginOfMean
	Least           = (*Odds).least
	OddsAreChances  = (*Odds).isChance
	OutputIsAChance = Result.isChance
)
