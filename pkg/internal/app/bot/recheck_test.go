package bot

import (
	"strings"
	"testing"
	"time"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestFaultAtEachCallOfARecheck(t *testing.T) {
	t.Parallel()
	j := newJob(t)
	g := j.github
	// Two pull requests are red for a lock, so that a fault at one can be seen to spare the other.
	for run, head := range map[string]string{"41": g.Head, "42": g.AddPull(8).Head} {
		began := testbed.Status{SHA: head, Context: "plangate", State: "pending", URL: testbed.Site + "/actions/runs/" + run, Creator: testbed.Account(g.Login)}
		ended := began
		began.Created, ended.Created = g.Now(), g.Now()
		ended.State, ended.Description = "failure", marks{locked: true}.after("The state is locked")
		g.Statuses = append(g.Statuses, began, ended)
	}
	g.AddRun(41, "review", "failure", time.Now(), time.Now())
	g.AddRun(42, "review", "failure", time.Now(), time.Now())
	j.next("workflow_run", testbed.Object{"workflow_run": testbed.Object{}}, "command=recheck")

	testbed.Sweep(t, testbed.WireFaults, []testbed.Spell{testbed.Lasting, testbed.Outage}, func(t *testing.T, strike *testbed.Strike) {
		end := j.try(t, g, strike)
		reruns := strings.Join(end.github.Reruns, ", ")
		testbed.Equal(t, "statuses", end.github.Statuses, g.Statuses)
		testbed.Equal(t, "comments", end.github.Comments, nil)
		if strike.Name == "" || strike.Spell == testbed.Once && !strike.Cancels {
			testbed.Equal(t, "exit code", end.code, 0)
		}
		switch {
		case end.code == 0:
			testbed.Contains(t, reruns, "41 rerun", "42 rerun")
			testbed.Equal(t, "reruns", len(end.github.Reruns), 2)
		case strike.Spell == testbed.Lasting && strike.Call != "GET pulls" && reruns == "":
			t.Error("a fault at one pull request kept the other from its review")
		default:
			testbed.Contains(t, end.log, "::error")
		}
		if t.Failed() {
			t.Log(strings.Join(strike.Calls, "\n"), "\n", end.log)
		}
	})
}
