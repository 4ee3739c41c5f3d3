package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestAnObjectMovesBetweenRoots(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.StartMoto()
	const user = `
resource "aws_iam_user" "deploy" { name = "deploy" }
`
	m.Write("old/main.tf", testbed.AWSProvider+user, "new/main.tf", testbed.AWSProvider+user+`import {
  to = aws_iam_user.deploy
  id = "deploy"
}`)
	m.In("old").Apply("terraform")

	m.Write("old/main.tf", testbed.AWSProvider)
	got, _ := review(m, 2, "old", "new")
	old := slices.IndexFunc(got.Roots, func(root report.Root) bool { return root.Dir == "old" })
	taken := finding(t, got.Roots[old], "same-object")
	testbed.Contains(t, taken.Summary+taken.Fix, "`new` imports the same object as `aws_iam_user.deploy`", "`removed` block")

	m.Write("old/main.tf", testbed.AWSProvider+`
removed {
  from = aws_iam_user.deploy
  lifecycle { destroy = false }
}`)
	got, result := review(m, 0, "old", "new")
	testbed.Contains(t, finding(t, got.Roots[old], "forgotten").Summary, "moves to `aws_iam_user.deploy` in `new`")
	testbed.Lacks(t, result.Stdout, "same-object", "Import it where")
}

func TestAnAttachmentThatIsCreatedFirstIsLost(t *testing.T) {
	testbed.OnlyInFullSweep(t)
	t.Parallel()
	m := testbed.NewMachine(t, testbed.Terraform(t))
	m.StartMoto()
	// A new release defers the data source, which replaces the attachment by an equal one.
	write := func(release, createFirst string) {
		m.Write("main.tf", testbed.AWSProvider+strings.NewReplacer("RELEASE", release, "FIRST", createFirst).Replace(`
resource "terraform_data" "setup" { input = RELEASE }
data "aws_partition" "here" { depends_on = [terraform_data.setup] }
resource "aws_iam_user" "node" { name = "node" }
resource "aws_iam_policy" "join" {
  name   = "join"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "eks:ListClusters", Resource = "*" }] })
}
resource "aws_iam_user_policy_attachment" "node" {
  user       = aws_iam_user.node.name
  policy_arn = "arn:${data.aws_partition.here.partition}:iam::123456789012:policy/${aws_iam_policy.join.name}"
  lifecycle { create_before_destroy = FIRST }
}`))
	}
	write("1", "false")
	m.Apply("terraform")

	write("2", "false")
	got, _ := review(m, 0, ".")
	testbed.Lacks(t, finding(t, got.Roots[0], "forced-replacement").Fix, "create_before_destroy")

	write("2", "true")
	got, _ = review(m, 2, ".")
	testbed.Contains(t, finding(t, got.Roots[0], "same-object").Fix, "Drop `create_before_destroy`")

	m.Run("terraform", "apply", "-auto-approve")
	testbed.Contains(t, m.Run("terraform", "plan", "-no-color"), "aws_iam_user_policy_attachment.node will be created")
}
