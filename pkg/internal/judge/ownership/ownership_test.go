package ownership

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// The fixtures in testdata/hazards cover what can be planned without a cloud. These tests are about the rest.

func planned(t *testing.T, name, planJSON string) Planned {
	t.Helper()
	plans, err := plan.Parse(strings.NewReader(planJSON), plan.Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	return Planned{Name: name, Plan: plans[0], Why: explain.New(explain.Input{Plan: plans[0]})}
}

func kinds(t *testing.T, planJSON string) string {
	t.Helper()
	root := planned(t, "", planJSON)
	var found []string
	for _, h := range Find(root.Plan, root.Why) {
		if found = append(found, h.Kind); h.Note {
			found = append(found, "note")
		}
	}
	return strings.Join(found, " ")
}

func deleted(address, fields string) string {
	return testbed.ChangeJSON(address, "delete", `"before":{`+fields+`}`)
}

func created(address, fields string) string {
	return testbed.ChangeJSON(address, "create", `"after":{`+fields+`}`)
}

func kept(address, fields string, more ...string) string {
	return testbed.ChangeJSON(address, "no-op", append(more, `"before":{`+fields+`}`, `"after":{`+fields+`}`)...)
}

func imported(address, fields string) string {
	return kept(address, fields, `"importing":{"id":"x"}`)
}

func role(account string) string {
	return `"id":"app","name":"app","arn":"arn:aws:iam::` + account + `:role/app"`
}

const (
	dev, prod  = "111111111111", "222222222222"
	attachment = "aws_iam_role_policy_attachment"
	attached   = `"id":"x","role":"app","policy_arn":"arn:aws:iam::aws:policy/ReadOnlyAccess"`
)

func TestOneObjectInOneRoot(t *testing.T) {
	const machine = `"id":"/subscriptions/1/resourceGroups/%s/providers/Microsoft.Compute/virtualMachines/db"`
	object := func(uid string) string { return `"id":"shop/web","metadata":[{"uid":"` + uid + `"}]` }
	for name, c := range map[string]struct{ gone, other, want string }{
		"kept":              {deleted("aws_iam_role.a", role(dev)), kept("aws_iam_role.b", role(dev)), "kept"},
		"other account":     {deleted("aws_iam_role.a", role(dev)), imported("aws_iam_role.b", role(prod)), ""},
		"left in place":     {deleted("aws_iam_role.a", role(dev)+`,"skip_destroy":true`), imported("aws_iam_role.b", role(dev)), ""},
		"newer type":        {deleted("kubernetes_service.a", object("1")), imported("kubernetes_service_v1.a", object("1")), "imported"},
		"other cluster":     {deleted("kubernetes_service.a", object("1")), imported("kubernetes_service.b", object("2")), ""},
		"other case":        {deleted("azurerm_virtual_machine.a", fmt.Sprintf(machine, "SHOP")), imported("azurerm_linux_virtual_machine.a", fmt.Sprintf(machine, "shop")), "imported"},
		"any provider":      {deleted("github_team.a", `"id":"7","name":"ops"`), imported("github_team.b", `"id":"7","name":"ops"`), "imported"},
		"ID within another": {deleted("aws_lambda_permission.a", `"id":"s3","function_name":"a"`), imported("aws_lambda_permission.b", `"id":"s3","function_name":"b"`), ""},
		"made-up ID":        {deleted("acme_check.a", `"id":"none"`), kept("acme_check.b", `"id":"none"`), ""},
		"longer key":        {deleted("aws_s3_object.a", `"bucket":"b","key":"a/index.html"`), kept("aws_s3_object.b", `"bucket":"b","key":"index.html"`), ""},
		"full path":         {deleted("google_storage_bucket_iam_member.a", `"bucket":"b/logs","role":"r","member":"m"`), created("google_storage_bucket_iam_member.b", `"bucket":"logs","role":"r","member":"m"`), "raced"},
		"deposed":           {testbed.WithFields(deleted(attachment+".a", attached), `"deposed":"1"`), kept(attachment+".a", attached), "deposed"},
		"secret names":      {testbed.ChangeJSON(attachment+".a", "delete", `"before":{`+strings.Replace(attached, "app", "web", 1)+`}`, `"before_sensitive":{"role":true}`), kept(attachment+".b", attached, `"after_sensitive":{"role":true}`), ""},
	} {
		testbed.Equal(t, name, kinds(t, testbed.PlanJSON(c.gone, c.other)), c.want)
	}
	replaced := testbed.ChangeJSON("aws_iam_role.a", "delete,create", `"before":{`+role(dev)+`}`, `"importing":{"id":"app"}`)
	testbed.Equal(t, "imported and replaced", kinds(t, testbed.PlanJSON(replaced)), "imported-and-replaced")
}

func TestProviderConfigurationsMayBeAccounts(t *testing.T) {
	for providers, want := range map[string]string{"aws aws": "kept", "aws aws.prod": "", "aws": "kept note"} {
		var blocks []string
		for i, key := range strings.Fields(providers) {
			blocks = append(blocks, fmt.Sprintf(`{"address":"%s.n%d","provider_config_key":%q}`, attachment, i, key))
		}
		planJSON := testbed.WithFields(testbed.PlanJSON(kept(attachment+".n0", attached), deleted(attachment+".n1", attached)),
			`"configuration":{"provider_config":{"aws":{"name":"aws"},"aws.prod":{"name":"aws"}},`+
				`"root_module":{"resources":[`+strings.Join(blocks, ",")+`]}}`)
		testbed.Equal(t, providers, kinds(t, planJSON), want)
	}
}

func TestOverwritesThatTakeAState(t *testing.T) {
	const policy = `"bucket":"logs","policy":"{\"Statement\":[1]}"`
	exclusive := created("aws_iam_role_policy_attachments_exclusive.a", `"role_name":"app","policy_arns":["a"]`)
	for name, c := range map[string]struct{ parent, change, want string }{
		"has no policy":    {kept("aws_s3_bucket.a", `"bucket":"logs"`), created("aws_s3_bucket_policy.a", policy), ""},
		"has that policy":  {kept("aws_s3_bucket.a", policy), created("aws_s3_bucket_policy.a", policy), ""},
		"has another":      {kept("aws_s3_bucket.a", strings.Replace(policy, "1", "2", 1)), created("aws_s3_bucket_policy.a", policy), "document note"},
		"all is listed":    {kept("aws_iam_role.a", `"name":"app","managed_policy_arns":["a"]`), exclusive, ""},
		"one is not":       {kept("aws_iam_role.a", `"name":"app","managed_policy_arns":["a","b"]`), exclusive, "authoritative"},
		"existing cluster": {kept("aws_eks_cluster.a", ``), created("helm_release.a", `"upgrade_install":true`), "forced"},
		"new cluster":      {created("aws_eks_cluster.a", ``), created("helm_release.a", `"upgrade_install":true`), ""},
	} {
		testbed.Equal(t, name, kinds(t, testbed.PlanJSON(c.parent, c.change)), c.want)
	}
}

func TestHandovers(t *testing.T) {
	in := func(account string) string { return kept("aws_iam_role.beside", role(account)) }
	grant := func(project string) string { return `"project":"` + project + `","role":"r","member":"m"` }
	for name, c := range map[string]struct {
		here, there []string
		want        string
	}{
		"imported":         {[]string{deleted("aws_iam_role.a", role(dev))}, []string{imported("aws_iam_role.b", role(dev))}, "sure"},
		"other account":    {[]string{deleted("aws_iam_role.a", role(dev))}, []string{imported("aws_iam_role.b", role(prod))}, ""},
		"grant":            {[]string{deleted(attachment+".a", attached), in(dev)}, []string{kept(attachment+".a", attached), in(dev)}, "sure"},
		"grant elsewhere":  {[]string{deleted(attachment+".a", attached), in(dev)}, []string{kept(attachment+".a", attached), in(prod)}, ""},
		"no account shown": {[]string{deleted(attachment+".a", attached)}, []string{kept(attachment+".a", attached)}, ""},
		"doubtful import":  {[]string{deleted("helm_release.a", `"id":"web"`)}, []string{imported("helm_release.a", `"id":"web"`)}, "doubtful"},
		"created":          {[]string{deleted("google_project_iam_member.a", grant("shop"))}, []string{created("google_project_iam_member.a", grant("shop"))}, "sure"},
		"other project":    {[]string{deleted("google_project_iam_member.a", grant("shop"))}, []string{created("google_project_iam_member.a", grant("test"))}, ""},
	} {
		roots := []Planned{planned(t, "here", testbed.PlanJSON(c.here...)), planned(t, "there", testbed.PlanJSON(c.there...))}
		got := ""
		for _, handover := range Handovers(roots)[0] {
			got += map[bool]string{false: "sure", true: "doubtful"}[handover.Doubtful]
		}
		testbed.Equal(t, name, got, c.want)
		roots[0].State, roots[1].State = "one", "one"
		testbed.Equal(t, name+", with one state", len(Handovers(roots)[0]), 0)
	}
}
