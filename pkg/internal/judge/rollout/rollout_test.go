package rollout

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
)

func created(name, after string, fields ...string) string {
	return testbed.ChangeJSON(name, "create", append(fields, `"after":`+after)...)
}

func deleted(name, before string) string {
	return testbed.ChangeJSON(name, "delete", `"before":`+before)
}

func kept(name, value string) string {
	return testbed.ChangeJSON(name, "no-op", `"before":`+value, `"after":`+value)
}

// An example is a plan, with its configuration if that matters, and a part of what is said of each resource.
type example struct {
	config  string
	changes []string
	want    map[string]string
}

func check(t *testing.T, find func(*Wiring) []Issue, examples map[string]example) {
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			plans, err := plan.Parse(strings.NewReader(testbed.PlanJSON(e.changes...)), plan.Options{Secrets: &secret.Set{}})
			testbed.Must(t, err)
			dir := t.TempDir()
			testbed.Must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(e.config), 0o644))
			why := explain.New(explain.Input{Plan: plans[0], Module: source.Load(dir, source.Terraform), Top: dir})
			said := map[string]string{}
			for _, issue := range find(New(plans[0], why)) {
				said[issue.Address] += issue.Says
			}
			testbed.Equal(t, "resources", slices.Sorted(maps.Keys(said)), slices.Sorted(maps.Keys(e.want)))
			for resource, words := range e.want {
				testbed.Contains(t, said[resource], words)
			}
		})
	}
}

func TestNotAttached(t *testing.T) {
	const aclBlock = `resource "aws_wafv2_web_acl" "site" {}` + "\n"
	acl := created("aws_wafv2_web_acl.site", `{}`, `"after_unknown":{"arn":true}`)
	function := kept("aws_lambda_function.f", `{"arn":"arn:f","function_name":"f"}`)
	subscription := created("aws_sns_topic_subscription.s", `{"endpoint":"arn:f"}`)
	permission := func(principal string) string {
		return created("aws_lambda_permission.p", `{"function_name":"f","principal":"`+principal+`"}`)
	}
	group := created("aws_lb_target_group.g", `{"arn":"arn:g"}`)
	check(t, (*Wiring).NotAttached, map[string]example{
		"an ACL alone": {
			config: aclBlock, changes: []string{acl},
			want: map[string]string{"aws_wafv2_web_acl.site": "protects nothing"},
		},
		"an ACL with its association": {
			config:  aclBlock + `resource "aws_wafv2_web_acl_association" "a" { web_acl_arn = aws_wafv2_web_acl.site.arn }`,
			changes: []string{acl, created("aws_wafv2_web_acl_association.a", `{}`, `"after_unknown":{"web_acl_arn":true}`)},
		},
		"an ACL that is handed to other roots": {
			config: aclBlock + `output "arn" { value = aws_wafv2_web_acl.site.arn }`, changes: []string{acl},
		},
		"an ACL that was always alone": {changes: []string{kept("aws_wafv2_web_acl.site", `{"arn":"arn:acl"}`)}},
		"an ACL that loses its association": {
			changes: []string{
				kept("aws_wafv2_web_acl.site", `{"arn":"arn:acl"}`),
				deleted("aws_wafv2_web_acl_association.a", `{"web_acl_arn":"arn:acl"}`),
			},
			want: map[string]string{"aws_wafv2_web_acl.site": "protects nothing"},
		},
		"a trigger with its permission": {changes: []string{function, subscription, permission("sns.amazonaws.com")}},
		"a trigger with another service's permission": {
			changes: []string{function, subscription, permission("s3.amazonaws.com")},
			want:    map[string]string{"aws_sns_topic_subscription.s": "calls `aws_lambda_function.f`, which does not allow that"},
		},
		"a trigger of a function that is managed elsewhere": {changes: []string{subscription}},
		"a target group without a listener": {
			changes: []string{group},
			want:    map[string]string{"aws_lb_target_group.g": "has no listener"},
		},
		"a target group without targets": {
			changes: []string{group, created("aws_lb_listener.l", `{"default_action":[{"target_group_arn":"arn:g"}]}`)},
			want:    map[string]string{"aws_lb_target_group.g": "has no targets"},
		},
	})
}

