package rules

import (
	"regexp"
	"slices"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// By convention, these are the values with which a chart makes volume claims or custom resource definitions.
var (
	storingSetting = regexp.MustCompile(`(^|\.)((persistence|persistentVolume|crds)\.enabled|installCRDs)$`)
	storingValues  = regexp.MustCompile(`\b((persistence|persistentVolume|crds)"?:[\s{]*"?enabled|installCRDs)"?:\s*"?true`)
)

// checkReleases only warns, as a plan does not show what a chart made, nor what Helm is told to keep.
func checkReleases(in *Input) (findings []report.Finding) {
	for _, g := range fold(in.unexcepted(in.Plan.Resources), func(r *plan.Resource) (string, bool) {
		return "", r.Type == "helm_release" && r.Destroyed() && in.Policy.dataIn(r) == "" && asksForStorage(r.Before())
	}) {
		finding := in.finding(g, in.fate(g)+" The chart's values ask for volumes or custom resource definitions, and "+
			"uninstalling it may delete those with their data.",
			"Check that they have the annotation `helm.sh/resource-policy: keep`, or back the data up first.")
		finding.Severity = report.SeverityWarn
		findings = append(findings, finding)
	}
	return findings
}

func asksForStorage(release plan.Value) bool {
	inValues := func(values plan.Value) bool { return storingValues.MatchString(values.Plain()) }
	return slices.ContainsFunc(release.Collect("values"), inValues) || slices.ContainsFunc(release.Collect("set"), func(set plan.Value) bool {
		return storingSetting.MatchString(set.Field("name").Plain()) && set.Field("value").Plain() == "true"
	})
}
