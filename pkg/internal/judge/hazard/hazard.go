// Package hazard says what a change really does, where the plan only shows which values change.
// Its knowledge is the rows in data/, which docs/contributing.md describes.
package hazard

import "github.com/plangate/plangate/pkg/internal/tf/plan"

// Rule is the ID of the rule that reports a hazard.
type Rule string

// The rules that report hazards.
const (
	SameObject   Rule = "same-object"
	DataLoss     Rule = "data-loss"
	DataExpiry   Rule = "data-expiry"
	Downtime     Rule = "downtime"
	Irreversible Rule = "irreversible"
	SafeguardOff Rule = "safeguard-off"
	Exposure     Rule = "exposure"
	Overwrite    Rule = "overwrite"
	WillFail     Rule = "will-fail"
)

// It stands for the resource's address in what a hazard says, so that like hazards can be said together.
const It = "{it}"

// Hazard is one dangerous consequence of one resource's change.
type Hazard struct {
	Rule Rule
	// Kind names the row or the check that found it.
	Kind     string
	Resource *plan.Resource
	// Others take part in it, and are among the finding's addresses.
	Others []*plan.Resource
	// Paths are the attributes that bring it about, as in "rule[0].expiration[0].days". They lead to the edited line.
	Paths []string
	// Danger goes into the headline: "opens a bucket to the public".
	Danger string
	// Says is a sentence without a full stop, with It as the resource: "Anyone on the internet can read {it}".
	Says string
	// Evidence gives the change that shows it, masked: "`acl` goes from `private` to `public-read`". It may be nil,
	// and is called for only a few of many like hazards.
	Evidence func() string
	Revert   Revert
	// Safer is the safer way, in whole sentences.
	Safer string
	// Note is set for what is small, or only possible.
	Note bool
}

// Revert is what taking a change back does, after its apply.
type Revert string

// The answers to whether a revert helps. RevertUntold leaves it out.
const (
	RevertUntold     Revert = ""
	RevertUndoes     Revert = "undoes"
	RevertCloses     Revert = "closes"
	RevertRepeats    Revert = "repeats"
	RevertCannot     Revert = "cannot"
	RevertLoses      Revert = "loses"
	RevertOverwrites Revert = "overwrites"
)

var revertSentences = map[Revert]string{
	RevertUndoes:     "A revert undoes this.",
	RevertCloses:     "A revert closes it, but undoes no misuse.",
	RevertRepeats:    "A revert interrupts it a second time.",
	RevertCannot:     "A revert does not undo this.",
	RevertLoses:      "A revert does not bring back what is deleted.",
	RevertOverwrites: "A revert does not restore what was there.",
}

// Sentence puts the answer in words. It is empty for RevertUntold.
func (r Revert) Sentence() string {
	return revertSentences[r]
}
