package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var alreadyExists = Rule{
	ID: "already-exists", Default: report.SeverityWarn, check: checkNameClashes, byAddress: true,
	Fires: "A create needs a name that is still held by a resource which this plan destroys or forgets.",
	Detail: "It knows the types whose names are unique. An object that was made by hand is in no plan, so that " +
		"clash shows only at the apply: adopt the object with an `import` block.",
	Scenario: "name-clash",
}

func checkNameClashes(in *Input) []report.Finding {
	type name struct {
		resourceType string
		digest       uint64
	}
	holders := map[name][]*plan.Resource{}
	for _, r := range in.Plan.Resources {
		if attribute := uniqueNames.lookup(r); attribute != "" && (r.Destroyed() || r.Forgotten()) && r.Deposed == "" {
			key := name{r.Type, r.Before().Get(attribute).Digest()}
			holders[key] = append(holders[key], r)
		}
	}
	var findings []report.Finding
	for _, r := range in.unexcepted(in.Plan.Resources) {
		attribute := uniqueNames.lookup(r)
		creates := r.Action == report.Create || r.Action == report.Replace || r.Action == report.ForgetAndCreate
		if attribute == "" || !creates || in.Why.Explains(r) {
			continue
		}
		rivals := holders[name{r.Type, r.After().Get(attribute).Digest()}]
		// A plain replacement frees its own name in time.
		at := slices.IndexFunc(rivals, func(holder *plan.Resource) bool {
			return (holder != r || r.CreateFirst || r.Forgotten()) && in.sameName(r, holder)
		})
		if at >= 0 {
			findings = append(findings, in.clash(r, rivals[at], attribute))
		}
	}
	return findings
}

// A name is unique only within these.
var nameScopes = []string{
	"region", "project", "zone", "zone_id", "type", "set_identifier", "vpc_id", "cluster", "scope", "namespace",
	"metadata.0.namespace",
	"resource_group_name", "virtual_network_name", "location",
}

func (in *Input) sameName(newcomer, holder *plan.Resource) bool {
	attribute := uniqueNames.lookup(newcomer)
	name := newcomer.After().Get(attribute)
	if name.Empty() || !name.Equal(holder.Before().Get(attribute)) {
		return false
	}
	return !slices.ContainsFunc(nameScopes, func(scope string) bool {
		planned := newcomer.After().Get(scope)
		return !planned.Fits(holder.Before().Get(scope)) || !planned.Known() && in.Why.Sets(newcomer, scope)
	})
}

// nameIsKept reports whether a replacement could not be created before its predecessor is gone.
func (in *Input) nameIsKept(r *plan.Resource) bool {
	return uniqueNames.lookup(r) != "" && in.sameName(r, r)
}

func (in *Input) clash(r, holder *plan.Resource, attribute string) report.Finding {
	name := "its name"
	if shown := r.Show(r.After().Get(attribute)); shown != "" {
		name = "the name " + hazard.ShortValue(shown)
	}
	finding := in.finding(group{r}, "Creating "+prose.Code(r.Address)+" is likely to fail with \"already exists\": "+name, "")
	switch {
	case holder == r && !r.Forgotten():
		finding.Summary += " is still held by the object that it replaces."
		finding.Fix = "Give it a new name or a name prefix, or drop `create_before_destroy`."
		if in.Why.Foreign(r) {
			finding.Fix = "Give it a new name or a name prefix, through the module's inputs."
		}
	case holder.Forgotten():
		finding.Summary += " stays with " + prose.Code(holder.Address) + ", which this plan forgets but does not delete."
		finding.Fix, finding.Snippet = in.howToImport(r, holder)
	default:
		finding.Summary += " is held by " + prose.Code(holder.Address) + ", and nothing makes that go first."
		finding.Fix = "Destroy the old one in an earlier apply, or give the new one another name."
		movable := in.Plan.EngineSince("1.1") && !strings.Contains(holder.Address+r.Address, secret.Placeholder)
		if wrong := in.Why.WrongMove(holder); wrong != nil {
			finding.Fix = "Correct the `moved` block at " + PlaceInWords(wrong.Place) + " first."
		} else if holder.Action == report.Delete && r.Action == report.Create && movable {
			finding.Fix = "This makes it one replacement, in the right order:"
			finding.Snippet = explain.MovedBlock{From: holder.Address, To: r.Address}.String()
		}
	}
	return finding
}

func (in *Input) howToImport(r, holder *plan.Resource) (fix, snippet string) {
	id := holder.Show(holder.Before().Get("id"))
	if !strings.HasPrefix(id, `"`) || strings.Contains(id, secret.Placeholder) {
		id = `"ITS-ID"`
	}
	switch {
	case holder == r:
		return "Give the new one another name.", ""
	case in.Plan.EngineSince("1.5"):
		return "Adopt the existing object:", fmt.Sprintf("import {\n  to = %s\n  id = %s\n}\n", r.Address, hclString(id))
	}
	return "Adopt the existing object:", in.Tool + " import " + shellWord(r.Address) + " " +
		shellWord(strings.Trim(id, `"`)) + "\n"
}
