package eval

import "github.com/dice/dice/internal/private"

// What package runtime and the front ends need, and a host does not.
func init() {
	private.TrustTrees = (*Env).trustTrees
	private.CheckEdited = (*Env).checkEdited
	private.Memory = (*Program).memory
	private.ProgramFormula = (*Program).asFormula
	private.IsChat = (*Program).isChat
	private.Explain = (*Program).explain
	private.Clashes = (*Program).clashes
	private.Prefer = (*Program).prefer
	private.FormulaProgram = Value.asProgram
	private.LabelParts = (*Odds).labelParts
	private.MeanMargin = (*Odds).marginOfMean
	private.Undefine = (*Env).undefine
	private.Least = (*Odds).least
	private.OddsAreChances = (*Odds).isChance
	private.OutputIsAChance = Result.isChance
	private.Chooser = (*Roller).currentChooser
}
