// Package rules turns a plan and a lock into findings. Each rule is a descriptor beside its check, and a line in All.
package rules

import (
	"github.com/plangate/plangate/pkg/report"
)

// All has every built-in rule. Among findings of one severity, this is the order.
var All = []Rule{
	stateLocked,
	sharedState,
	stateInGit,
	rootRemoved,
	emptyState,
	unplanned,
	sameObject,
	dataLoss,
	massDestroy,
	missingMoved,
	indexShift,
	exposure,
	dataExpiry,
	willFail,
	irreversible,
	downtime,
	safeguardOff,
	rego,
	stillAttached,
	forcedReplacement,
	destroy,
	alreadyExists,
	notAttached,
	overwrite,
	checkFailed,
	drift,
	planIncomplete,
	settingsChanged,
	competingPR,
	lockUnknown,
	noLocking,
	localState,
	forgotten,
	notReady,
	earlyActivation,
	unpinnedProvider,
}

// Rule describes one check. Everything else that is said of a rule, in the docs and the schema too, follows from it.
type Rule struct {
	ID      string          `json:"id"`
	Default report.Severity `json:"default"`
	// Fires and Detail are the manual, for `plangate rules` and for the docs.
	Fires  string `json:"fires"`
	Detail string `json:"detail"`
	// Custom is set for a rule from the settings.
	Custom bool `json:"custom,omitempty"`
	// Scenario names the folder of testdata/scenarios from which the manual takes its example.
	Scenario string `json:"-"`
	Traits   Traits `json:"-"`

	// A rule has one or both of these: check looks at one root, and across at the other roots and pull requests.
	// Either may set a finding's severity, which then is the most that it gets.
	check  func(*Input) []report.Finding
	across func(Surroundings) []report.Finding
	// byAddress rules leave out what Input.excepted has. The others are about the whole root.
	byAddress    bool
	noExceptions bool
}

// IDs lists the built-in rules' names.
func IDs() []string {
	return IDsOf(All)
}

// Reserved has the IDs of the first release's rules. Only these are closed to custom rules: settings may have used any
// other before a built-in rule took it, and both rules then run.
var Reserved = []string{
	"already-exists", "competing-pr", "data-loss", "destroy", "drift", "early-activation", "empty-state",
	"forced-replacement", "forgotten", "index-shift", "local-state", "lock-unknown", "mass-destroy", "missing-moved",
	"no-locking", "not-attached", "not-ready", "overwrite", "plan-incomplete", "root-removed", "settings-changed",
	"shared-state", "state-in-git", "state-locked", "still-attached", "unpinned-provider",
}

// IDsOf lists some rules' names.
func IDsOf(list []Rule) []string {
	ids := make([]string, len(list))
	for i, rule := range list {
		ids[i] = rule.ID
	}
	return ids
}
