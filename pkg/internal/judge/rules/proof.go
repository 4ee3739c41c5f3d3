package rules

import (
	"fmt"
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Subjects lists what a finding says of single resources, if the base commit's plan or an experiment can tell
// where that comes from.
func Subjects(finding report.Finding, why *explain.Explanation) (subjects []explain.Subject) {
	if finding.Severity == report.SeverityNote || finding.Danger == "" && !TraitsOf(finding).AboutDestroys {
		return nil
	}
	for _, address := range finding.Addresses {
		if r := why.Resource(address); r != nil && r.Action != report.Keep && !r.Deferred {
			subjects = append(subjects, explain.SubjectOf(r, finding.Rule, finding.Danger))
		}
	}
	return subjects
}

// evidenceFor is what other plans have shown of all of a finding's subjects together.
type evidenceFor struct {
	subjects []explain.Subject
	edits    []report.Place
	// onBase, anyway and confirmed count subjects, and doubted is set if one needed a proof and has none.
	onBase, anyway, confirmed int
	doubted                   bool
}

func (in *Input) evidenceFor(finding report.Finding) evidenceFor {
	all := evidenceFor{subjects: Subjects(finding, in.Why)}
	for _, subject := range all.subjects {
		switch proof := in.Why.ProofOf(subject); {
		case proof.OnBase:
			all.onBase++
		case proof.Anyway:
			all.anyway++
		case len(proof.Edits) > 0:
			all.confirmed++
			for _, edit := range proof.Edits {
				if !slices.Contains(all.edits, edit) {
					all.edits = append(all.edits, edit)
				}
			}
		default:
			all.doubted = all.doubted || proof.Wanted
		}
	}
	return all
}

func (e evidenceFor) isConfirmed() bool { return e.confirmed > 0 && e.confirmed == len(e.subjects) }

// withProofs joins the findings that one edit is shown to cause, and says what is known of each one's cause.
// No finding's rule, severity or addresses are lost, so the verdict and the risks stay as they are.
func (in *Input) withProofs(findings []report.Finding) []report.Finding {
	if !in.Why.HasProofs() {
		return findings
	}
	findings = in.joinByCause(findings)
	for i := range findings {
		finding := &findings[i]
		switch known := in.evidenceFor(*finding); {
		case known.onBase > 0 && known.onBase == len(known.subjects):
			in.blameBase(finding, known.subjects)
		case known.onBase+known.anyway > 0:
			in.shareBlame(finding, known)
		case known.isConfirmed():
			confirm(finding, known)
		case known.doubted:
			finding.Summary += " No second plan has confirmed the cause."
		}
	}
	return findings
}

func (in *Input) joinByCause(findings []report.Finding) (joined []report.Finding) {
	first, more := map[string]int{}, map[int][]string{}
	for _, finding := range findings {
		known := in.evidenceFor(finding)
		if !known.isConfirmed() || finding.Exception != nil {
			joined = append(joined, finding)
			continue
		}
		key := fmt.Sprint(finding.Rule, finding.Severity, known.edits)
		if particulars := TraitsOf(finding).Particulars; particulars != nil {
			key += particulars(finding)
		}
		// A hazard's values are its point, and the joined sentence would leave them out.
		if at, seen := first[key]; seen && finding.Danger == "" {
			more[at] = append(more[at], finding.Addresses...)
			continue
		}
		first[key] = len(joined)
		joined = append(joined, finding)
	}
	for at, addresses := range more {
		joined[at].Addresses = slices.Concat(joined[at].Addresses, addresses)
		joined[at].Summary += " The same goes for " + prose.Codes(addresses, 5) + "."
	}
	return joined
}

// PlaceInWords is how a summary names a line.
func PlaceInWords(place report.Place) string {
	if place.Line == 0 {
		return prose.Code(place.File)
	}
	return prose.Code(fmt.Sprintf("%s:%d", place.File, place.Line))
}

func confirm(finding *report.Finding, known evidenceFor) {
	places := make([]string, len(known.edits))
	for i, edit := range known.edits {
		places[i] = PlaceInWords(edit)
	}
	finding.Summary += " Without " + prose.Pick(len(places), "the edit at ", "the edits at ") + prose.List(places, 3) +
		", " + spared(known.subjects) + "."
	finding.Confirmed, finding.Origin = known.edits, nil
	if known.edits[0] != (report.Place{File: finding.File, Line: finding.Line}) {
		finding.Origin = &known.edits[0]
	}
}

func spared(subjects []explain.Subject) string {
	verb := "replaced"
	for _, subject := range subjects {
		if subject.Rule != "" {
			return "this does not happen"
		}
		if subject.Resource.Action != report.Replace {
			verb = "destroyed"
		}
	}
	switch len(subjects) {
	case 1:
		return "it is not " + verb
	case 2:
		return "neither is " + verb
	}
	return fmt.Sprintf("none of these %d is %s", len(subjects), verb)
}

// shareBlame rewords a finding of which some would be left if the pull request were taken back.
func (in *Input) shareBlame(finding *report.Finding, known evidenceFor) {
	left, all := known.onBase+known.anyway, len(known.subjects)
	which := fmt.Sprintf("%d of these %s", left, prose.Pick(left, "is", "are"))
	if left == all {
		which = prose.Pick(all, "It is", "They are")
	}
	if known.anyway == 0 {
		finding.Summary += " " + which + " planned without this pull request too."
	} else {
		finding.Summary += " " + which + " destroyed or replaced without this pull request too."
	}
	if traits := TraitsOf(*finding); traits.Collective || !traits.AboutDestroys || finding.Fix == "" {
		return
	}
	finding.Fix = "Undoing this pull request's change is not enough: also take back what the base branch plans, before the next apply."
	if len(in.Behind) > 0 {
		finding.Fix = mergeBaseFix
	}
}

const mergeBaseFix = "Merge the base branch into this one, and review again."

// undo is the advice to take back what destroys a resource, which may be more than one edit.
func (in *Input) undo(r *plan.Resource) string {
	if len(in.Why.ProofOf(explain.Subject{Resource: r}).Edits) > 1 {
		return "undo those edits together"
	}
	return "undo that change"
}

// blameBase rewords a finding that the pull request has no part in. It weighs the same, as the next apply does it.
func (in *Input) blameBase(finding *report.Finding, subjects []explain.Subject) {
	finding.Origin, finding.Snippet = nil, ""
	if !slices.ContainsFunc(subjects, func(s explain.Subject) bool { return in.driftBehind(s.Resource) == nil }) {
		drifted := in.driftBehind(subjects[0].Resource)
		finding.Pending, finding.Fix = true, driftFix
		finding.Summary += " This pull request does not cause it. It is drift: " + prose.Codes(drifted, 3) +
			prose.Pick(len(drifted), " was", " were") + " changed outside " + in.engineName() + ", and the next apply undoes that."
		return
	}
	if len(in.Behind) > 0 {
		finding.Summary += " No edit of this pull request causes it, and the branch is behind its base, which has " +
			"since changed " + prose.Codes(in.Behind, 3) + "."
		finding.Fix = mergeBaseFix
		return
	}
	finding.Pending = true
	finding.Summary += " This pull request does not cause it: the base branch plans it too, and the next apply does it."
	finding.Fix = "If it is not wanted, take it back in a pull request of its own before the next apply."
	if sources := in.Why.Locate(subjects[0].Resource).DataSources; len(sources) > 0 {
		finding.Summary += " The value comes from " + prose.Codes(sources, 2) + ", which may have given a new answer."
		finding.Fix = "If it is not wanted, pin the old value in a pull request of its own before the next apply."
	}
}
