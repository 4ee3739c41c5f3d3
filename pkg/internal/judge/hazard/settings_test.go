package hazard

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

func TestALoweredSettingIsNamedUnlessItsTextIsSecret(t *testing.T) {
	const layout = `{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [{
		"address": "aws_msk_configuration.a", "mode": "managed", "type": "aws_msk_configuration", "name": "a",
		"change": {"actions": ["update"], "before": {"server_properties": "log.retention.hours=168"},
		"after": {"server_properties": %q}, "after_sensitive": {"server_properties": %t}}}]}`
	for _, c := range []struct {
		after     string
		sensitive bool
		evidence  string
	}{
		{"log.retention.hours=12", false, "`server_properties` lowers `log.retention.hours` from `\"168\"` to `\"12\"`"},
		{"log.retention.hours=12", true, "`server_properties` changes"},
		{"#log.retention.hours=12\nlog.retention.hours=168", false, ""},
	} {
		plans, err := plan.Parse(strings.NewReader(fmt.Sprintf(layout, c.after, c.sensitive)), plan.Options{Secrets: &secret.Set{}})
		testbed.Must(t, err)
		evidence := ""
		for _, h := range Find(plans[0], explain.New(explain.Input{Plan: plans[0]})) {
			evidence += h.Evidence()
		}
		testbed.Equal(t, c.after, evidence, c.evidence)
	}
}
