package rules

import "github.com/plangate/plangate/pkg/report"

// Traits tell the gate, the renderers and the commands how to treat a rule's findings, so that none of them
// has to know a rule by name. The zero value suits most rules. Traits are looked up, not stored in a report,
// so they also apply to the reports of earlier releases.
type Traits struct {
	// Headline words the verdict's reason when the rule has the gravest finding. Without it, that is the tally.
	Headline func(Extent) string

	// Transient findings come and go while the pull request stays the same, so they are no risk to accept.
	Transient bool
	// Collective findings name addresses that are a risk together, and not one by one.
	Collective bool
	// ByMessage findings can be about anything, so a risk is their Fingerprint together with all that the change sets.
	ByMessage bool

	// AboutDestroys findings say that their addresses are deleted or replaced, so another plan can show why.
	AboutDestroys bool
	// Supersedes has the rules whose findings are left out where this one tells of the same addresses,
	// or where they are about the whole root.
	Supersedes []string
	// Explains reports whether a finding says why its addresses block, and so is to be read right after the blocks.
	Explains func(report.Root, report.Finding) bool
	// AboutSetUp findings are the same in many roots, whatever changes in them, so they are shown once.
	AboutSetUp bool
	// Particulars gives what must agree, besides the addresses, for two findings with one cause to be joined.
	Particulars func(report.Finding) string
	// Quotes is set where a finding quotes the user's own message, so that two which differ say different things.
	Quotes bool
	// SnippetLanguage is that of the snippets, if it is not HCL.
	SnippetLanguage string
	// Step is the rule's place in the rollout checklist.
	Step Step

	// AboutMoves findings are what `plangate fix` prints.
	AboutMoves bool
	// OfUpdates says which attributes of an update are part of the risk.
	OfUpdates Attributes
	InDrift   DriftRole
	AtApply   ApplyRole
}

// TraitsOf looks up the traits of a finding's rule. A rule that this release does not know has none.
func TraitsOf(finding report.Finding) Traits {
	if finding.Custom {
		return customTraits(finding.Rule)
	}
	if finding.Rule == dataLoss.ID && finding.Danger == "" {
		return lossByDestroy
	}
	return builtInTraits[finding.Rule]
}

var builtInTraits = func() map[string]Traits {
	byID := map[string]Traits{unreviewed.ID: unreviewed.Traits, uncompared.ID: uncompared.Traits}
	for _, rule := range All {
		byID[rule.ID] = rule.Traits
	}
	return byID
}()

// Extent is how far one rule's findings reach in a report.
type Extent struct {
	// Roots are those with a finding of the rule. Total adds up their changes, and Tally puts that in words.
	Roots []report.Root
	Total report.Counts
	Tally string
	// Where is the name of the only root, or the number of roots. It is empty for the repository's top.
	Where string
	// Named counts the addresses in the gravest findings.
	Named int
}

// Locate ends a headline with the roots that it is about.
func (e Extent) Locate(text string) string {
	if e.Where == "" {
		return text
	}
	return text + " in " + e.Where
}

// says is a headline of fixed words.
func says(text string) func(Extent) string {
	return func(e Extent) string { return e.Locate(text) }
}

// afterTally is a headline that adds a clause to the tally of changes.
func afterTally(clause string) func(Extent) string {
	return func(e Extent) string { return e.Locate(e.Tally + ", " + clause) }
}

// Step is what a rule's findings add to the rollout checklist.
type Step struct {
	Phase Phase
	// Lead starts a step that lists the findings' addresses. Without it, each note is a step in its own words.
	Lead string
}

// Phase orders the rollout checklist, which takes things down before it brings others up.
type Phase int

// The phases, in their order.
const (
	NoStep Phase = iota
	Detach
	Inspect
	Wait
	Attach
	Activate
)

// Attributes selects among those that an update changes.
type Attributes int

// The selections.
const (
	AllAttributes Attributes = iota
	// DriftedAttributes are those that were set outside the engine.
	DriftedAttributes
	// NoAttributes is for a rule that cares only that a resource changes.
	NoAttributes
)

// DriftRole is what a finding means to a check of merged code for drift.
type DriftRole int

// The roles in a drift check.
const (
	// WithItsChanges findings are listed wherever the changes of their addresses are.
	WithItsChanges DriftRole = iota
	// ChangedByHand findings name resources that were changed outside the code.
	ChangedByHand
	// NotApplied findings show that the code was not applied.
	NotApplied
	// Inconclusive findings mean that the plan proves nothing.
	Inconclusive
	// LockUnread findings get a remark, and are inconclusive only if they block.
	LockUnread
)

// ApplyRole is what a finding means to `plangate verify`, just before an apply.
type ApplyRole int

// The roles before an apply.
const (
	// AsInReview findings weigh what they would in a review.
	AsInReview ApplyRole = iota
	// Irrelevant findings have no bearing on what an apply does.
	Irrelevant
	// LockHeld findings block, whatever the settings say.
	LockHeld
)
