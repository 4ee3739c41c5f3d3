package access

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// entry is one change of a plan. A side is the fields of an object, or empty where there is none.
func entry(address, before, after string, more ...string) string {
	action, mode := "update", "managed"
	switch {
	case strings.HasPrefix(address, "data."):
		action, mode = "read", "data"
	case before == "":
		action = "create"
	case after == "":
		action = "delete"
	case before == after:
		action = "no-op"
	}
	side := func(fields string) string {
		if fields == "" {
			return "null"
		}
		return "{" + fields + "}"
	}
	return fmt.Sprintf(`{"address":%q,"mode":%q,"change":{"actions":[%q],"before":%s,"after":%s%s}}`,
		address, mode, action, side(before), side(after), strings.Join(append([]string{""}, more...), ","))
}

func compared(t *testing.T, options plan.Options, sections string, entries ...string) *Comparison {
	t.Helper()
	options.Secrets = &secret.Set{}
	text := `{"format_version":"1.2",` + sections + `"resource_changes":[` + strings.Join(entries, ",") + `]}`
	plans, err := plan.Parse(strings.NewReader(text), options)
	testbed.Must(t, err)
	return Compare(plans[0], explain.New(explain.Input{Plan: plans[0]}))
}

func expect(t *testing.T, c *Comparison, want *danger) {
	t.Helper()
	var got, wanted []string
	for _, h := range c.Hazards {
		got = append(got, h.Says)
	}
	if want != nil {
		wanted = []string{want.says}
	}
	testbed.Equal(t, "hazards", got, wanted)
}

func policy(statements ...string) string {
	return `"policy":` + strconv.Quote(`{"Statement":[`+strings.Join(statements, ",")+`]}`)
}

func statementOf(effect, principal, action, conditions string) string {
	return fmt.Sprintf(`{"Effect":%q,"Principal":{"AWS":%q},"Action":%q,"Resource":"*","Condition":{%s}}`, effect, principal, action, conditions)
}

func bucketPolicy(before, after string) string {
	return entry("aws_s3_bucket_policy.a", `"bucket":"a",`+policy(before), `"bucket":"a",`+policy(after))
}

const (
	ownRoot   = "arn:aws:iam::111111111111:root"
	otherRoot = "arn:aws:iam::999999999999:root"
	caller    = `"prior_state":{"values":{"root_module":{"resources":[` +
		`{"mode":"data","type":"aws_caller_identity","values":{"account_id":"111111111111"}}]}}},`
)

func TestWhichConditionsConfineAnyone(t *testing.T) {
	for conditions, want := range map[string]*danger{
		`"StringEquals":{"aws:PrincipalOrgID":"o-abc"}`:                    nil,
		`"StringEquals":{"AWS:SourceOwner":"111111111111"}`:                nil,
		`"StringEquals":{"kms:CallerAccount":"111111111111"}`:              nil,
		`"ArnLike":{"aws:SourceArn":"arn:aws:sns:*:111111111111:*"}`:       nil,
		`"ArnLike":{"aws:SourceArn":"arn:aws:s3:::shop-*"}`:                nil,
		`"ArnLike":{"aws:SourceArn":"arn:aws:s3:*:*:shop"}`:                nil,
		`"IpAddress":{"aws:SourceIp":["203.0.113.0/24"]}`:                  nil,
		`"StringEquals":{"aws:PrincipalAccount":"999999999999"}`:           toAccount,
		`"IpAddress":{"aws:SourceIp":["203.0.113.0/24","0.0.0.0/0"]}`:      toPublic,
		`"ArnLike":{"aws:PrincipalArn":"arn:aws:iam::*:role/app"}`:         toPublic,
		`"ArnLike":{"aws:SourceArn":"arn:aws:s3:::*"}`:                     toPublic,
		`"StringLike":{"aws:SourceVpce":"vpce-*"}`:                         toPublic,
		`"StringNotEquals":{"aws:PrincipalOrgID":"o-abc"}`:                 toPublic,
		`"ForAllValues:StringLike":{"aws:PrincipalOrgPaths":"o-abc/r-1/"}`: toPublic,
		`"StringLike":{"aws:Referer":"https://example.com/*"}`:             toPublic,
		`"Null":{"aws:SourceArn":"true"}`:                                  toPublic,
	} {
		t.Run(conditions, func(t *testing.T) {
			expect(t, compared(t, plan.Options{}, caller, bucketPolicy("", statementOf("Allow", "*", "s3:GetObject", conditions))), want)
		})
	}
}

