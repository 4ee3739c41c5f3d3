package explain

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A shortlist cuts down a long trace that many instances share. Without the HCL, each instance of one block may come
// from any instance of another, and trying every pair would take the square of their number.
type shortlist struct {
	sources []trace.Source
	// always are the indexes of the sources that count for every instance. It is nil until a second one asks.
	always []int
	// byOldValue has the alternatives, which only an instance that holds their old value can prove.
	byOldValue plan.Mentionable
}

// An argument is an attribute in all instances of a block.
type argument struct{ block, name string }

// trace leaves out the alternatives that can make no difference to how a resource is linked.
func (l *linker) trace(r *plan.Resource, path string) trace.Result {
	traced := l.tracer.Attribute(r.Address, path)
	if len(traced.Sources) < trace.Many {
		return traced
	}
	of := argument{r.Block, plan.TopAttribute(path)}
	list := l.shortlists[of]
	if list == nil || len(list.sources) != len(traced.Sources) || &list.sources[0] != &traced.Sources[0] {
		l.shortlists[of] = &shortlist{sources: traced.Sources}
		return traced
	}
	if list.always == nil {
		list.index(l.resources)
	}
	kept := append(list.byOldValue.In(r.Before().Field(of.name)), list.always...)
	slices.Sort(kept)
	traced.Sources = nil
	for _, i := range slices.Compact(kept) {
		traced.Sources = append(traced.Sources, list.sources[i])
	}
	return traced
}

func (list *shortlist) index(resources map[string]*plan.Resource) {
	// Of alternatives without proof, it only matters whether a kind has none, one or several beside the resource itself.
	const enough = 3
	type kind struct {
		action report.Action
		known  bool
	}
	examples := map[kind][]*plan.Resource{}
	list.always = []int{}
	for i, s := range list.sources {
		upstream := resources[s.Name]
		if s.Kind != trace.Resource || !s.Maybe || upstream == nil {
			list.always = append(list.always, i)
			continue
		}
		_, will := sidesAt(upstream, s.Attribute)
		if k := (kind{upstream.Action, will.Known()}); len(examples[k]) < enough && !slices.Contains(examples[k], upstream) {
			examples[k] = append(examples[k], upstream)
			list.always = append(list.always, i)
		}
		for _, d := range differences(upstream, s.Attribute) {
			list.byOldValue.Add(d.was, i)
		}
	}
}
