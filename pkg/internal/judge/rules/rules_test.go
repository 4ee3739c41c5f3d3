package rules

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/judge/rollout"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var now = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

func check(t *testing.T, planJSON string, adjust ...func(*Input)) []report.Finding {
	t.Helper()
	plans, err := plan.Parse(strings.NewReader(planJSON), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	in := &Input{Plan: plans[0], Now: now, Policy: DefaultPolicy(), Tool: "terraform", Why: explain.New(explain.Input{Plan: plans[0]})}
	for _, change := range adjust {
		change(in)
	}
	return Check(in)
}

func outline(findings []report.Finding) string {
	var parts []string
	for _, finding := range findings {
		parts = append(parts, finding.Rule+":"+string(finding.Severity))
	}
	return strings.Join(parts, " ")
}

func many(count int, block, actions string) []string {
	var changes []string
	for i := range count {
		changes = append(changes, testbed.ChangeJSON(fmt.Sprintf("%s[%d]", block, i), actions))
	}
	return changes
}

func TestMassDestroyThresholds(t *testing.T) {
	for _, c := range []struct {
		destroyed, kept int
		fires           bool
	}{{2, 0, false}, {3, 3, true}, {3, 4, false}, {9, 100, false}, {10, 100, true}} {
		changes := slices.Concat(many(c.destroyed-1, "a.gone", "delete"), many(1, "a.new", "create,delete"), many(c.kept, "a.kept", "no-op"),
			many(50, "a.added", "create"))
		testbed.Equal(t, fmt.Sprint(c), strings.Contains(outline(check(t, testbed.PlanJSON(changes...))), "mass-destroy"), c.fires)
	}
}

func TestByDesignCoversReplacementsOnly(t *testing.T) {
	strict := func(in *Input) { in.Policy.Severities["forced-replacement"] = report.SeverityBlock }
	listed := func(in *Input) { in.Policy.Routine = []string{"null_resource", "aws_s3_bucket"} }
	testbed.Equal(t, "replaced", outline(check(t, testbed.PlanJSON(many(12, "aws_ecs_task_definition.a", "delete,create")...), strict)), "forced-replacement:note")
	testbed.Equal(t, "deleted", outline(check(t, testbed.PlanJSON(many(12, "aws_ecs_task_definition.a", "delete")...))), "mass-destroy:block destroy:warn")
	testbed.Equal(t, "not listed", outline(check(t, testbed.PlanJSON(testbed.ChangeJSON("null_resource.a", "delete,create")))), "forced-replacement:warn")
	testbed.Equal(t, "listed", outline(check(t, testbed.PlanJSON(testbed.ChangeJSON("null_resource.a", "delete,create")), listed)), "forced-replacement:note")
	testbed.Equal(t, "listed, with data", outline(check(t, testbed.PlanJSON(testbed.ChangeJSON("aws_s3_bucket.a", "delete,create")), listed)), "data-loss:block forced-replacement:note")
}

func TestDataLossSaysWhatMatters(t *testing.T) {
	for _, c := range []struct{ resourceType, before, outline, says string }{
		{"aws_rds_cluster", `"skip_final_snapshot":true,"deletion_protection":true`, "data-loss:block", "fail, as deletion protection is on (`deletion_protection = true`). No final snapshot"},
		{"aws_db_instance", `"skip_final_snapshot":false`, "data-loss:block", "no `final_snapshot_identifier`"},
		{"aws_elasticache_replication_group", ``, "data-loss:block", "No final snapshot"},
		{"google_storage_bucket", `"force_destroy":true`, "data-loss:block", "with all that is in it"},
		{"google_sql_database_instance", `"settings":[{"deletion_protection_enabled":true}]`, "data-loss:block", "deletion protection"},
		{"aws_cloudwatch_log_group", `"skip_destroy":true`, "data-loss:warn", "leaves the old one in place"},
		{"aws_ssm_parameter", `"type":"SecureString"`, "data-loss:block", "a secret"},
		{"kubernetes_manifest", `"manifest":{"kind":"PersistentVolumeClaim"}`, "data-loss:block", "a disk"},
		{"kubernetes_manifest", `"manifest":{"kind":"CustomResourceDefinition"}`, "data-loss:block", "a container of other resources"},
		{"kubernetes_manifest", `"manifest":{"kind":"Namespace"}`, "data-loss:block", "a container of other resources"},
		{"google_bigtable_table", `"deletion_protection":"PROTECTED"`, "data-loss:block", "deletion protection"},
		{"kubernetes_manifest", `"manifest":{"kind":"Ingress"}`, "", ""},
		{"aws_ssm_parameter", `"type":"String"`, "", ""},
		{"google_bigquery_table", `"view":[{"query":"x"}]`, "", ""},
		{"aws_s3_bucket_policy", ``, "", ""},
	} {
		findings := check(t, testbed.PlanJSON(testbed.ChangeJSON(c.resourceType+".a", "delete", `"before":{`+c.before+`}`)))
		testbed.Equal(t, c.resourceType, outline(findings), strings.TrimSpace(c.outline+" destroy:warn"))
		testbed.Contains(t, findings[0].Summary, c.says)
	}
	testbed.Equal(t, "forgotten", outline(check(t, testbed.PlanJSON(testbed.ChangeJSON("aws_s3_bucket.a", "create,forget")))), "forgotten:note")
}

func TestHoldsDataPatterns(t *testing.T) {
	planJSON := testbed.PlanJSON(testbed.ChangeJSON(`module.db["eu"].mycloud_volume.main[0]`, "delete"))
	for pattern, matches := range map[string]bool{
		"mycloud_volume": true, "mycloud_*": true, "module.db": true, `module.db["eu"].*`: true, "module.db.mycloud_volume.main": true, "*.main[0]": true,
		"mycloud": false, "module.d": false, `module.db["us"]`: false, "*.main[1]": false,
	} {
		findings := check(t, planJSON, func(in *Input) { in.Policy.HoldsData = []string{pattern} })
		testbed.Equal(t, pattern, findings[0].Rule == "data-loss", matches)
	}
}

func TestDeferredChangesMeetTheRules(t *testing.T) {
	findings := check(t, testbed.WithFields(testbed.PlanJSON(), `"deferred_changes":[{"resource_change":`+testbed.ChangeJSON("aws_s3_bucket.a", "delete,create")+`}]`))
	testbed.Equal(t, "findings", outline(findings), "data-loss:block forced-replacement:warn plan-incomplete:warn")
	testbed.Contains(t, findings[0].Summary, "in a later plan")
}

func TestLockRules(t *testing.T) {
	for want, locks := range map[string][]report.Lock{
		"":                   {{State: report.LockFree}},
		"no-locking:warn":    {{State: report.LockNone}},
		"lock-unknown:warn":  {{State: report.LockUnknown}, {}},
		"state-locked:warn":  {{State: report.LockHeld, Operation: "plan", Created: now.Add(-time.Minute)}},
		"state-locked:block": {{State: report.LockHeld}, {State: report.LockHeld, Operation: "plan", Created: now.Add(-time.Hour)}, {State: report.LockHeld, Operation: "apply", Created: now}},
	} {
		for _, lock := range locks {
			testbed.Equal(t, fmt.Sprint(lock), outline(check(t, testbed.PlanJSON(), func(in *Input) { in.Lock = &lock })), want)
		}
	}
}

func TestTypesCoverTheClouds(t *testing.T) {
	perCloud := map[string]int{}
	for name := range dataTypes {
		cloud, _, _ := strings.Cut(name, "_")
		perCloud[cloud]++
	}
	t.Log(len(dataTypes), perCloud)
	for _, cloud := range []string{"aws", "google", "azurerm", "kubernetes"} {
		testbed.Equal(t, cloud, perCloud[cloud] > 0, true)
	}
	testbed.Equal(t, "at least 120 types", len(dataTypes) >= 120, true)
}

func TestAWSTypesExistInTheRealProvider(t *testing.T) {
	testbed.Tofu(t) // the providers come with it
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.Write("main.tf", testbed.AWSProvider)
	m.Run("terraform", "init")
	var schemas struct {
		Providers map[string]struct {
			Resources map[string]struct {
				Block struct {
					Attributes map[string]struct{}
					Blocks     map[string]struct{} `json:"block_types"`
				}
			} `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	testbed.Must(t, json.Unmarshal([]byte(m.Run("terraform", "providers", "schema", "-json")), &schemas))
	resources := schemas.Providers["registry.terraform.io/hashicorp/aws"].Resources
	for name, attributes := range rollout.Known() {
		schema, exists := resources[name]
		testbed.Equal(t, name+" exists", exists, strings.HasPrefix(name, "aws_"))
		for _, attribute := range attributes {
			_, plain := schema.Block.Attributes[attribute]
			_, nested := schema.Block.Blocks[attribute]
			testbed.Equal(t, name+" has "+attribute, plain || nested, exists)
		}
	}
}