func TestChangedStatements(t *testing.T) {
	const mfa, office = `"Bool":{"aws:MultiFactorAuthPresent":"true"}`, `"NotIpAddress":{"aws:SourceIp":["203.0.113.0/24"%s]}`
	allow := func(who, action, conditions string) string { return statementOf("Allow", who, action, conditions) }
	deny := func(action, conditions string) string { return statementOf("Deny", "*", action, conditions) }
	for name, c := range map[string]struct {
		before, after string
		want          *danger
	}{
		"an account as an ID":          {allow(otherRoot, "s3:GetObject", ""), allow("999999999999", "s3:GetObject", ""), nil},
		"a partner's further action":   {allow(otherRoot, "s3:GetObject", ""), allow(otherRoot, "s3:ListBucket", ""), nil},
		"a partner's wildcard":         {allow(otherRoot, "s3:GetObject", ""), allow(otherRoot, "s3:*", ""), wildcardRights},
		"the own account's wildcard":   {allow(ownRoot, "s3:GetObject", ""), allow(ownRoot, "s3:*", ""), nil},
		"the public's further action":  {allow("*", "s3:GetObject", ""), allow("*", "s3:PutObject", ""), toPublic},
		"the public narrowed to one":   {allow("*", "s3:GetObject", ""), allow(otherRoot, "s3:GetObject", ""), nil},
		"a condition added":            {allow(ownRoot, "s3:*", ""), allow(ownRoot, "s3:*", mfa), nil},
		"a condition lost":             {allow(ownRoot, "s3:*", mfa), allow(ownRoot, "s3:*", ""), conditionLost},
		"a condition made optional":    {allow(ownRoot, "s3:*", mfa), allow(ownRoot, "s3:*", strings.Replace(mfa, "Bool", "BoolIfExists", 1)), conditionLost},
		"a Deny widened":               {deny("s3:DeleteObject", ""), deny("s3:Delete*", ""), nil},
		"a Deny narrowed":              {deny("s3:*", ""), deny("s3:DeleteObject", ""), denyLost},
		"a Deny's further exception":   {deny("s3:*", fmt.Sprintf(office, "")), deny("s3:*", fmt.Sprintf(office, `,"198.51.100.7"`)), denyChanged},
		"a Deny that exempts everyone": {deny("s3:*", fmt.Sprintf(office, "")), deny("s3:*", fmt.Sprintf(office, `,"0.0.0.0/0"`)), denyLost},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, compared(t, plan.Options{}, caller, bucketPolicy(c.before, c.after)), c.want)
		})
	}
}

func TestAnAccountWhereTheOwnIsNotStated(t *testing.T) {
	gains := func(who string) string { return bucketPolicy("", statementOf("Allow", who, "s3:GetObject", "")) }
	const fields = `"role":"arn:aws:iam::111111111111:role/app"`
	function := entry("aws_lambda_function.a", fields, fields)
	expect(t, compared(t, plan.Options{}, "", gains(otherRoot)), toSomeAccount)
	expect(t, compared(t, plan.Options{}, "", gains(otherRoot), function), toUnfamiliarAccount)
	expect(t, compared(t, plan.Options{}, "", gains(ownRoot), function), nil)
}

