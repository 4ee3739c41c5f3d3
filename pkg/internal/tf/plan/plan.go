// Package plan reads `show -json` output into masked changes. Callers can compare and test the real values,
// but must show them only through Resource.Show.
package plan

import (
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/plangate/plangate/pkg/report"
)

// Plan is one plan of one root module.
type Plan struct {
	// EngineVersion is empty in plans that do not state it.
	EngineVersion string
	// EngineName is "Terraform" or "OpenTofu", or empty if the plan does not show which made it.
	EngineName string
	// Log is the engine's other output that the file has beside the plan. It is not masked.
	Log []byte
	// FailedChecks are in the plan's order.
	FailedChecks []FailedCheck
	// Resources has every managed object in the plan, unchanged and deferred ones included.
	Resources []*Resource
	// Others are the data sources read during apply, the actions and the changed outputs.
	Others []report.Change
	// Reads are the data sources that are read during the apply, with what is known of their arguments.
	Reads []*Resource
	// Callers are the AWS accounts that an aws_caller_identity has found.
	Callers []Value
	// Existing is how many managed objects the state holds before the apply.
	Existing int
	// Partial is set when the plan leaves part of the configuration out.
	Partial bool
	// ValuesHidden is set when no value of the plan may be shown.
	ValuesHidden bool
	// Variables are the root's input values, as an object.
	Variables Value
	// markedKeys are the keys of the sensitive maps.
	markedKeys map[string]bool
	// Outline is nil if the plan does not describe its configuration.
	Outline *Outline

	// rawReads are the addresses of the data sources, with which Others starts. They are not masked.
	rawReads []string
	// pinnedReads are the same addresses as they are digested.
	pinnedReads []string
	providers   providers
	// outputs are those that change, each as an object with the one attribute "value".
	outputs []*Resource
	json    []byte
}

// TakeJSON gives the plan as the engine printed it, secrets and all, if it was parsed with KeepJSON. It does so once.
func (p *Plan) TakeJSON() []byte {
	data := p.json
	p.json = nil
	return data
}

// EngineSince reports whether the engine is of a version or later. One that does not say is taken for recent.
func (p *Plan) EngineSince(since string) bool {
	current, err := version.NewVersion(p.EngineVersion)
	return err != nil || current.Core().GreaterThanOrEqual(version.Must(version.NewVersion(since)))
}

// Resource is one managed object and what happens to it.
type Resource struct {
	report.Change
	Type string
	// Block is the address without instance keys, which all instances of a block share.
	Block string
	// Reverts lists what was set outside the engine and is now overwritten.
	Reverts []report.Attribute
	// Vanished is set when the object is created again because something else deleted it.
	Vanished bool

	// rawAddress and rawMovedFrom are not masked.
	rawAddress, rawMovedFrom string
	// departed is unset where the pinned view is known to be the one that is shown.
	departed bool
	// These are for the pinned view. The refresh is nil unless it found a difference.
	pinnedAddress, pinnedMovedFrom string
	forcing                        forcing
	refresh                        *entry

	options Options
	sides
}

// Before is the object as it is.
func (r *Resource) Before() Value { return r.before }

// After is the object as it will be.
func (r *Resource) After() Value { return r.after }

// Show renders one of the resource's values, masked. It is empty when values are not shown.
func (r *Resource) Show(v Value) string {
	if r.options.HideValues {
		return ""
	}
	return newMasker(r.options, r.sides).show(v)
}

// Exists reports whether there is an object before the apply.
func (r *Resource) Exists() bool {
	return r.Action != report.Create
}

// Destroyed reports whether the existing object is deleted or replaced.
func (r *Resource) Destroyed() bool {
	return r.Action == report.Delete || r.Action == report.Replace
}

// Forgotten reports whether the existing object leaves the state but keeps running.
func (r *Resource) Forgotten() bool {
	return r.Action == report.Forget || r.Action == report.ForgetAndCreate
}

// Forcing returns the attributes that force the replacement.
func (r *Resource) Forcing() []report.Attribute {
	var forcing []report.Attribute
	for _, attribute := range r.Attributes {
		if attribute.ForcesReplacement {
			forcing = append(forcing, attribute)
		}
	}
	return forcing
}

// Changes lists everything that the plan does.
func (p *Plan) Changes() []report.Change {
	changed := p.changed()
	changes := slices.Grow([]report.Change(nil), len(changed)+len(p.Others))
	for _, r := range changed {
		changes = append(changes, r.Change)
	}
	return append(changes, p.Others...)
}

func (p *Plan) changed() []*Resource {
	return slices.DeleteFunc(slices.Clone(p.Resources), func(r *Resource) bool { return !r.changes() })
}

func (r *Resource) changes() bool {
	return r.Action != report.Keep || r.Imported || r.MovedFrom != "" || r.Deferred
}

// Counts tallies the managed resources.
func (p *Plan) Counts() (counts report.Counts) {
	for _, r := range p.Resources {
		Tally(&counts, &r.Change)
	}
	return counts
}

// Tally adds a resource's change. A deferred one is left out, as this plan does not apply it.
func Tally(counts *report.Counts, change *report.Change) {
	if change.Deferred {
		return
	}
	switch change.Action {
	case report.Create:
		counts.Create++
	case report.Update:
		counts.Update++
	case report.Replace:
		counts.Replace++
	case report.Delete:
		counts.Delete++
	case report.Forget:
		counts.Forget++
	case report.ForgetAndCreate:
		counts.Forget++
		counts.Create++
	}
	if change.Imported {
		counts.Import++
	}
	if change.MovedFrom != "" {
		counts.Move++
	}
}
