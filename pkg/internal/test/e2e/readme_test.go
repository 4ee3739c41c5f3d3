package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// shop takes its values from YAML, so that only an experiment can tell which edit has which effect.
const shop = `locals {
  settings = yamldecode(file("${path.module}/settings.yml"))
}

resource "aws_dynamodb_table" "orders" {
  name         = "${local.settings.prefix}-orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = local.settings.log_days
}
`

func TestDocsOpenWithARealComment(t *testing.T) {
	t.Parallel()
	j := newJob(t, testbed.Terraform(t))
	j.StartMoto()
	j.Write(".gitignore", leftovers, "prod/main.tf", shop, "prod/settings.yml", "prefix: shop\nlog_days: 365\n",
		"prod/providers.tf", testbed.AWSProvider+testbed.S3Backend("prod", "use_lockfile = true\nregion = \"us-east-1\""))
	j.In("prod").Apply("terraform")
	base := j.Commit()
	j.Write("prod/settings.yml", "prefix: store\nlog_days: 30\n")
	j.github.Open(j.Machine, base, j.Commit())
	j.step(2)

	comment := strings.ReplaceAll(j.comment().Body, j.github.Head[:7], "1a2b3c4")
	testbed.Contains(t, comment, "data-expiry", "Without the edit at [`prod/settings.yml:1`]")
	j.Run(plangate, "init")
	showOutputs(t, testbed.ProjectPath("README.md"), map[string]string{
		"comment":  asQuote(regexp.MustCompile(`(?s)<details.*</details>\n\n`).ReplaceAllString(comment, "")),
		"workflow": writtenWorkflow(j.Machine, reviewWorkflow),
	})
}