func TestADenyGoesWithItsObjectOnly(t *testing.T) {
	lost := entry("aws_ecr_repository_policy.a", `"repository":"shop",`+policy(statementOf("Deny", "*", "ecr:*", "")), "")
	expect(t, compared(t, plan.Options{}, "", lost, entry("aws_ecr_repository.a", `"name":"shop"`, "")), nil)
	expect(t, compared(t, plan.Options{}, "", lost, entry("aws_cloudwatch_log_group.a", `"name":"shop"`, "")), denyLost)
}

func TestAMirroredPolicyDoesNotHideALostDeny(t *testing.T) {
	deny := statementOf("Deny", "*", "s3:*", "")
	mirror := `"bucket":"a",` + policy(deny)
	expect(t, compared(t, plan.Options{}, "", bucketPolicy(deny, ""), entry("aws_s3_bucket.a", mirror, mirror)), denyLost)
}

func refers(address, attribute, to string) string {
	return fmt.Sprintf(`"configuration":{"root_module":{"resources":[{"address":%q},{"address":%q,"expressions":{%q:{"references":[%q]}}}]}},`,
		to[:strings.LastIndex(to, ".")], address, attribute, to)
}

func TestAnInlinePolicyBecomesAManagedOne(t *testing.T) {
	text := policy(`{"Effect":"Allow","Action":"s3:*","Resource":"*"}`, `{"Effect":"Deny","Action":"s3:DeleteBucket","Resource":"*"}`)
	moved := func(role string) *Comparison {
		return compared(t, plan.Options{}, refers("aws_iam_role_policy_attachment.a", "policy_arn", "aws_iam_policy.a.arn"),
			entry("aws_iam_role_policy.a", `"role":"app",`+text, ""), entry("aws_iam_policy.a", "", `"name":"a",`+text),
			entry("aws_iam_role_policy_attachment.a", "", `"role":"`+role+`"`, `"after_unknown":{"policy_arn":true}`))
	}
	expect(t, moved("app"), nil)
	testbed.Equal(t, "to another role", moved("web").Hazards[1].Says, wildcardRights.says)
}

func TestALatePolicyWithoutItsSourceCode(t *testing.T) {
	late := func(marks string) *Comparison {
		return compared(t, plan.Options{}, refers("aws_iam_policy.a", "policy", "data.aws_iam_policy_document.a.json"),
			entry("data.aws_iam_policy_document.a", "", `"statement":[{"actions":["sqs:*"],"resources":["hush"]}]`),
			entry("aws_iam_policy.a", `"name":"a",`+policy(), `"name":"a"`, `"after_unknown":{"policy":true},"after_sensitive":{`+marks+`}`))
	}
	expect(t, late(""), wildcardRights)
	testbed.Equal(t, "shown", late("").Table().Changes[0].On, "`hush`")
	testbed.Equal(t, "sensitive", late(`"policy":true`).Table().Changes[0].On, "`"+secret.Placeholder+"`")
}

func TestALostDenialUncoversAnotherRule(t *testing.T) {
	rule := func(block string, priority, port int) string {
		return fmt.Sprintf(`"network":"a","priority":%d,"source_ranges":["0.0.0.0/0"],%q:[{"protocol":"tcp","ports":["%d"]}]`, priority, block, port)
	}
	lost := entry("google_compute_firewall.deny", rule("deny", 500, 22), "")
	for allow, want := range map[string]*danger{rule("allow", 1000, 22): blockLost, rule("allow", 100, 22): nil, rule("allow", 1000, 23): nil} {
		expect(t, compared(t, plan.Options{}, "", lost, entry("google_compute_firewall.allow", allow, allow)), want)
	}
}

func TestAnAdministratorWhoIsNotKnownYet(t *testing.T) {
	const role = `"role_definition_name":"Owner","scope":"/subscriptions/1"`
	assignment := entry("azurerm_role_assignment.a", `"principal_id":"a",`+role, role, `"after_unknown":{"principal_id":true}`)
	expect(t, compared(t, plan.Options{}, "", assignment), administratorUnknown)
}