func TestStillAttached(t *testing.T) {
	certificate := deleted("aws_acm_certificate.c", `{"arn":"arn:c"}`)
	const listener, target = `{"certificate_arn":"arn:c"}`, `{"rule":"r"}`
	rule := deleted("aws_cloudwatch_event_rule.r", `{"name":"r","schedule_expression":"rate(1 day)","state":"ENABLED"}`)
	check(t, (*Wiring).StillAttached, map[string]example{
		"a certificate in use": {
			changes: []string{certificate, kept("aws_lb_listener.l", listener)},
			want:    map[string]string{"aws_acm_certificate.c": "while `aws_lb_listener.l` still uses it"},
		},
		"a certificate that is taken off in the same apply": {
			changes: []string{
				certificate, testbed.ChangeJSON("aws_lb_listener.l", "update", `"before":`+listener, `"after":{}`),
			},
			want: map[string]string{"aws_acm_certificate.c": "still uses it"},
		},
		"a certificate that goes with its user": {changes: []string{certificate, deleted("aws_lb_listener.l", listener)}},
		"a certificate whose successor comes first": {changes: []string{
			testbed.ChangeJSON("aws_acm_certificate.c", "create,delete", `"before":{"arn":"arn:c"}`),
			kept("aws_lb_listener.l", listener),
		}},
		"a rule that goes with its target": {changes: []string{rule, deleted("aws_cloudwatch_event_target.t", target)}},
		"a rule that leaves a target behind": {
			changes: []string{rule, deleted("aws_cloudwatch_event_target.t", target), kept("aws_cloudwatch_event_target.u", target)},
			want:    map[string]string{"aws_cloudwatch_event_rule.r": "while it is enabled"},
		},
		"a service that runs": {
			changes: []string{deleted("aws_ecs_service.s", `{"desired_count":2}`)},
			want:    map[string]string{"aws_ecs_service.s": "while it is scaled up"},
		},
		"a service that is scaled down": {changes: []string{deleted("aws_ecs_service.s", `{"desired_count":0}`)}},
		"a load balancer behind a name": {
			changes: []string{
				deleted("aws_lb.b", `{"dns_name":"b.example"}`), kept("aws_route53_record.www", `{"records":["b.example"]}`),
			},
			want: map[string]string{"aws_lb.b": "still points at it"},
		},
	})
}

func TestOverwrites(t *testing.T) {
	check(t, (*Wiring).Overwrites, map[string]example{
		"a parameter that may overwrite": {
			changes: []string{created("aws_ssm_parameter.p", `{"overwrite":true}`)},
			want:    map[string]string{"aws_ssm_parameter.p": "is created with `overwrite`"},
		},
		"a parameter that may not": {changes: []string{created("aws_ssm_parameter.p", `{"overwrite":false}`)}},
		"a validation record": {changes: []string{
			created("aws_route53_record.r", `{"allow_overwrite":true,"records":["_a.acm-validations.aws."]}`),
		}},
	})
}

func TestNotReady(t *testing.T) {
	check(t, (*Wiring).NotReady, map[string]example{
		"only what is new and slow": {
			changes: []string{
				created("aws_db_instance.new", `{}`), kept("aws_db_instance.old", `{}`), created("aws_sqs_queue.q", `{}`),
				created("aws_acm_certificate.c", `{"validation_method":"EMAIL"}`),
			},
			want: map[string]string{"aws_db_instance.new": "is a database", "aws_acm_certificate.c": "answers an e-mail"},
		},
	})
}

func TestEarlyActivation(t *testing.T) {
	const config = `resource "aws_db_instance" "db" {}
		resource "aws_ecs_service" "s" { depends_on = [aws_db_instance.db] }`
	running := created("aws_ecs_service.s", `{"desired_count":2}`)
	check(t, (*Wiring).EarlyActivation, map[string]example{
		"a service on a new database": {
			config: config, changes: []string{created("aws_db_instance.db", `{}`), running},
			want: map[string]string{"aws_ecs_service.s": "the same apply that creates `aws_db_instance.db`"},
		},
		"a service on a database that exists": {config: config, changes: []string{kept("aws_db_instance.db", `{}`), running}},
		"a service that starts scaled down": {
			config: config, changes: []string{created("aws_db_instance.db", `{}`), created("aws_ecs_service.s", `{"desired_count":0}`)},
		},
	})
}
