package rules

import (
	"fmt"

	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/report"
)

var massDestroy = Rule{
	ID: "mass-destroy", Default: report.SeverityBlock, check: checkMassDestroy, byAddress: true,
	Fires: "Deletes plus replacements reach 10 in a root, or reach 3 and half of its resources.",
	Detail: "Replacements by design do not count, and neither does what the provider leaves in place, such as a " +
		"resource with `skip_destroy`. The setting `mass-destroy` changes both limits.",
	Scenario: "mass-destroy",
	Traits:   Traits{Headline: massDestroyHeadline, Collective: true, AboutDestroys: true},
}

// massFloor keeps the percentage from blocking every delete in a root of one or two resources.
const massFloor = 3

func checkMassDestroy(in *Input) []report.Finding {
	var destroyed group
	for _, r := range in.Plan.Resources {
		if r.Destroyed() && !in.Policy.byDesign(r) && !ownership.LeftInPlace(r) {
			destroyed = append(destroyed, r)
		}
	}
	all := len(destroyed)
	destroyed = in.unexcepted(destroyed)
	count, limit := len(destroyed), ""
	switch {
	case count >= in.Policy.MassCount:
		limit = fmt.Sprint(in.Policy.MassCount)
	case count >= massFloor && count*100 >= in.Policy.MassPercent*in.Plan.Existing:
		limit = fmt.Sprintf("%d%%", in.Policy.MassPercent)
	default:
		return nil
	}
	return []report.Finding{{
		Addresses: destroyed.addresses(),
		Summary:   fmt.Sprintf("%d of %d resources are destroyed or replaced%s. The limit is %s.", count, in.Plan.Existing, besides(all-count), limit),
		Fix: "If that is intended, do it in smaller steps, " +
			"or raise `mass-destroy` in `.plangate.yml` on the base branch.",
	}}
}

func massDestroyHeadline(e Extent) string {
	verb := "destroys or replaces"
	switch {
	case e.Total.Delete == 0:
		verb = "replaces"
	case e.Total.Replace == 0:
		verb = "destroys"
	}
	causes := e.Roots[0].Causes
	oneCascade := len(e.Roots) == 1 && len(causes) == 1 && len(causes[0].Follows) > 0
	if oneCascade && e.Total.Delete == 0 {
		verb = "one change " + verb
	}
	managed := 0
	for _, root := range e.Roots {
		managed += root.Managed
	}
	if e.Named >= managed {
		return e.Locate(fmt.Sprintf("%s all %d resources", verb, e.Named))
	}
	return e.Locate(fmt.Sprintf("%s %d of %d resources", verb, e.Named, managed))
}