func TestWhichRangesAreTheInternet(t *testing.T) {
	for text, want := range map[string]bool{
		"0.0.0.0/0": true, "128.0.0.0/1": true, "52.0.0.0/8": true, "::/0": true, "2000::/3": true,
		"10.0.0.0/8": false, "172.16.0.0/12": false, "203.0.113.7": false, "fd00::/8": false, "2001:db8::/32": false, "0.0.0.0/99": false,
	} {
		testbed.Equal(t, text, parseAddresses(text).isInternet(), want)
	}
}

func TestNoSecretIsShown(t *testing.T) {
	const hush = "hush-4f9a1c77"
	shown := func(c *Comparison) string {
		table, err := json.Marshal(c.Table())
		testbed.Must(t, err)
		return string(table) + c.Hazards[0].Evidence()
	}
	public := func(conditions string) string {
		return `"bucket":"a",` + policy(statementOf("Allow", "*", "s3:GetObject", conditions))
	}
	inBoth := public(`"StringEquals":{"` + hush + `":"` + hush + `"}`)
	testbed.Contains(t, shown(compared(t, plan.Options{}, "", entry("aws_s3_bucket_policy.a", "", inBoth))), hush)
	for name, c := range map[string]*Comparison{
		"marked": compared(t, plan.Options{}, "", entry("aws_s3_bucket_policy.a", "", inBoth, `"after_sensitive":{"policy":true}`)),
		"echoed": compared(t, plan.Options{}, "", entry("aws_s3_bucket_policy.a", "", inBoth),
			entry("random_password.a", "", `"result":"`+hush+`"`, `"after_sensitive":{"result":true}`)),
		"hidden":      compared(t, plan.Options{HideValues: true}, "", entry("aws_s3_bucket_policy.a", "", inBoth)),
		"external ID": compared(t, plan.Options{}, "", entry("aws_s3_bucket_policy.a", "", public(`"StringEquals":{"sts:ExternalId":"`+hush+`"}`))),
	} {
		if text := shown(c); strings.Contains(text, hush) {
			t.Errorf("%s: %s", name, text)
		}
	}
}

func TestTheTableIsBoundedAndStartsWithTheDanger(t *testing.T) {
	var entries []string
	for n := range mostRows + 9 {
		entries = append(entries, entry(fmt.Sprintf("google_project_iam_member.a%d", n), "",
			fmt.Sprintf(`"project":"a","role":"roles/viewer","member":"user:%d"`, n)))
	}
	entries = append(entries, entry("google_project_iam_member.z", "", `"project":"a","role":"roles/owner","member":"user:z"`))
	table := compared(t, plan.Options{}, "", entries...).Table()
	testbed.Equal(t, "rows and omitted", []int{len(table.Changes), table.Omitted}, []int{mostRows, 10})
	testbed.Equal(t, "first", table.Changes[0], report.AccessChange{
		Address: "google_project_iam_member.z", Change: report.AccessGained, Who: "`user:z`", What: "`roles/owner`",
	})
}

func TestLikeInstancesShareARow(t *testing.T) {
	var entries []string
	for n := range 30 {
		role := "roles/viewer"
		if n == 29 {
			role = "roles/browser"
		}
		entries = append(entries,
			entry(fmt.Sprintf("google_project_iam_member.a[%d]", n), "", fmt.Sprintf(`"project":"a","role":%q,"member":"user:%d"`, role, n)),
			entry(fmt.Sprintf("aws_iam_role_policy.own[%d]", n), "", fmt.Sprintf(`"role":"r%d",`, n)+
				policy(fmt.Sprintf(`{"Effect":"Allow","Action":"sqs:SendMessage","Resource":"q%d"}`, n))),
			entry(fmt.Sprintf("aws_iam_role_policy.shared[%d]", n), "", `"role":"app",`+
				policy(fmt.Sprintf(`{"Effect":"Allow","Action":"sns:Publish","Resource":"t%d"}`, n%2))))
	}
	var rows []string
	for _, row := range compared(t, plan.Options{}, "", entries...).Table().Changes {
		rows = append(rows, fmt.Sprintf("%s +%d: %s, %s, %s", row.Address, row.Like, row.Who, row.What, row.On))
	}
	slices.Sort(rows)
	testbed.Equal(t, "rows", rows, []string{
		"aws_iam_role_policy.own[0] +29: the role `r0`, the role `r1`, the role `r2`, the role `r3` and 26 more, " +
			"`sqs:SendMessage`, `q0` or what each instance names instead",
		"aws_iam_role_policy.shared[0] +29: the role `app`, `sns:Publish`, `t0` and `t1`",
		"google_project_iam_member.a[0] +28: `user:0`, `user:1`, `user:2`, `user:3` and 25 more, `roles/viewer`, ",
		"google_project_iam_member.a[29] +0: `user:29`, `roles/browser`, ",
	})
}

