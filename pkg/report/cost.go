package report

// Cost is Infracost's estimate for one of its projects. It does not affect the verdict.
// Amounts are decimal numbers, for a month. One that is empty is not known, which is not zero.
type Cost struct {
	// Project is Infracost's name for it, with its directory and workspace where the name does not have them.
	Project  string `json:"project"`
	Currency string `json:"currency"`
	// Monthly is the cost after the change.
	Monthly    string `json:"monthly,omitempty"`
	Difference string `json:"difference,omitempty"`
	// Movers are the resources with the largest differences, the largest first.
	Movers []CostMover `json:"movers,omitempty"`
	// Unpriced counts the changed resources without an amount, such as those whose cost depends on usage.
	Unpriced int `json:"unpriced,omitempty"`
	// Failed is set when Infracost had an error in the project. There are then no amounts.
	Failed bool `json:"failed,omitempty"`
}

// CostMover is how much more a resource costs a month, or all instances of a block together.
type CostMover struct {
	Address    string `json:"address"`
	Difference string `json:"difference"`
}
