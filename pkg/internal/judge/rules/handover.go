package rules

import (
	"fmt"

	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// likeHandovers are the instances of a block that go the same way, with the handover of the first.
type likeHandovers struct {
	ownership.Handover
	group group
}

func (around Surroundings) handovers(keep func(*plan.Resource) bool) (folded []likeHandovers) {
	var givers group
	byGiver := map[*plan.Resource]ownership.Handover{}
	for _, h := range around.Handovers {
		givers, byGiver[h.From] = append(givers, h.From), h
	}
	for _, g := range fold(givers, func(r *plan.Resource) (string, bool) {
		h := byGiver[r]
		return fmt.Sprint(h.Root, h.To.Block, h.To.Action, h.To.Imported, h.Doubtful), keep(r) && !around.excepted[r.Address]
	}) {
		folded = append(folded, likeHandovers{byGiver[g[0]], g})
	}
	return folded
}

// target names where the objects go.
func (h likeHandovers) target() string {
	return prose.Code(h.group.pick(h.To.Address, h.To.Block))
}
