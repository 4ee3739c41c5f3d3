// Package holder tells a lock whose holder is at work from one that a dead run left behind.
package holder

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/plangate/plangate/pkg/internal/github"
	"github.com/plangate/plangate/pkg/internal/run/lock"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

const (
	// No plan takes this long.
	longestPlan = time.Hour
	// GitHub ends a job on its own runners after this long.
	longestJob = 6 * time.Hour
)

// Judge gathers the evidence about a root's lock.
type Judge struct {
	// Dir is the root.
	Dir string
	// SameState, if set, tells another checkout of the root.
	SameState func(dir string) bool
	// Runs is nil when GitHub is not at hand.
	Runs *Runs
}

// Examine fills in what can be said of a held lock's holder, unless the backend has said it.
func (j Judge) Examine(ctx context.Context, held report.Lock, now time.Time) report.Lock {
	if held.State != report.LockHeld || held.Holder != "" {
		return held
	}
	process, elsewhere := j.engineAt(held, now)
	if process != "" {
		held.Holder = report.Alive
		held.Evidence = "The engine's process " + process +
			" on this machine has been running in this root since before the lock was taken."
		return held
	}
	if note := lock.TraitsOf(held.Backend).ExpiryNote; note != "" {
		held.Evidence = note
		return held
	}
	if elsewhere {
		held.Evidence = "The lock was taken on this machine, where an engine has been at work on this state since before then."
		return held
	}
	if held.Created.IsZero() {
		return held
	}
	if j.Runs != nil && automated.MatchString(held.Who) {
		runs, err := j.Runs.at(ctx, held.Created)
		held = j.byRuns(held, runs, err)
		if held.Holder != "" {
			return held
		}
	}
	return byAge(held, now)
}

// automated matches the accounts that jobs run as.
// A run that merely coincides with a person's apply says nothing about it.
var automated = regexp.MustCompile(`(?i)^(\S*\\)?(root|ubuntu|ec2-user|azureuser|admin|nobody|docker|ci|` +
	`\S*(runner|github|actions|gha|deploy|build|terraform)\S*|run-\S+)?(@|$)`)

var endings = map[string]string{
	"failure":         "failed",
	"cancelled":       "was cancelled",
	"timed_out":       "timed out",
	"startup_failure": "failed",
}

func (j Judge) byRuns(held report.Lock, runs []github.Run, err error) report.Lock {
	going := slices.IndexFunc(runs, func(run github.Run) bool {
		// One that has only waited since, for an approval or a runner, holds nothing.
		return run.Status == "in_progress" || !run.Finished() && run.Updated.After(held.Created)
	})
	broken := slices.IndexFunc(runs, func(run github.Run) bool {
		// Calling a holder dead invites a release, so it takes more: the run outlasted the locking, and names an engine.
		outlastedLocking := !run.Updated.Before(held.Created.Truncate(time.Second))
		return endings[run.Conclusion] != "" && outlastedLocking && j.Runs.mentions(run, engineWords)
	})
	succeeded := slices.IndexFunc(runs, func(run github.Run) bool { return run.Conclusion == "success" })
	active := func(run github.Run) string {
		held.RunURL = run.URL
		return "A run of " + prose.Code(cmp.Or(run.Name, run.Path)) + " was active when the lock was taken, and "
	}
	switch {
	case going >= 0:
		held.Holder = report.LikelyAlive
		held.Evidence = active(runs[going]) + "still runs."
	case err != nil:
		held.Evidence = "The workflow runs could not be read, which takes `actions: read`."
	case broken >= 0:
		held.Holder = report.LikelyDead
		held.Evidence = active(runs[broken]) + endings[runs[broken].Conclusion] +
			". No other run of that time is still going."
	case succeeded >= 0:
		held.Evidence = active(runs[succeeded]) + "ended well, so the holder is likely someone else."
	default:
		held.Evidence = "No run of this repository that is likely to lock a state was active when the lock was taken."
	}
	return held
}

func byAge(held report.Lock, now time.Time) report.Lock {
	limit, evidence := longestJob, "It is older than the 6 hours that a job may run on GitHub's runners."
	if held.Operation == "plan" {
		limit, evidence = longestPlan, "Hardly any plan takes an hour."
	}
	if now.Sub(held.Created) > limit {
		held.Holder = report.LikelyDead
		if held.Evidence != "" {
			evidence += " " + held.Evidence
		}
		held.Evidence = evidence
	}
	return held
}
