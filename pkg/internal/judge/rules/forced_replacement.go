package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var forcedReplacement = Rule{
	ID: "forced-replacement", Default: report.SeverityWarn, check: checkReplacements, byAddress: true,
	Fires: "A resource is replaced, for any reason.",
	Detail: "There is one finding for each root cause, with the replacements that follow from it. It is only a " +
		"note for types that are replaced by design, such as task definitions, layer versions and API " +
		"deployments; `routine` in the settings adds more. It advises `create_before_destroy` only where the new " +
		"object can exist beside the old one. It names the upgrade of a module or provider with both versions, and a " +
		"`depends_on` that puts off the read of a data source.",
	Scenario: "cascade",
	Traits:   Traits{AboutDestroys: true, Explains: startsLargeCascade},
}

// startsLargeCascade looks at the first two causes only. They have the most followers, and no others may push a block down.
func startsLargeCascade(root report.Root, finding report.Finding) bool {
	return slices.ContainsFunc(root.Causes[:min(len(root.Causes), 2)], func(cause report.Cause) bool {
		return len(cause.Follows) > 0 && slices.Contains(finding.Addresses, cause.Follows[0])
	})
}

func checkReplacements(in *Input) []report.Finding {
	var causes []*plan.Resource
	for _, cause := range in.Why.Causes {
		causes = append(causes, cause.Resource)
	}
	var findings []report.Finding
	for _, g := range fold(causes, func(r *plan.Resource) (string, bool) {
		cause := in.Why.CauseOf(r)
		return fmt.Sprint(
			in.Policy.byDesign(r), paths(cause.Attributes), cause.Where.Origin == nil, cause.Where.Untouched,
			in.excepted[r.Address],
		), true
	}) {
		if finding := in.replacement(g); len(finding.Addresses) > 0 || len(in.excepted) == 0 {
			findings = append(findings, finding)
		}
	}
	return findings
}

func (in *Input) replacement(causes group) report.Finding {
	var followers group
	for _, r := range causes {
		followers = append(followers, in.Why.CauseOf(r).Follows...)
	}
	replaced := slices.Concat(causes, followers)
	summary := in.fate(causes)
	takes := causes.pick(" It takes %d more with it: %s.", " They take %d more with them: %s.")
	if causes[0].Action != report.Replace {
		replaced = followers
		takes = " That replaces %d " + prose.Pick(len(followers), "resource", "resources") + ": %s."
		summary = causes.subject() + causes.pick(" is", " are") + " updated in place."
		if attributes := in.Why.CauseOf(causes[0]).Attributes; len(attributes) > 0 {
			summary = strings.TrimSuffix(summary, ".") + ", as " + describeChanges(attributes, len(causes) == 1) + "."
		}
	}
	if len(followers) > 0 {
		summary += fmt.Sprintf(takes, len(followers), byKind(followers))
	}
	all := len(replaced)
	replaced = in.unexcepted(replaced)
	if len(replaced) < all {
		summary += fmt.Sprintf(" That makes %s%s.", prose.Count(len(replaced), "replacement"), besides(all-len(replaced)))
	}
	finding := in.finding(causes, summary, in.replacementFix(causes[0]))
	finding.Addresses = replaced.addresses()
	if !slices.ContainsFunc(replaced, func(r *plan.Resource) bool { return !in.Policy.byDesign(r) }) {
		finding.Severity, finding.Fix = report.SeverityNote, ""
		finding.Summary += " That is by design."
	}
	return finding
}

// byKind names a few followers, and counts many by block, or by type if the blocks are many too.
func byKind(followers group) string {
	if len(followers) <= 2 {
		return prose.Codes(followers.addresses(), 2)
	}
	counts, blocks := map[string]int{}, map[string]int{}
	for _, r := range followers {
		counts[r.Type]++
		blocks[r.Block]++
	}
	if len(blocks) <= 3 {
		counts = blocks
	}
	types := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	parts := make([]string, len(types))
	for i, name := range types {
		parts[i] = fmt.Sprintf("%d %s", counts[name], prose.Code(name))
	}
	if len(parts) > 6 {
		parts = append(parts[:5], "others")
	}
	return prose.List(parts, 6)
}

func (in *Input) replacementFix(r *plan.Resource) string {
	cause := in.Why.CauseOf(r)
	switch {
	case in.Why.IsShifted(r):
		return "To avoid that, leave each old element of the list at its index."
	case in.Why.Explains(r):
		return "The `moved` blocks in this review keep it."
	case cause.Where.Untouched && in.driftBehind(r) != nil:
		return driftFix
	case cause.Resource != r && !cause.Where.Untouched:
		return "To keep it, undo the change to " + prose.Code(cause.Resource.Address) + "."
	case r.Reason == "replace_because_tainted":
		return "If it is healthy, `" + in.Tool + " untaint` keeps it."
	case len(cause.Attributes) == 0:
		return ""
	case cause.Where.Untouched && in.Why.Foreign(r):
		return "Find out which it is before this is applied. To keep the resource, give the module the old value."
	case cause.Where.Untouched:
		return "Find out which it is before this is applied. `ignore_changes` keeps the resource as it is."
	case r.Action != report.Replace || len(cause.Follows) > 0:
		return "To keep them, " + in.undo(r) + "."
	case r.CreateFirst || in.Why.Foreign(r) || !in.canCreateFirst(r):
		return "To keep it, " + in.undo(r) + "."
	}
	return "To keep it, " + in.undo(r) + ". To avoid the gap, set `create_before_destroy`."
}
