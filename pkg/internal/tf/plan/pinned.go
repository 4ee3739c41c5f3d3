package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plangate/plangate/pkg/report"
)

// Risk IDs and records digest a change as the first release showed it: with more hidden, and with the elements of
// lists paired in order. People have stored those digests, so what this file gives must never change.

// pinnedMasker hides all that is in a secret-like place, however plain it looks.
func pinnedMasker(options Options, values sides) masker {
	options.Secrets = options.Secrets.Widest()
	return maskerOf(options, values, true)
}

func (m masker) pinnedAddress(e *entry, raw, shown string) string {
	if !*m.departed || !strings.Contains(raw, `"`) {
		return shown
	}
	return pinnedMasker(m.Options, e.sides).address(raw)
}

// shortList is the length up to which a list of plain values is one attribute.
const shortList = 8

func (d *differ) pinnedList(at position, before, after Value, force forcing) {
	if !hasBlocks(before) && !hasBlocks(after) && len(before.items()) <= shortList {
		d.add(at, before, after, len(force) > 0)
		return
	}
	aligned := setAsideEqual(before.items(), after.items())
	went, came := aligned.went, aligned.came
	if len(went)+len(came) == 0 {
		for i := range before.items() {
			went, came = append(went, i), append(came, i)
		}
	}
	for i := range max(len(went), len(came)) {
		pair := listPair{oldIndex: -1}
		if i < len(went) {
			pair.index, pair.oldIndex, pair.before = went[i], went[i], before.items()[went[i]]
		}
		if i < len(came) {
			pair.index, pair.after = came[i], after.items()[came[i]]
		}
		index := strconv.Itoa(pair.index)
		d.walk(at.into("["+index+"]"), pair.before, pair.after, force.into(index, strconv.Itoa(pair.oldIndex)))
	}
}

// KeyInDoubt reports whether a key of the address is a secret, or is from a list with a secret-like name.
func (r *Resource) KeyInDoubt() bool { return r.pinnedAddress != r.rawAddress }

// pinned is nil if the change is shown as it is digested. Other values do not count where it cannot be a risk.
func (r *Resource) pinned(mayBeRisk bool) *report.Pinned {
	pinned := report.Pinned{Address: r.pinnedAddress, MovedFrom: r.pinnedMovedFrom}
	same := pinned.Address == r.Address && pinned.MovedFrom == r.MovedFrom
	if mayBeRisk && r.departed || !same {
		mask := pinnedMasker(r.options, r.sides)
		twin := Resource{Change: r.Change, Type: r.Type, sides: r.sides}
		twin.Attributes = mask.diff(r.Action, r.sides, r.forcing)
		if r.refresh != nil {
			mask.markDrift(&twin, r.refresh.actions, r.refresh.before)
		}
		pinned.Attributes = twin.Attributes
		same = same && slices.EqualFunc(r.Attributes, twin.Attributes, func(shown, digested report.Attribute) bool {
			shown.Label, shown.Went, shown.Came, shown.Reordered = "", "", "", false
			return shown == digested
		})
	}
	if same {
		return nil
	}
	return &pinned
}

// PinFindings notes how the addresses that findings name are digested, for the objects that do not change.
func (p *Plan) PinFindings(findings []report.Finding) {
	pinned := map[string]string{}
	for _, r := range p.Resources {
		if r.pinnedAddress != r.Address && !r.changes() {
			pinned[r.Address] = r.pinnedAddress
		}
	}
	for i := range findings {
		for _, name := range findings[i].Addresses {
			if pinned[name] == "" {
				continue
			}
			if findings[i].Pinned == nil {
				findings[i].Pinned = map[string]string{}
			}
			findings[i].Pinned[name] = pinned[name]
		}
	}
}
