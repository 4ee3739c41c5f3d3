package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/judge/ownership"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var dataLoss = Rule{
	ID: "data-loss", Default: report.SeverityBlock, byAddress: true,
	check: both(both(checkDataLoss, checkReleases), hazardsOf(hazard.DataLoss)),
	Fires: "A resource that holds data is deleted or replaced, or an update deletes data at once.",
	Detail: "It knows databases, buckets, tables, disks, file systems, queues, streams, log groups, registries, " +
		"keys, secrets, DNS zones, clusters and accounts on AWS, Google Cloud, Azure and Kubernetes, and the main stores " +
		"of some other providers. An instance counts if its data disks are deleted with it. The setting `holds-data` " +
		"adds more types. The finding mentions a missing final snapshot, `force_destroy`, deletion protection, and " +
		"backups that the same plan destroys. It is at most a warning if the provider leaves the object in place, or " +
		"if it is a Helm release whose values ask for volumes or custom resource definitions.",
	Scenario: "database",
	Traits: Traits{
		Headline:      dataLossHeadline,
		AboutDestroys: true,
		Supersedes:    []string{destroy.ID, forcedReplacement.ID},
		// The safeguards are in the words, and must not be taken from another root. Names and values may differ.
		Particulars: wordsOf,
	},
}

// lossByDestroy has the traits of a finding about a destroy, which leaves no doubt that the thing stops serving.
// An update that deletes data and also restarts something has two things to say.
var lossByDestroy = func() Traits {
	traits := dataLoss.Traits
	traits.Supersedes = append(slices.Clip(traits.Supersedes), downtime.ID)
	return traits
}()

func dataLossHeadline(e Extent) string {
	return e.Locate("destroys " + prose.Count(e.Named, "resource") + prose.Pick(e.Named, " that holds data", " that hold data"))
}

// A safeguard is a setting that decides what a delete really does. The value
// in the state counts: a new one in the same plan comes too late.
type safeguard struct {
	attribute, value string
	effect           effect
}

// An effect is what a safeguard does to a delete, in words.
type effect string

const (
	noSnapshot effect = "No final snapshot is taken"
	emptied    effect = "It is deleted with all that is in it"
	protected  effect = "The apply will fail, as deletion protection is on"
	notEmpty   effect = "The apply will fail unless it is empty"
	atOnce     effect = "It cannot be recovered"
	kept       effect = "The provider leaves the old one in place, unmanaged"
)

var safeguards = []safeguard{
	{"deletion_protection", "true", protected},
	{"deletion_protection", "ACTIVE", protected},
	{"deletion_protection", "PROTECTED", protected},
	{"disable_api_termination", "true", protected},
	{"deletion_protection_enabled", "true", protected},
	{"settings.0.deletion_protection_enabled", "true", protected},
	{"termination_protection_enabled", "true", protected},
	{"delete_protection_state", "DELETE_PROTECTION_ENABLED", protected},
	{"deletion_policy", "PREVENT", protected},
	{"skip_final_snapshot", "true", noSnapshot},
	{"skip_final_backup", "true", noSnapshot},
	{"final_snapshot", "false", noSnapshot},
	{"force_destroy", "true", emptied},
	{"force_delete", "true", emptied},
	{"delete_contents_on_destroy", "true", emptied},
	{"force_destroy", "false", notEmpty},
	{"force_delete", "false", notEmpty},
	{"recovery_window_in_days", "0", atOnce},
	{"skip_destroy", "true", kept},
	{"deletion_policy", "ABANDON", kept},
}

func (s safeguard) isSet(r *plan.Resource) bool {
	// An instance's force_destroy overrides its protection, and has nothing to do with what is on it.
	if r.Type == "aws_instance" && (s.effect != protected || r.Before().Get("force_destroy").Is("true")) {
		return false
	}
	return r.Before().Get(s.attribute).Is(s.value)
}

func checkDataLoss(in *Input) []report.Finding {
	var findings []report.Finding
	backups := sync.OnceValue(func() map[*plan.Resource]group { return lostBackups(in.Plan) })
	for _, g := range fold(in.unexcepted(in.Plan.Resources), func(r *plan.Resource) (string, bool) {
		if !r.Destroyed() || in.Policy.dataIn(r) == "" {
			return "", false
		}
		return fmt.Sprint(in.Policy.dataIn(r), consequences(r), ownership.LeftInPlace(r), len(backups()[r]) > 0), true
	}) {
		r := g[0]
		fix := in.deleteFix(r)
		if cause := in.Why.CauseOf(r); r.Action == report.Replace && !in.Why.Explains(r) {
			fix = "To keep the data, " + in.undo(r) + ", or copy it to a new resource first."
			if cause.Resource != r || len(cause.Attributes) == 0 || cause.Where.Untouched {
				fix = in.replacementFix(r)
			}
		}
		stake := g.pick("It is ", "Each is ") + in.Policy.dataIn(r)
		survives := ownership.LeftInPlace(r)
		if !survives {
			stake += ": the data goes with it"
		}
		sentences := slices.Concat([]string{in.fate(g), stake + "."}, consequences(r))
		finding := in.finding(g, strings.Join(sentences, " "), fix)
		if !survives && len(backups()[r]) > 0 {
			finding.Summary += withBackups(g, backups())
			finding.Fix = strings.TrimSpace(finding.Fix + " If it is meant to go, keep its backups until a later apply.")
		}
		if survives {
			finding.Severity = report.SeverityWarn
		}
		findings = append(findings, finding)
	}
	return findings
}

func withBackups(sources group, backups map[*plan.Resource]group) string {
	var addresses []string
	for _, r := range sources {
		addresses = append(addresses, backups[r].addresses()...)
	}
	slices.Sort(addresses)
	return " The same plan destroys what backs " + sources.pick("it", "them") + " up: " + prose.Codes(slices.Compact(addresses), 3) + "."
}

func consequences(r *plan.Resource) []string {
	var effects []string
	for _, guard := range safeguards {
		if guard.isSet(r) {
			effects = append(effects, string(guard.effect)+" ("+prose.Code(guard.attribute+" = "+guard.value)+").")
		}
	}
	// ElastiCache and MemoryDB take a snapshot only if it has a name; RDS refuses to go on without one.
	unnamed := r.Before().Get("final_snapshot_identifier").Empty() && r.Before().Get("final_snapshot_name").Empty()
	switch {
	case unnamed && r.Before().Get("skip_final_snapshot").Is("false"):
		effects = append(effects, "The apply will fail, as the final snapshot has no `final_snapshot_identifier`.")
	case unnamed && slices.Contains([]string{"aws_elasticache_cluster", "aws_elasticache_replication_group", "aws_memorydb_cluster"}, r.Type):
		effects = append(effects, string(noSnapshot)+".")
	}
	return effects
}
