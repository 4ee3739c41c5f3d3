package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// updating is an update of x_y.a, in which `pin` is sensitive.
func updating(after, unknown string) string {
	return testbed.ChangeJSON("x_y.a", "update", `"before":{"days":365,"size":1}`, `"after":`+after, `"after_unknown":`+unknown, `"after_sensitive":{"pin":true}`)
}

func TestStrictVerify(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	with := func(fields string) string { return updating(`{"size":1,"days":365,`+fields+`}`, "{}") }
	days := func(n int) string { return updating(fmt.Sprintf(`{"days":%d,"size":1}`, n), "{}") }
	policy := func(effect string) string {
		return with(`"doc":"{\"password\":\"correct-horse\",\"effect\":\"` + effect + `\"}"`)
	}
	long := strings.Repeat("a line\\n", 900)
	unknownDays := updating(`{"size":1}`, `{"days":true}`)
	unknownMember := updating(`{"size":1,"days":365,"groups":["m",null]}`, `{"groups":[false,true]}`)
	for name, c := range map[string]struct {
		reviewed, now, settings string
		code                    int
		says                    string
	}{
		"the same":          {days(400), days(400), "", 0, ""},
		"a number as text":  {days(400), updating(`{"days":"400","size":1}`, "{}"), "", 0, ""},
		"nothing left":      {days(400), "", "", 0, ""},
		"another value":     {days(400), days(1), "", 2, "The change to `x_y.a` differs from the reviewed one in `days`."},
		"another attribute": {days(400), updating(`{"days":400,"size":2}`, "{}"), "", 2, "reviewed one in `size`."},
		"another resource":  {days(400), days(400) + "," + testbed.ChangeJSON("x_y.b", "create"), "", 2, "`x_y.b` is created or updated"},
		"none reviewed":     {"", days(400), "", 2, "`x_y.a` is created or updated"},
		"now known":         {unknownDays, days(1), "", 0, ""},
		"now unknown":       {days(400), unknownDays, "", 2, "in `days`."},
		"a set, now known":  {unknownMember, with(`"groups":["a","m"]`), "", 0, ""},
		"another set":       {unknownMember, with(`"groups":["a","z"]`), "", 2, "in `groups`."},
		"in long text":      {with(`"text":"` + long + `1"`), with(`"text":"` + long + `2"`), "", 2, "in `text`."},
		"a secret":          {with(`"pin":"1234"`), with(`"pin":"9999"`), "", 0, "`x_y.a.pin` could not be compared"},
		"a new secret":      {days(400), updating(`{"days":400,"size":1,"pin":"1"}`, "{}"), "", 2, "in `pin`."},
		"beside a secret":   {policy("Deny"), policy("Allow"), "", 2, "in `doc`."},
		"values hidden":     {days(400), days(1), "show-values: false", 0, "the settings hide, so `x_y.a.days` could not"},
	} {
		m.Write(".plangate.yml", c.settings, "reviewed.json", testbed.PlanJSON(c.reviewed), "now.json", testbed.PlanJSON(c.now))
		_, result := review(m, 0, "--plan=reviewed.json")
		m.Write("report.json", result.Stdout)
		verified := m.Start(plangate, "verify", "--strict", "--report=report.json", "--plan=now.json", "--format=json").Finish()
		testbed.Equal(t, name, verified.Code, c.code)
		testbed.Contains(t, verified.Stdout, c.says)
		if c.says == "" {
			testbed.Lacks(t, verified.Stdout, "uncompared")
		}
	}
}

func TestReportIsTheSameForAnySecret(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	reportWith := func(secret string) string {
		values := `{"pin":"S","password":"S-1","url":"https://u:S-1@host","user_data":"echo S","doc":"{\"token\":\"S-2\"}","tags":{"S":"x"}}`
		m.Write("plan.json", testbed.PlanJSON(updating(strings.ReplaceAll(values, "S", secret), "{}")))
		_, result := review(m, 0, "--plan=plan.json")
		return result.Stdout
	}
	testbed.Equal(t, "the report", reportWith("hunter22"), reportWith("sesame99"))
}

func TestStrictVerifyRefusesAReportWithoutValues(t *testing.T) {
	t.Parallel()
	m := testbed.NewMachine(t)
	m.Write("plan.json", testbed.PlanJSON(updating(`{"days":400}`, "{}")))
	earlier, _ := review(m, 0, "--plan=plan.json")
	earlier.Roots[0].Planned = nil
	text, err := json.Marshal(earlier)
	testbed.Must(t, err)
	m.Write("report.json", string(text))
	m.Expect(0, plangate, "verify", "--report=report.json", "--plan=plan.json")
	testbed.Contains(t, m.Expect(1, plangate, "verify", "--strict", "--report=report.json", "--plan=plan.json").Output(), "did not record the values")
}

func TestStrictVerifyFromTheRecord(t *testing.T) {
	t.Parallel()
	for others, says := range map[int]string{0: "in `days`", 1000: "`x_y.a` differs", 5000: "too much to record one by one"} {
		j := newJob(t)
		for _, days := range []string{"400", "1"} {
			changes := []string{updating(`{"size":1,"days":`+days+`}`, "{}")}
			for i := range others {
				changes = append(changes, testbed.ChangeJSON(fmt.Sprintf("x_y.b[%d]", i), "update", `"before":{"n":0}`, `"after":{"n":1}`))
			}
			j.Write(days+".json", testbed.PlanJSON(changes...))
		}
		j.step(0, "plan-file=400.json")
		j.github.MergedAs = strings.Repeat("c", 40)
		j.event, j.payload = "push", testbed.Object{"ref": "refs/heads/main", "after": j.github.MergedAs}
		j.step(0, "command=verify", "strict=true", "plan-file=400.json")
		j.step(0, "command=verify", "plan-file=1.json")
		testbed.Contains(t, strings.ReplaceAll(j.step(2, "command=verify", "strict=true", "plan-file=1.json"), "`", ""), strings.ReplaceAll(says, "`", ""))
	}
}
