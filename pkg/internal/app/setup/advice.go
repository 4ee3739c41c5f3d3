package setup

import (
	"cmp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// Advice says what was chosen and what is left to do, as lines of prose.
func (r *Repository) Advice() []string {
	jobs := "one job"
	if r.matrix() {
		jobs = "a job matrix"
	}
	place := "in a container"
	if r.native() {
		place = "on the runner itself"
	}
	lines := []string{"The review covers " + prose.Count(r.plans, "root") + " in " + jobs + ", and plans " + place + "."}
	if r.atlantis != "" {
		lines = append(lines, "The projects of "+prose.Code(r.atlantis)+" were read.")
	}
	if r.python && r.onEnterpriseServer() {
		lines = append(lines, "A module runs Python, which the container lacks.")
	}
	if r.plans > mostInOneJob && r.onEnterpriseServer() {
		lines = append(lines, "There is no job matrix, as its artifact actions do not run on GitHub Enterprise Server.")
	}
	if len(r.submodules) > 0 {
		lines = append(lines, "The workflow checks out submodules, for "+prose.Codes(r.submodules, 5)+
			". If one is private, give `actions/checkout` a `token` that can read it.")
	}
	if r.uses(nil, "gcs", "azurerm") {
		lines = append(lines,
			"A login that only reads cannot start a state on gcs or azurerm. Run the engine's `init` once in each new root.")
	}
	if r.registration.oldWay && r.registration.newWay {
		lines = append(lines,
			"The roots differ in how azurerm is kept from registering resource providers. Set that in each provider block.")
	}
	if r.tofu {
		lines = append(lines, "It uses OpenTofu, as this machine does.")
	}
	if r.uses(nil, "local") {
		lines = append(lines,
			"A root keeps its state in a local file. Unless the runner has that file, all of it is planned as new.")
	}
	if names := r.withoutLogin(); len(names) > 0 {
		lines = append(lines, "Add to the workflow any credentials for "+prose.Codes(names, 10)+".")
	}
	if r.uses(nil, "") {
		lines = append(lines, "The backend of a Terragrunt unit could not be told. Check that the workflow logs in to it.")
	}
	var needs []string
	for _, l := range r.logins() {
		needs = append(needs, l.needs...)
	}
	branch := ""
	if r.branch != "" {
		branch = prose.Code(r.branch)
	}
	var proposed []string
	for _, e := range r.production {
		proposed = append(proposed, e.line())
	}
	settings := prose.Code(r.settingsFile())
	return slices.Concat(lines,
		list("The plans:", r.listing...),
		list("Still open:", r.open...),
		list("These look like production. To block what only warns elsewhere, add them under `roots` in "+settings+":",
			proposed...),
		list("Set these under Settings > Secrets and variables > Actions:", needs...),
		list("Add a rule for "+cmp.Or(branch, "the default branch")+" under Settings > Rules > Rulesets:",
			"Require a pull request before merging.",
			"Require the status check `plangate`. If you take pull requests from forks, require the job `review` instead.",
			"Require branches to be up to date, or use the merge queue.",
			"Require review from code owners, and give `.github/` and "+settings+" an owner."),
		[]string{"", "Comment commands work once the workflows are on that branch."})
}

func list(title string, items ...string) []string {
	if len(items) == 0 {
		return nil
	}
	lines := []string{"", title}
	for _, item := range items {
		lines = append(lines, "- "+item)
	}
	return lines
}
