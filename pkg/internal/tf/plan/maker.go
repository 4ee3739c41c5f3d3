package plan

import (
	"strings"

	"github.com/hashicorp/go-version"
)

var (
	firstOpenTofu = version.Must(version.NewVersion("1.6.0"))
	// Terraform's plans have `complete` from this version on. OpenTofu's do not.
	firstWithComplete = version.Must(version.NewVersion("1.8.0"))
)

// engineName is "Terraform" or "OpenTofu", which both call their version terraform_version.
// It is empty if the plan has no sign of either, or signs of both.
func (d *document) engineName() string {
	number, err := version.NewVersion(d.engineVersion)
	if err != nil {
		return ""
	}
	terraform := d.complete != nil || number.Core().LessThan(firstOpenTofu)
	// The timestamp shows that the plan is not one that a filter has cut down.
	tofu := d.complete == nil && d.hasAny("timestamp") && !number.Core().LessThan(firstWithComplete)
	if !terraform && !tofu {
		// Each engine looks for a provider in its own registry.
		for _, provider := range d.configuration.field("provider_config").fields() {
			name := provider.field("full_name").text
			terraform = terraform || strings.HasPrefix(name, "registry.terraform.io/hashicorp/")
			tofu = tofu || strings.HasPrefix(name, "registry.opentofu.org/")
		}
	}
	switch {
	case terraform == tofu:
		return ""
	case tofu:
		return "OpenTofu"
	}
	return "Terraform"
}
