package record

import (
	"encoding/json"
	"slices"

	"github.com/plangate/plangate/pkg/report"
)

// Values stand for what a root's creates and updates set. They are absent from the records of earlier releases,
// and where not even Whole fits.
type Values struct {
	Groups []report.Planned `json:"groups,omitempty"`
	// Whole takes the place of groups that did not fit. Only a plan with exactly the same ones has it too.
	Whole []byte `json:"whole,omitempty"`
}

func valuesOf(root report.Root) *Values {
	if root.Planned == nil && len(root.Changes) > 0 {
		return nil
	}
	return &Values{Groups: root.Planned}
}

// WholeOf digests all of a root's values together.
func WholeOf(groups []report.Planned) []byte {
	text, _ := json.Marshal(withoutHints(groups)) // strings always encode
	return digest(string(text))
}

func withoutHints(groups []report.Planned) []report.Planned {
	groups = slices.Clone(groups)
	for i := range groups {
		groups[i].Hints = ""
	}
	return groups
}

// size is about what the values take in a comment. Their names are left out, as those compress well.
func (v *Values) size() (objects, hints int) {
	if v != nil {
		for _, group := range v.Groups {
			objects, hints = objects+len(group.Objects), hints+len(group.Hints)
		}
	}
	return objects, hints
}

// maxHints is the most of a comment that goes to naming the attribute that differs.
const maxHints = 4 << 10

// withValuesThatFit encodes the record with as much of its values as there is room for, or gives nothing.
// The largest roots lose theirs first.
func (r Record) withValuesThatFit() string {
	r.Roots = slices.Clone(r.Roots)
	var order []*Root
	objects, hints := 0, 0
	for i, root := range r.Roots {
		if o, h := root.Values.size(); o > 0 {
			order, objects, hints = append(order, &r.Roots[i]), objects+o, hints+h
		}
	}
	slices.SortStableFunc(order, func(a, b *Root) int {
		first, _ := a.Values.size()
		second, _ := b.Values.size()
		return second - first
	})
	for _, root := range order {
		if _, own := root.Values.size(); hints > maxHints {
			root.Values, hints = &Values{Groups: withoutHints(root.Values.Groups)}, hints-own
		}
	}
	// Twice as many roots are cut down in each round, so that there are few rounds.
	for count := 1; ; count *= 2 {
		if objects <= maxUnpacked/4 {
			if text, unpacked := r.encode(); len(text) <= limit && unpacked <= maxUnpacked {
				return text
			}
		}
		if len(order) == 0 {
			return ""
		}
		for _, root := range order[:min(count, len(order))] {
			own, _ := root.Values.size()
			root.Values, objects = &Values{Whole: WholeOf(root.Values.Groups)}, objects-own
		}
		order = order[min(count, len(order)):]
	}
}
