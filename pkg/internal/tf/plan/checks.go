package plan

import "strings"

// FailedCheck is an instance of a check block that does not hold.
type FailedCheck struct {
	// Address is masked, as in `module.db["a"].check.quorum`.
	Address string
	// Messages are those of its assertions that fail, masked. There are none when values are not shown.
	Messages []string
}

// addChecks leaves out a check whose result waits for the apply. The other kinds of entry are conditions,
// whose failure is an error of the plan.
func (b builder) addChecks(checks Value) {
	mask := newMasker(b.options, sides{})
	fails := func(result Value) bool {
		status := result.field("status").text
		return status == "fail" || status == "error"
	}
	add := func(result Value) {
		failed := FailedCheck{Address: mask.address(result.field("address").field("to_display").text)}
		for _, problem := range result.field("problems").Items() {
			if message := strings.TrimSpace(problem.field("message").text); message != "" && !b.options.HideValues {
				failed.Messages = append(failed.Messages, b.options.Secrets.ScrubMessage(message))
			}
		}
		b.plan.FailedChecks = append(b.plan.FailedChecks, failed)
	}
	for _, check := range checks.Items() {
		if check.field("address").field("kind").text != "check" {
			continue
		}
		before := len(b.plan.FailedChecks)
		for _, instance := range check.field("instances").Items() {
			if fails(instance) {
				add(instance)
			}
		}
		if fails(check) && len(b.plan.FailedChecks) == before {
			add(check)
		}
	}
}
