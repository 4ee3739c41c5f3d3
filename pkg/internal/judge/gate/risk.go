package gate

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Risk is one thing that blocks until it is accepted: what a rule says of one address, or of a whole root.
type Risk struct {
	Dir, Workspace, Environment string
	Rule                        string
	// Message tells apart the risks of a rule that can say anything.
	Message string
	// WholeRoot is set for a finding without addresses.
	WholeRoot bool
	Address   string
	// Pinned takes the place of Address in the key, if it is set.
	Pinned string
	// Deeds are the changes at that address. A deposed object shares its address with the live one.
	Deeds []Deed
}

// Deed is what a change does to the object at its address.
type Deed struct {
	Action               report.Action
	CreateFirst, Deposed bool
	// MovedFrom matters because, after a move, the address is another object's.
	MovedFrom string
	// Fingerprint says which object this is, where a masked address does not.
	Fingerprint string
	Values      []Value
}

// Value is a changed attribute that is part of a risk, in its pinned form.
type Value struct{ Path, Before, After string }

// AsPinned gives a change as it is digested, which does not move with how it is shown.
func AsPinned(change *report.Change) *report.Change {
	if change.Pinned == nil {
		return change
	}
	pinned := *change
	pinned.Address, pinned.MovedFrom, pinned.Attributes = change.Pinned.Address, change.Pinned.MovedFrom, change.Pinned.Attributes
	return &pinned
}

// DeedOf describes a change without its values.
func DeedOf(change *report.Change) Deed {
	change = AsPinned(change)
	deed := Deed{
		Action: change.Action, CreateFirst: change.CreateFirst, Deposed: change.Deposed != "",
		Fingerprint: change.Fingerprint,
	}
	deed.MovedFrom = deed.Lasting(change.MovedFrom)
	return deed
}

// Lasting gives an address of the deed's object as it is in every plan. A fingerprint takes the place of the
// number after a masked key, which depends on the other keys.
func (d Deed) Lasting(address string) string {
	if d.Fingerprint == "" {
		return address
	}
	return plan.Unnumbered(address)
}

// Harsher turns a replacement that creates first into one that destroys first.
// Whoever agreed to that has agreed to the milder way too.
func (d Deed) Harsher() Deed {
	if d.Action == report.Replace {
		d.CreateFirst = false
	}
	return d
}

// Harsher is the risk with the harsher form of its deeds.
func (r Risk) Harsher() Risk {
	r.Deeds = slices.Clone(r.Deeds)
	for i, deed := range r.Deeds {
		r.Deeds[i] = deed.Harsher()
	}
	return r
}

// Risks lists a root's risks, whether accepted or not.
func Risks(root report.Root, failOn FailOn) []Risk {
	return slices.Concat(risksByFinding(root, failOn)...)
}

// IsRisk reports whether a finding blocks until it is accepted.
func IsRisk(finding report.Finding, failOn FailOn) bool {
	threshold := report.SeverityBlock
	if failOn == OnWarn {
		threshold = report.SeverityWarn
	}
	return rules.Weight(finding.Severity) >= rules.Weight(threshold) && !rules.TraitsOf(finding).Transient
}

// Unaccepted reports whether a root has a risk that is not accepted.
func Unaccepted(root report.Root, failOn FailOn) bool {
	return slices.ContainsFunc(root.Findings, func(f report.Finding) bool { return IsRisk(f, failOn) && !f.Accepted })
}

// Accepting returns a decided copy of a report, in which a finding is accepted if all of its risks are.
// It calls testFor once for each root, with all of that root's risks.
func Accepting(r *report.Report, failOn FailOn, testFor func(report.Root, []Risk) func(Risk) bool) *report.Report {
	decided := *r
	decided.Roots = slices.Clone(r.Roots)
	for i, root := range r.Roots {
		byFinding := risksByFinding(root, failOn)
		accepted := testFor(root, slices.Concat(byFinding...))
		open := func(risk Risk) bool { return !accepted(risk) }
		findings := slices.Clone(root.Findings)
		for j, risks := range byFinding {
			findings[j].Accepted = len(risks) > 0 && !slices.ContainsFunc(risks, open)
		}
		decided.Roots[i].Findings = findings
	}
	Decide(&decided, failOn)
	return &decided
}

func risksByFinding(root report.Root, failOn FailOn) [][]Risk {
	risks := make([][]Risk, len(root.Findings))
	var changes map[string][]*report.Change
	for i, finding := range root.Findings {
		if !IsRisk(finding, failOn) {
			continue
		}
		if changes == nil {
			changes = changesByAddress(root)
		}
		risk := Risk{Dir: root.Dir, Workspace: root.Workspace, Environment: root.Environment, Rule: finding.Rule}
		if rules.TraitsOf(finding).ByMessage {
			risk.Message = finding.Fingerprint
		}
		risks[i] = make([]Risk, 0, len(finding.Addresses))
		if len(finding.Addresses) == 0 {
			risk.WholeRoot = true
			risks[i] = []Risk{risk}
		}
		for _, address := range finding.Addresses {
			risk.Address, risk.Pinned = address, finding.Pinned[address]
			if at := changes[address]; len(at) > 0 && at[0].Pinned != nil {
				risk.Pinned = at[0].Pinned.Address
			}
			risk.Deeds = deedsFor(finding, changes[address])
			if finding.Fingerprint != "" && risk.Message == "" {
				risk.Deeds = []Deed{{Fingerprint: finding.Fingerprint}}
			}
			risks[i] = append(risks[i], risk)
		}
	}
	return risks
}

func changesByAddress(root report.Root) map[string][]*report.Change {
	changes := make(map[string][]*report.Change, len(root.Changes))
	for i, change := range root.Changes {
		changes[change.Address] = append(changes[change.Address], &root.Changes[i])
	}
	return changes
}

func deedsFor(finding report.Finding, changes []*report.Change) []Deed {
	besideDelete := slices.ContainsFunc(changes, func(c *report.Change) bool { return c.Deposed != "" })
	deeds := make([]Deed, len(changes))
	for i, change := range changes {
		deeds[i] = DeedOf(change)
		for _, attribute := range concerning(finding, AsPinned(change), besideDelete) {
			deeds[i].Values = append(deeds[i].Values, Value{attribute.Path, attribute.Before, attribute.After})
		}
	}
	return deeds
}

// concerning picks the attributes of a change that a finding is about. With besideDelete, a deposed
// object is deleted at the same address.
func concerning(finding report.Finding, change *report.Change, besideDelete bool) []report.Attribute {
	ofUpdates := rules.TraitsOf(finding).OfUpdates
	switch {
	case finding.Custom, rules.TraitsOf(finding).ByMessage:
		return change.Attributes // its condition may be about any
	case finding.Danger != "":
		return change.Attributes // a hazard may also lie in a create, and depend on more than it names
	case change.Action != report.Update:
		return those(change.Attributes, func(a report.Attribute) bool { return a.ForcesReplacement })
	case ofUpdates == rules.DriftedAttributes:
		if drifted := those(change.Attributes, func(a report.Attribute) bool { return a.Drift }); len(drifted) > 0 {
			return drifted
		}
	case ofUpdates == rules.NoAttributes:
		return nil
	case besideDelete:
		return nil // the risk is the delete
	}
	return change.Attributes
}

func those(attributes []report.Attribute, keep func(report.Attribute) bool) (kept []report.Attribute) {
	for _, attribute := range attributes {
		if keep(attribute) {
			kept = append(kept, attribute)
		}
	}
	return kept
}
