package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestTablesFitTheSchemas(t *testing.T) {
	// These are only in older providers, or in Google's beta.
	elsewhere := []string{
		"google_api_gateway_api_config", "google_firebase_database_instance",
		"azurerm_sql_server", "azurerm_sql_database", "azurerm_mysql_server", "azurerm_mysql_database",
		"azurerm_mariadb_server", "azurerm_mariadb_database",
	}
	has := func(resourceType string, paths ...string) {
		provider, _, _ := strings.Cut(resourceType, "_")
		if !slices.Contains([]string{"aws", "google", "azurerm", "kubernetes", "helm"}, provider) ||
			slices.Contains(elsewhere, resourceType) || strings.Contains(resourceType, "*") {
			return
		}
		schema := testbed.Schema(t, resourceType)
		if schema == nil {
			t.Errorf("there is no type %s", resourceType)
			return
		}
		for _, test := range paths {
			path, _, _ := strings.Cut(strings.ReplaceAll(test, ".0", ""), "=")
			if !strings.HasPrefix(path, "manifest.") && !testbed.HasPath(schema, strings.Split(path, ".")) {
				t.Errorf("%s has no %s", resourceType, path)
			}
		}
	}
	for _, table := range []typeTable{dataTypes, routineTypes} {
		for name, entries := range table {
			for _, entry := range entries {
				has(name, entry.Words[min(1, len(entry.Words)):]...)
			}
		}
	}
	for name, entries := range uniqueNames {
		has(name, entries[0].Heading)
	}
	for name, entries := range backupLinks {
		for _, entry := range entries {
			has(name, entry.Words[0])
			has(entry.Words[1])
		}
	}
	for _, entry := range createFirstEntries {
		has(entry.Type, entry.Words...)
	}
}

func TestWhatIsLeftInPlaceIsNoMassDestroy(t *testing.T) {
	for _, c := range []struct{ resourceType, before, outline string }{
		{"google_project_service", `"disable_on_destroy":false`, "destroy:warn"},
		{"google_project_service", ``, "destroy:warn"},
		{"google_project_service", `"disable_on_destroy":true`, "mass-destroy:block downtime:warn destroy:warn"},
		{"google_sql_user", `"deletion_policy":"ABANDON"`, "destroy:warn"},
		{"google_sql_user", `"deletion_policy":"DELETE"`, "mass-destroy:block destroy:warn"},
		{"aws_lambda_layer_version", `"skip_destroy":true`, "destroy:warn"},
		{"aws_lambda_layer_version", `"skip_destroy":false`, "mass-destroy:block destroy:warn"},
	} {
		var changes []string
		for _, key := range strings.Split("0123456789", "") {
			changes = append(changes, testbed.ChangeJSON(c.resourceType+".a["+key+"]", "delete", `"before":{`+c.before+`}`))
		}
		findings := check(t, testbed.PlanJSON(changes...))
		testbed.Equal(t, c.resourceType+" "+c.before, outline(findings), c.outline)
		testbed.Equal(t, "says so", strings.Contains(findings[len(findings)-1].Summary, "deletes nothing"), len(findings) == 1)
	}
}

func TestCreateFirstIsAdvisedOnlyWhereItIsSafe(t *testing.T) {
	for _, c := range []struct {
		resourceType, before, after, unknown, forces string
		advised                                      bool
	}{
		{"aws_iam_role_policy_attachment", `"role":"a","policy_arn":"p"`, `"role":"a"`, `"policy_arn":true`, "policy_arn", false},
		{"aws_iam_policy_attachment", `"name":"a","policy_arn":"p"`, `"name":"b","policy_arn":"p"`, ``, "name", false},
		{"aws_subnet", `"availability_zone":"a"`, `"availability_zone":"b"`, ``, "availability_zone", false},
		{"aws_lambda_permission", `"principal":"a"`, `"principal":"b"`, ``, "principal", false},
		{"google_redis_cluster_user", `"name":"a","mode":"a"`, `"name":"a","mode":"b"`, ``, "mode", false},
		{"azurerm_subnet", `"name":"a"`, `"name":"b"`, ``, "name", false},
		{"aws_instance", `"ami":"a"`, `"ami":"b","private_ip":"10.0.0.9"`, ``, "ami", false},
		{"aws_instance", `"ami":"a"`, `"ami":"b"`, `"private_ip":true`, "ami", true},
		{"aws_security_group", `"name":"a"`, `"name":"b"`, ``, "name", true},
	} {
		findings := check(t, testbed.PlanJSON(testbed.ChangeJSON(c.resourceType+".a", "delete,create", `"before":{`+c.before+`}`,
			`"after":{`+c.after+`}`, `"after_unknown":{`+c.unknown+`}`, `"replace_paths":[["`+c.forces+`"]]`)))
		fix := findings[slices.IndexFunc(findings, func(f report.Finding) bool { return f.Rule == forcedReplacement.ID })].Fix
		testbed.Contains(t, fix, "undo that change")
		testbed.Equal(t, c.resourceType+" "+c.after, strings.Contains(fix, "create_before_destroy"), c.advised)
	}
}

func TestBackupsAreNamedOnlyWithTheirOwnSource(t *testing.T) {
	snapshot := func(name, actions, of string) string {
		return testbed.ChangeJSON("aws_db_snapshot."+name, actions, `"before":{"db_instance_identifier":"`+of+`"}`)
	}
	findings := check(t, testbed.PlanJSON(
		testbed.ChangeJSON("aws_db_instance.orders", "delete", `"before":{"identifier":"orders"}`),
		testbed.ChangeJSON("aws_s3_bucket.orders", "delete", `"before":{"id":"orders"}`),
		snapshot("gone", "delete", "orders"), snapshot("kept", "no-op", "orders"), snapshot("other", "delete", "billing"),
	))
	testbed.Contains(t, findings[0].Summary, "The same plan destroys what backs it up: `aws_db_snapshot.gone`.")
	for _, finding := range findings[1:] {
		testbed.Lacks(t, finding.Summary, "backs it up")
	}
}
