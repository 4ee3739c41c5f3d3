package rules

import (
	"fmt"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/test/fixture"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// editing explains the plan by a change to some files.
func editing(t *testing.T, before, change fixture.Files) func(*Input) {
	top, changes := fixture.Change(t, before, change)
	return func(in *Input) {
		in.Why = explain.New(explain.Input{Plan: in.Plan, Module: source.Load(top, source.Terraform), Top: top, Changes: changes})
	}
}

func proving(proof explain.Proof) func(*Input) {
	return func(in *Input) { in.Why.Prove(explain.Subject{Resource: in.Plan.Resources[0]}, proof) }
}

func replacedBy(attribute string) string {
	return testbed.ChangeJSON("aws_thing.a", "delete,create",
		fmt.Sprintf(`"before":{%[1]q:"real"},"after":{%[1]q:"planned"},"replace_paths":[[%[1]q]]`, attribute))
}

const thing = "resource \"aws_thing\" \"a\" {\n  size = \"planned\"\n}\n"

func TestAnotherProviderLeavesTheObjectBehind(t *testing.T) {
	const providers = "provider \"aws\" {\n  region = var.region\n}\nprovider \"aws\" {\n  alias = \"other\"\n}\nvariable \"region\" {}\n"
	const call = "module \"m\" {\n  source = \"./m\"\n%s}\n"
	before := fixture.Files{
		"providers.tf": providers, "terraform.tfvars": "region = \"one\"\n", "main.tf": thing, "call.tf": fmt.Sprintf(call, ""), "m/main.tf": thing,
	}
	for name, c := range map[string]struct {
		address string
		change  fixture.Files
		says    string
	}{
		"an alias": {"aws_thing.a", fixture.Files{"main.tf": "resource \"aws_thing\" \"a\" {\n  provider = aws.other\n}\n"},
			"the edit at `main.tf:2` changes the provider from `aws` to `aws.other`"},
		"a module's providers": {"module.m.aws_thing.a", fixture.Files{"call.tf": fmt.Sprintf(call, "  providers = { aws = aws.other }\n")},
			"the edit at `call.tf:3` changes the provider from `aws` to `aws.other`"},
		"a region": {"module.m.aws_thing.a", fixture.Files{"terraform.tfvars": "region = \"two\"\n"},
			"the `region` of the provider `aws` changes at `terraform.tfvars:1`"},
		"a role": {"aws_thing.a", fixture.Files{"providers.tf": "provider \"aws\" {\n  region = \"one\"\n  assume_role { role_arn = \"b\" }\n}\n"},
			"the `role_arn` of the provider `aws` changes at `providers.tf:3`"},
		"the same place": {"aws_thing.a", fixture.Files{"providers.tf": "provider \"aws\" {\n  region = \"one\"\n  max_retries = 2\n}\n"},
			"was deleted outside Terraform"},
	} {
		t.Run(name, func(t *testing.T) {
			vanished := testbed.WithFields(testbed.PlanJSON(testbed.ChangeJSON(c.address, "create")),
				`"resource_drift":[`+testbed.ChangeJSON(c.address, "delete")+`]`)
			var root report.Root
			root.Findings = check(t, vanished, editing(t, before, c.change), func(in *Input) { root.Changes = in.Plan.Changes() })
			testbed.Contains(t, root.Findings[0].Summary, c.says)
			headline := "leaves 1 resource behind, unmanaged"
			if name == "the same place" {
				headline = "undoes manual changes to 1 resource"
			}
			testbed.Equal(t, "the headline", driftHeadline(Extent{Roots: []report.Root{root}, Named: 1}), headline)
		})
	}
	moves := check(t, testbed.PlanJSON(replacedBy("region")), editing(t, before, fixture.Files{"terraform.tfvars": "region = \"two\"\n"}))
	testbed.Contains(t, moves[0].Summary, "the `region` of the provider `aws` changes at `terraform.tfvars:1`")
	testbed.Lacks(t, moves[0].Summary, "changes nothing")
}

func TestAProviderThatCannotBeReadInTheBaseIsNotSaidToChange(t *testing.T) {
	const provider = "provider \"aws\" {\n  region = \"one\"\n"
	mended := editing(t, fixture.Files{"providers.tf": provider, "main.tf": thing}, fixture.Files{"providers.tf": provider + "}\n"})
	vanished := testbed.WithFields(testbed.PlanJSON(testbed.ChangeJSON("aws_thing.a", "create")),
		`"resource_drift":[`+testbed.ChangeJSON("aws_thing.a", "delete")+`]`)
	testbed.Contains(t, check(t, vanished, mended)[0].Summary, "was deleted outside Terraform")
}

func TestAProviderUpgradeIsNamedUnlessAProofSaysOtherwise(t *testing.T) {
	const lock = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = %q\n}\n"
	upgrade := editing(t, fixture.Files{"main.tf": thing, source.LockFileName: fmt.Sprintf(lock, "5.9.0")},
		fixture.Files{source.LockFileName: fmt.Sprintf(lock, "6.0.0")})
	said := func(proof explain.Proof) string {
		return check(t, testbed.PlanJSON(replacedBy("size")), upgrade, proving(proof))[0].Summary
	}
	const versions = "the upgrade of the provider `aws` from `5.9.0` to `6.0.0`."
	testbed.Contains(t, said(explain.Proof{}), "The cause may be "+versions)
	testbed.Contains(t, said(explain.Proof{Edits: []report.Place{{File: source.LockFileName, Line: 2}}}), "The cause is "+versions)
	testbed.Lacks(t, said(explain.Proof{Edits: []report.Place{{File: "settings.yml", Line: 1}}}), "upgrade", "changes nothing")
	testbed.Lacks(t, said(explain.Proof{OnBase: true}), "upgrade", "changes nothing")
}

