package scenarios

import (
	"slices"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func exampleRules(t *testing.T, name string) string {
	return testbed.ReadFile(t, testbed.ProjectPath("examples", "rules", name+".yml"))
}

// Every other resource of the scenario is a near miss. A question mark is for undecided.
func TestExampleRules(t *testing.T) {
	for name, want := range map[string]string{
		"required-tags":       "aws_sns_topic.alerts aws_sqs_queue.late_keys? aws_sqs_queue.late_value? aws_sqs_queue.untagged",
		"protected-addresses": "aws_vpc.main",
		"no-iam":              "aws_iam_user.deploy",
		"open-security-group": "aws_security_group.late? aws_security_group.v6 aws_security_group.widened aws_security_group_rule.v4 aws_security_group_rule.v6 " +
			"aws_vpc_security_group_ingress_rule.v4 aws_vpc_security_group_ingress_rule.v6",
	} {
		args := scenario{"house-rules"}.checkOut(t)
		write(t, ".plangate.yml", exampleRules(t, name)+"rules: {forced-replacement: off, exposure: off}\n")
		got := reportOf(t, 2, append(args, "--fail-on=warn")...)
		var flagged []string
		for _, f := range got.Roots[0].Findings {
			addresses := strings.Join(f.Addresses, " ")
			if strings.Contains(f.Summary, "not known in full") {
				addresses += "?"
			}
			flagged = append(flagged, addresses)
			testbed.Equal(t, "the file", f.File, "main.tf")
		}
		slices.Sort(flagged)
		testbed.Equal(t, name, strings.Join(flagged, " "), want)
	}
}

func TestUnknownIngressPassesOnlyIfTheBlockSetsNone(t *testing.T) {
	args := scenario{"house-rules"}.checkOut(t)
	write(t, ".plangate.yml", exampleRules(t, "open-security-group"),
		"main.tf", "resource \"aws_security_group\" \"bare\" {\n dynamic \"ingress\" {\n for_each = aws_vpc.main.tags\n content {}\n }\n}\n")
	for _, args := range [][]string{args, scenario{"house-rules"}.planOnly()} {
		got := reportOf(t, 2, args...)
		testbed.Contains(t, strings.Join(named(got.Roots[0], "open-security-group"), " "), "aws_security_group.bare")
	}
}

func TestTheCommentShowsAnException(t *testing.T) {
	args := scenario{"database"}.checkOut(t)
	plain := reportOf(t, 2, args...)
	const settings = "exceptions: [{rule: data-loss, address: aws_db_instance.orders, reason: It is restored from a dump, expires: YEAR-01-31}]\n"
	write(t, ".plangate.yml", strings.Replace(settings, "YEAR", "2999", 1))
	visible, _, _ := strings.Cut(review(t, "markdown", args).exits(t, 0).stdout, "<details>")
	testbed.Contains(t, visible, "Excepted through 2999-01-31: It is restored from a dump.")
	testbed.Contains(t, review(t, "sarif", args).exits(t, 0).stdout, `"justification": "It is restored from a dump"`)
	printed := review(t, "json", args).exits(t, 0).stdout
	testbed.Equal(t, "the risk ID", decode[report.Report](t, printed).RiskID, "")
	fitsReportSchema(t, printed)

	write(t, ".plangate.yml", strings.Replace(settings, "YEAR", "2020", 1))
	testbed.Contains(t, review(t, "markdown", args).exits(t, 2).stdout, "An exception expired after 2020-01-31", plain.RiskID)
}

// For each rule that takes addresses, excepting one leaves exactly the others.
func TestExceptionsTakeOutOneAddress(t *testing.T) {
	for rule, name := range map[string]string{
		"data-loss": "database", "mass-destroy": "cascade", "missing-moved": "count-to-for-each", "index-shift": "index-shift", "forced-replacement": "cascade",
		"destroy": "mass-destroy", "already-exists": "name-clash", "drift": "drift", "forgotten": "every-action",
	} {
		args := scenario{name}.checkOut(t)
		args = append(args, "--fail-on=never")
		plain := reportOf(t, 0, args...)
		excepted := finding(t, plain.Roots[0], rule).Addresses[0]
		write(t, ".plangate.yml", "exceptions: [{rule: "+rule+", address: '"+excepted+"', reason: Agreed}]\n")
		got := reportOf(t, 0, args...)
		var notes, rest report.Root
		for _, f := range got.Roots[0].Findings {
			if f.Exception != nil {
				notes.Findings = append(notes.Findings, f)
			} else {
				rest.Findings = append(rest.Findings, f)
			}
		}
		testbed.Equal(t, rule+" excepted", named(notes, rule), []string{excepted})
		testbed.Equal(t, rule, named(rest, rule), slices.DeleteFunc(named(plain.Roots[0], rule), func(address string) bool { return address == excepted }))
		if finding(t, plain.Roots[0], rule).Severity == report.SeverityBlock && got.RiskID == plain.RiskID {
			t.Errorf("%s: the risk ID still covers %s", rule, excepted)
		}
	}
}

func TestConditionsPrintNoSecret(t *testing.T) {
	args := scenario{"database"}.checkOut(t)
	write(t, ".plangate.yml", `custom-rules:
  - {id: short, match: {type: aws_db_instance}, condition: length(after.password) < 16, message: Too short}
  - {id: broken, match: {type: aws_db_instance}, condition: 'before[after.password] == 1', message: Broken}
`)
	for _, format := range []string{"terminal", "markdown", "json", "sarif"} {
		output := review(t, format, args).exits(t, 2).all()
		testbed.Contains(t, output, "Too short. The plan replaces", "the condition fails at")
		testbed.Lacks(t, output, "canary-db")
	}
}
