package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// Touched lists the resources that a root's plan changes, under their old names too.
// Instances whose keys are masked alike count as one.
func Touched(root report.Root) []string {
	var addresses []string
	for _, change := range root.Changes {
		change := gate.AsPinned(&change)
		if change.Action != report.Read && !change.Drift && !isOutput(*change) {
			addresses = append(addresses, plan.Unnumbered(change.Address))
		}
		if change.MovedFrom != "" {
			addresses = append(addresses, plan.Unnumbered(change.MovedFrom))
		}
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// Destruction is a change that destroys an object.
type Destruction struct {
	Address string
	Deed    gate.Deed
	// pinned takes the place of Address in the key, if it is set.
	pinned string
}

// Destructions lists all that a root's plan destroys.
func Destructions(root report.Root) []Destruction {
	var all []Destruction
	for _, change := range root.Changes {
		if (change.Action == report.Delete || change.Action == report.Replace) && !isOutput(change) {
			all = append(all, Destruction{change.Address, gate.DeedOf(&change), gate.AsPinned(&change).Address})
		}
	}
	return all
}

// Key is the released encoding of a destruction, which must never change.
func (d Destruction) Key() string {
	return fmt.Sprintf("%q %s", d.Deed.Lasting(cmp.Or(d.pinned, d.Address)), d.Deed.Key())
}

// Harsher is the destruction with the harsher form of its deed.
func (d Destruction) Harsher() Destruction {
	return Destruction{d.Address, d.Deed.Harsher(), d.pinned}
}

func isOutput(change report.Change) bool {
	return strings.HasPrefix(change.Address, "output.")
}
