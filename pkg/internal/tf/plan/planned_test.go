package plan

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

// Stored reports and records are compared with the plans of later releases.
func TestPlannedIsPinned(t *testing.T) {
	change := testbed.ChangeJSON("x_y.a", "update", `"before":{"days":365,"db":{"password":"old-secret"}}`,
		`"after":{"days":400,"db":{"password":"old-secret","ports":[1,"a"]},"pin":"1"}`, `"after_unknown":{"id":true}`, `"after_sensitive":{"pin":true}`)
	plans, err := Parse(strings.NewReader(testbed.PlanJSON(change)), Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	testbed.Equal(t, "the values", plans[0].Planned(), []report.Planned{{
		Attributes: []string{"days", "db", "id", "pin"}, Unknown: []string{"/id"}, Secret: []string{"/db/ports/0", "/pin"}, Kept: []string{"/db/password"},
		Objects: "mJTS9SdkiOJn", Hints: "sYRI3F2YpNI=",
	}})
}
