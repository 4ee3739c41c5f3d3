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

// The provider plans no kubernetes_manifest without a cluster, so these plans are written out.
func TestRowsReadIntoAManifest(t *testing.T) {
	const layout = `{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [{
		"address": "kubernetes_manifest.a", "mode": "managed", "type": "kubernetes_manifest", "name": "a",
		"change": {"actions": ["update"], "before": {"manifest": {"spec": %s}}, "after": {"manifest": {"spec": %s}}}}]}`
	for _, c := range []struct{ before, after, row string }{
		{`{"replicas": 3}`, `{"replicas": 0}`, "scaled-to-zero"},
		{`{"replicas": 3}`, `{"replicas": 2}`, ""},
		{`{"type": "ClusterIP"}`, `{"type": "LoadBalancer"}`, "service-public"},
		{`{"type": "ClusterIP"}`, `{"type": "LoadBalancer", "loadBalancerSourceRanges": ["10.0.0.0/8"]}`, ""},
		{`{"persistentVolumeReclaimPolicy": "Retain"}`, `{"persistentVolumeReclaimPolicy": "Delete"}`, "volume-not-retained"},
	} {
		plans, err := plan.Parse(strings.NewReader(fmt.Sprintf(layout, c.before, c.after)), plan.Options{Secrets: &secret.Set{}})
		testbed.Must(t, err)
		var rows []string
		for _, h := range Find(plans[0], explain.New(explain.Input{Plan: plans[0]})) {
			rows = append(rows, h.Kind)
		}
		testbed.Equal(t, c.after, strings.Join(rows, " "), c.row)
	}
}
