package review_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/app/review"
	"github.com/plangate/plangate/pkg/internal/judge/gate"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// worker is the service's engine. Every run uploads the same configuration, so it plans only for the first.
const worker = `#!/bin/sh
[ -e "$HOME/shown" ] || { [ "$1" = show ] && "$ENGINE" "$@" >"$HOME/shown"; } || exec "$ENGINE" "$@"
[ "$1" != show ] || exec cat "$HOME/shown"
`

const workspaceSecret = "walnut-harbour-lantern"

var runNumber = regexp.MustCompile(`-\d+`)

// A remoteRoot's plan replaces something that holds data, and shows a secret that only the workspace marks.
type remoteRoot struct {
	*testbed.Machine
	server *testbed.HCP
	front  *testbed.Front
	engine string
}

func newRemoteRoot(t *testing.T, settings testbed.HCPSettings) remoteRoot {
	applied := testbed.NewMachine(t, testbed.Terraform(t))
	applied.Write("main.tf", `resource "terraform_data" "app" {}`)
	applied.Apply("terraform")

	r := remoteRoot{Machine: testbed.NewMachine(t), front: &testbed.Front{Name: func(r *http.Request) string {
		return r.Method + " " + runNumber.ReplaceAllString(r.URL.Path, "")
	}}}
	r.engine, r.server = r.ReplayTerraform(), r.StartHCP()
	testbed.WriteFiles(t, r.Home, "worker", worker)
	settings.Engine, settings.Secrets = r.Home+"/worker", map[string]string{"word": workspaceSecret}
	r.server.Set("app", settings)
	r.server.SetState("app", testbed.ReadFile(t, applied.Path("terraform.tfstate")))
	r.server.Intercept(r.front.Serve)
	r.Write(".plangate.yml", r.TrustGateway()+"holds-data: [terraform_data]", "main.tf", fmt.Sprintf(`terraform {
  cloud {
    hostname     = %q
    organization = "acme"
    workspaces { name = "app" }
  }
}
variable "word" {}
resource "terraform_data" "app" { triggers_replace = var.word }`, testbed.HCPHost))
	r.Adopt()
	return r
}

func (r remoteRoot) review(t *testing.T, strike *testbed.Strike) {
	settings, err := config.Load(config.Source{Top: r.Dir})
	testbed.Must(t, err)
	before, earlier := testbed.Snapshot(t, r.Dir), len(r.server.Runs())
	var got *report.Report
	var log strings.Builder
	r.front.Under(t, strike, func(ctx context.Context) {
		got = review.Run(ctx, &checkout.Checkout{
			Repository: targets.Repository{Settings: settings, WorkDir: r.Dir, Top: r.Dir, Env: r.Env},
			Choice:     targets.Choice{Tool: r.engine},
			Secrets:    secret.FromEnvironment(nil), Progress: func(line string) { fmt.Fprintln(&log, line) },
		}, review.Options{FailOn: gate.OnBlock})
	})
	testbed.Must(t, json.NewEncoder(&log).Encode(got))
	if got.Verdict != report.Block && (got.Verdict != report.Error || strike.Name == "") {
		t.Errorf("the verdict is %s:\n%s", got.Verdict, &log)
	}
	testbed.Lacks(t, log.String(), workspaceSecret, testbed.HCPToken)
	for i, run := range r.server.Runs()[earlier:] {
		if i > 0 || !run.Speculative {
			t.Errorf("a run that is doubled or can be applied: %+v", run)
		}
	}
	testbed.Lacks(t, strings.Join(r.server.Writes(), "\n"), "lock", "state-versions", "apply")
	testbed.Equal(t, "the checkout", testbed.Snapshot(t, r.Dir), before)
	r.CheckNoCopyIsLeft(t)
}

// Runs that have to be stopped, and the listing of workspaces, are swept at the driver.
func TestFaultAtEachCallOfARemoteReview(t *testing.T) {
	for name, admin := range map[string]bool{"whole plan": true, "redacted plan": false} {
		t.Run(name, func(t *testing.T) {
			root := newRemoteRoot(t, testbed.HCPSettings{Admin: admin})
			testbed.SweepSample(t, testbed.FrontFaults, []testbed.Spell{testbed.Lasting}, root.review)
		})
	}
}
