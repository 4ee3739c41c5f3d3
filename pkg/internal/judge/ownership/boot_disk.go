package ownership

import (
	"github.com/plangate/plangate/pkg/internal/judge/hazard"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// bootDisks finds the disks that have a resource of their own, which stays, and yet go with their instance.
func (x *root) bootDisks() (found []hazard.Hazard) {
	for _, r := range x.byType["google_compute_instance"] {
		boot := before(r).Get("boot_disk.0")
		if !deletes(r) || boot.Field("auto_delete").Plain() != "true" {
			continue
		}
		source := boot.Field("source").Plain()
		for _, disk := range x.byName("google_compute_disk")[lastStep(source)] {
			if !stays(disk) || !sameName(before(disk).Field("id").Plain(), source) {
				continue
			}
			found = append(found, hazard.Hazard{
				Rule: hazard.DataLoss, Kind: "boot-disk", Resource: r, Others: []*plan.Resource{disk},
				Danger: "deletes a disk with its instance", Revert: hazard.RevertLoses,
				Says: deletion(r) + " also deletes its boot disk " + prose.Code(disk.Block) +
					", which the plan shows as staying, because `auto_delete` is on",
				Safer: "Switch the disk's auto-delete off first, with `gcloud compute instances set-disk-auto-delete`, " +
					"and set `auto_delete = false`.",
			})
		}
	}
	return found
}