func TestAccessToADeletedThingIsNotListed(t *testing.T) {
	bucket := entry("aws_s3_bucket.a", `"bucket":"a","grant":[{"id":"owner","permissions":["FULL_CONTROL"]}]`, "")
	itsPolicy := entry("aws_s3_bucket_policy.a", `"bucket":"a",`+policy(statementOf("Allow", otherRoot, "s3:GetObject", "")), "")
	testbed.Equal(t, "with the bucket", compared(t, plan.Options{}, "", bucket, itsPolicy).Table(), nil)
	testbed.Equal(t, "the policy alone", len(compared(t, plan.Options{}, "", itsPolicy).Table().Changes), 1)

	acl := entry("aws_s3_bucket_acl.a", `"bucket":"a","access_control_policy":[{"owner":[{"id":"owner"}],"grant":[`+
		`{"grantee":[{"id":"owner"}],"permission":"FULL_CONTROL"},{"grantee":[{"id":"partner"}],"permission":"READ"}]}]`, "")
	testbed.Equal(t, "an ACL", compared(t, plan.Options{}, "", acl).Table().Changes, []report.AccessChange{
		{Address: "aws_s3_bucket_acl.a", Change: report.AccessLost, Who: "`partner`", What: "`READ`"},
	})
}

func TestOneMemberAmongThousands(t *testing.T) {
	binding := func(more string) string {
		var members []string
		for n := range 20 * mostPeers {
			members = append(members, fmt.Sprintf(`"user:%d"`, n))
		}
		return `"project":"a","role":"roles/owner","members":[` + more + strings.Join(members, ",") + `]`
	}
	c := compared(t, plan.Options{}, "", entry("google_project_iam_binding.a", binding(""), binding(`"user:new",`)))
	expect(t, c, administratorRights)
	testbed.Equal(t, "changes", len(c.Table().Changes), 1)
}

func TestAnAzureRoleByItsNameAndThenItsID(t *testing.T) {
	const rest = `"principal_id":"a","scope":"/subscriptions/1","role_definition_id":"/subscriptions/1/roleDefinitions/acdd72a7"`
	c := compared(t, plan.Options{}, "", entry("azurerm_role_assignment.a", `"role_definition_name":"Reader",`+rest, rest,
		`"after_unknown":{"role_definition_name":true}`))
	testbed.Equal(t, "table", c.Table(), nil)
}

func TestADenyThatMayBeInANewPolicy(t *testing.T) {
	expect(t, compared(t, plan.Options{}, "", entry("aws_s3_bucket_policy.old", `"bucket":"a",`+policy(statementOf("Deny", "*", "s3:*", "")), ""),
		entry("aws_s3_bucket_policy.new", "", `"bucket":"a"`, `"after_unknown":{"policy":true}`)), denyChanged)
}

func TestSharesInOneText(t *testing.T) {
	for accounts, want := range map[string]*danger{"All": toPublic, "111111111111,999999999999": toAccount, "111111111111": nil} {
		expect(t, compared(t, plan.Options{}, caller, entry("aws_ssm_document.a", "", `"permissions":{"account_ids":"`+accounts+`"}`)), want)
	}
}
