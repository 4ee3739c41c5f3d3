package record

import (
	"cmp"
	"fmt"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Hazard is one changed value that a rule finds dangerous. Without a path, it stands for the change as such.
type Hazard struct {
	Rule, Address string
	Action        report.Action
	// Value is the new one, or the old one where it goes.
	Path, Value string
	// Loud is set if it warns or blocks.
	Loud bool
	// pinned takes the place of Address in the key, if it is set.
	pinned string
}

// Key is the released encoding of a hazard, which must never change.
func (h Hazard) Key() string {
	return fmt.Sprintf("%q %q %s %q %q", h.Rule, plan.Unnumbered(cmp.Or(h.pinned, h.Address)), h.Action, h.Path, h.Value)
}

// Hazards lists what a root's findings say of its creates, updates and replacements. Destructions has the deletes.
func Hazards(root report.Root) (all []Hazard) {
	changes := map[string]*report.Change{}
	for i, change := range root.Changes {
		if change.Action != report.Delete && change.Action != report.Keep {
			changes[change.Address] = &root.Changes[i]
		}
	}
	for _, finding := range root.Findings {
		for _, address := range finding.Addresses {
			if change := changes[address]; change != nil && finding.Danger != "" {
				all = append(all, hazardsIn(change, finding)...)
			}
		}
	}
	return all
}

func hazardsIn(change *report.Change, finding report.Finding) []Hazard {
	whole := Hazard{
		Rule: finding.Rule, Address: change.Address, Action: change.Action, Loud: finding.Severity != report.SeverityNote,
	}
	change = gate.AsPinned(change)
	whole.pinned = change.Address
	var parts []Hazard
	for _, attribute := range change.Attributes {
		part := whole
		part.Path, part.Value = hazard.WithoutIndexes(attribute.Path), attribute.After
		if attribute.After == "" {
			part.Value = "was " + attribute.Before
		}
		if hazard.Concerns(finding.Attributes, attribute.Path) {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return []Hazard{whole}
	}
	return parts
}
