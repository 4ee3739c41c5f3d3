package gate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/report"
)

// Users store risk IDs, and comments store digests of keys, so the bytes that this file makes must never change.
// They are never shown, and nothing reads them back.

// RiskID digests the risks that block. It reads the masked report only, and so tells no more than that does.
func RiskID(r *report.Report, failOn FailOn) string {
	return riskID(r, failOn, Risk.Key)
}

// HasOwnID reports whether the risk ID that a stored report states is that of its findings, under a threshold.
// The first release left the attributes of updates out of it, except for custom rules.
func HasOwnID(r *report.Report, failOn FailOn) bool {
	firstKey := func(risk Risk) string {
		risk.Deeds = slices.Clone(risk.Deeds)
		for i, deed := range risk.Deeds {
			if deed.Action == report.Update && slices.Contains(rules.Reserved, risk.Rule) {
				risk.Deeds[i].Values = nil
			}
		}
		return risk.Key()
	}
	return r.RiskID == RiskID(r, failOn) || r.RiskID == riskID(r, failOn, firstKey)
}

func riskID(r *report.Report, failOn FailOn, keyOf func(Risk) string) string {
	var keys []string
	for _, root := range r.Roots {
		for _, risks := range risksByFinding(root, failOn) {
			more := make([]string, len(risks))
			crash.Each(len(risks), func(i int) { more[i] = keyOf(risks[i]) })
			keys = append(keys, more...)
		}
	}
	if len(keys) == 0 {
		return ""
	}
	slices.Sort(keys)
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(keys, "\n"))))
}

// Key is the released encoding of a risk.
func (r Risk) Key() string {
	key := fmt.Sprintf("%q %q %q", r.Dir, r.Workspace, r.Rule)
	if r.Environment != "" {
		key += fmt.Sprintf(" in %q", r.Environment)
	}
	if r.Message != "" {
		key += fmt.Sprintf(" says %q", r.Message)
	}
	if r.WholeRoot {
		return key
	}
	deeds := make([]string, len(r.Deeds))
	address := cmp.Or(r.Pinned, r.Address)
	for i, deed := range r.Deeds {
		deeds[i] = deed.Key()
		address = deed.Lasting(address)
	}
	slices.Sort(deeds)
	return fmt.Sprintf("%s %q %q", key, address, deeds)
}

// Key is the released encoding of a deed.
func (d Deed) Key() string {
	key := fmt.Appendf(nil, "%s create-first=%t deposed=%t", d.Action, d.CreateFirst, d.Deposed)
	if d.MovedFrom != "" {
		key = fmt.Appendf(key, " from %q", d.MovedFrom)
	}
	if d.Fingerprint != "" {
		key = fmt.Appendf(key, " object %q", d.Fingerprint)
	}
	for _, value := range d.Values {
		key = fmt.Appendf(key, " %q %q %q", value.Path, value.Before, value.After)
	}
	return string(key)
}
