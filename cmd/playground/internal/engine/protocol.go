package engine

// web/protocol.d.ts declares these types for the page.

// A Request asks for one action on the page's state.
type Request struct {
	// Action is "check" for the inputs and notes alone, "odds" for the figures,
	// "roll" for one roll with its dice, or "csv" or "svg" for a file.
	Action  string            `json:"action"`
	Script  string            `json:"script"`
	Dialect string            `json:"dialect"`
	Inputs  map[string]string `json:"inputs"` // as typed; empty means the default
	View    string            `json:"view"`
	Numbers string            `json:"numbers"` // "decimals" or "fractions"
	Charts  string            `json:"charts"`  // "together" or "apart"
	// Tally, if not nil, seeds a thousand rolls to set beside each result's odds.
	Tally *uint64 `json:"tally"`
}

// A Reply is what an action gave.
type Reply struct {
	Inputs   []Input   `json:"inputs,omitzero"` // nil if the script did not compile
	Problems []Problem `json:"problems,omitzero"`
	Odds     *Odds     `json:"odds,omitzero"`
	Text     string    `json:"text,omitzero"` // of a roll or a file
}

// Odds is a script's results, laid out.
type Odds struct {
	Figures []Figure       `json:"figures"`
	Methods map[string]int `json:"methods"` // how many results were found by each
	Results int            `json:"results"`
	Shown   int            `json:"shown"` // how many of them the figures cover
}

// A Figure is a table with its chart. The markup is the report's, which has
// escaped whatever came from the script.
type Figure struct {
	Title  string `json:"title"` // plain text
	Markup string `json:"markup"`
}

// An Input is one of the script's inputs.
type Input struct {
	Name     string `json:"name"`
	Fallback string `json:"fallback"` // its default as written, if it has one
}

// Progress is how far an action has come.
type Progress struct {
	Stage string  `json:"stage"`
	Done  float64 `json:"done"` // from 0 to 1
}
