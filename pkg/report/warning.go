package report

// Warning is something that the engine warned of, once or several times. It does not affect the verdict.
type Warning struct {
	// Summary and Detail are the engine's words: masked, otherwise verbatim.
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// Count is how often the engine said it. A line counts once, however many instances it has.
	Count int `json:"count"`
	// Places are the lines in the repository that it is about.
	Places []Place `json:"places,omitempty"`
	// Variable is set when the warning is of a value for a variable that is not declared.
	// Suggestion is then a declared variable with a similar name, if there is one.
	Variable   string `json:"variable,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
}
