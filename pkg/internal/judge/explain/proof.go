package explain

import (
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Subject is something that a review found, and whose cause another plan can show.
type Subject struct {
	Resource *plan.Resource
	// Rule is empty for the resource's being destroyed, whatever rule tells of it.
	Rule string
}

// Proof is what other plans have shown of a subject. The zero value says that none was looked for.
type Proof struct {
	// Edits are those without which the subject goes.
	Edits []report.Place
	// OnBase is set when the base commit's plan has the subject too.
	OnBase bool
	// Anyway is set when the base commit's plan destroys the resource too, though not by the same change.
	Anyway bool
	// Wanted is set when the trace is not sure, so that having no edits is worth a word.
	Wanted bool
}

// SubjectOf gives what a finding of a rule says of a resource. Danger is the finding's.
func SubjectOf(r *plan.Resource, rule, danger string) Subject {
	if r.Action == report.Delete || r.Action == report.Replace && danger == "" {
		return Subject{Resource: r}
	}
	return Subject{r, rule}
}

// ProofOf looks up what is known of a subject.
func (e *Explanation) ProofOf(subject Subject) Proof {
	return e.proofs[subject]
}

// Prove notes what other plans have shown, which takes the place of what was traced.
func (e *Explanation) Prove(subject Subject, proof Proof) {
	if e.proofs == nil {
		e.proofs = map[Subject]Proof{}
	}
	e.proofs[subject] = proof
	if proof.OnBase || len(proof.Edits) > 0 {
		e.reasons.proved[subject.Resource] = true
	}
	cause := e.causeOf[subject.Resource]
	if cause == nil || subject.Rule != "" {
		return
	}
	// An update that replaces others is known by them.
	if cause.Resource == subject.Resource || cause.Resource.Action != report.Replace {
		cause.Where = proof.correct(cause.Where)
	}
}

func (p Proof) correct(traced Location) Location {
	switch {
	case p.OnBase:
		traced.Origin, traced.Untouched, traced.Edited = nil, false, report.Place{}
	case len(p.Edits) > 0:
		traced.Origin, traced.Untouched, traced.Edited = nil, false, p.Edits[0]
		if p.Edits[0] != traced.Place {
			traced.Origin = &p.Edits[0]
		}
	}
	return traced
}

// HasProofs reports whether other plans were made, or wanted.
func (e *Explanation) HasProofs() bool {
	return len(e.proofs) > 0
}
