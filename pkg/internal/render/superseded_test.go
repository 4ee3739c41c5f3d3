package render

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestADeletedClusterIsOneFinding(t *testing.T) {
	for _, kind := range []string{"aws_eks_cluster", "google_container_cluster", "azurerm_kubernetes_cluster"} {
		comment := Markdown(reviewed(t, testbed.PlanJSON(testbed.ChangeJSON(kind+".a", "delete", `"before":{"name":"a"}`))), page)
		testbed.Contains(t, comment, "stops all that runs on it", "<sub>data-loss</sub>")
		testbed.Lacks(t, comment, "<sub>downtime</sub>")
	}
}

func TestAnUpdateThatLosesDataStillTellsOfItsDowntime(t *testing.T) {
	comment := Markdown(reviewed(t, testbed.PlanJSON(testbed.ChangeJSON("aws_db_instance.a", "update",
		`"before":{"backup_retention_period":7,"instance_class":"db.t3.small"},`+
			`"after":{"backup_retention_period":0,"instance_class":"db.t3.large"}`))), page)
	testbed.Contains(t, comment, "<sub>data-loss</sub>", "<sub>downtime</sub>")
}