func TestWhatTheBasePlansIsDriftIfTheRefreshSaysSo(t *testing.T) {
	merged := testbed.PlanJSON(replacedBy("size"))
	drifted := testbed.WithFields(merged,
		`"resource_drift":[`+testbed.ChangeJSON("aws_thing.a", "update", `"before":{"size":"planned"},"after":{"size":"real"}`)+`]`)
	onBase := proving(explain.Proof{OnBase: true})
	testbed.Lacks(t, check(t, merged, onBase)[0].Summary, "drift")
	found := check(t, drifted, onBase)[0]
	testbed.Contains(t, found.Summary, "It is drift: `size` was changed outside Terraform")
	testbed.Equal(t, "pending, and the fix", []any{found.Pending, found.Fix}, []any{true, driftFix})
}

func TestAnOldMovedBlockIsNotBlamed(t *testing.T) {
	const config = "moved {\n  from = aws_thing.z\n  to   = aws_thing.a\n}\n" + thing
	findings := check(t, testbed.PlanJSON(testbed.ChangeJSON("aws_thing.b", "delete"), testbed.ChangeJSON("aws_thing.a", "create")),
		editing(t, fixture.Files{"main.tf": config, "b.tf": `resource "aws_thing" "b" {}`}, fixture.Files{"b.tf": "\n"}))
	testbed.Lacks(t, findings[0].Summary, "`moved`")
}

func TestAWrongMoveGetsNoSecondBlock(t *testing.T) {
	table := func(name string) string {
		return "resource \"aws_dynamodb_table\" \"" + name + "\" {\n  name = \"orders\"\n}\n"
	}
	const typo = "moved {\n  from = aws_dynamodb_table.odl\n  to   = aws_dynamodb_table.new\n}\n"
	findings := check(t, testbed.PlanJSON(
		testbed.ChangeJSON("aws_dynamodb_table.old", "delete", `"before":{"name":"orders"}`),
		testbed.ChangeJSON("aws_dynamodb_table.new", "create", `"after":{"name":"orders"}`),
	), editing(t, fixture.Files{"main.tf": table("old")}, fixture.Files{"main.tf": typo + table("new")}))
	clash := findings[len(findings)-1]
	testbed.Equal(t, "the advice", []string{clash.Rule, clash.Fix, clash.Snippet},
		[]string{"already-exists", "Correct the `moved` block at `main.tf:2` first.", ""})
}
