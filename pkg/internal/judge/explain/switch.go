package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangate/plangate/pkg/internal/judge/trace"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/internal/tf/source"
	"github.com/plangate/plangate/pkg/report"
)

// Switch is the edited input that takes an instance out of a count or for_each.
type Switch struct {
	// Name is a variable or a local, or else an argument of the module call Call.
	Name, Call string
	// Place is where it is edited. It is empty if its assignment is removed.
	Place report.Place
	// Repeated is the resource or module call that loses the instance, and Emptied is set if it has none left.
	Repeated         string
	Counted, Emptied bool
}

type editedInput struct {
	name, call    string
	before, after hcl.Range
	removed       bool
}

// SwitchBehind names the input whose edit deletes a resource, or gives nil.
func (e *Explanation) SwitchBehind(r *plan.Resource, blame Blame) *Switch {
	if r.Action != report.Delete || r.Deposed != "" || e.Explains(r) || e.in.Module == nil || blame.Sure && len(blame.Edits) == 0 {
		return nil
	}
	dropped := e.droppedInstance(r)
	if dropped == nil {
		return nil
	}
	traced := e.tracer.Repetition(dropped)
	inputs := slices.DeleteFunc(slices.Clone(e.reasons.inputs()), func(input editedInput) bool { return !e.steers(input, traced, blame) })
	if len(inputs) != 1 {
		return nil
	}
	_, keyed := dropped[len(dropped)-1].StringKey()
	block := dropped.Keyless().String()
	found := &Switch{Name: inputs[0].name, Call: inputs[0].call, Repeated: block, Counted: !keyed}
	found.Emptied = !slices.ContainsFunc(e.in.Plan.Resources, func(other *plan.Resource) bool {
		return other.Action != report.Delete && strings.HasPrefix(other.Address, block+"[")
	})
	if !inputs[0].removed {
		found.Place = e.editedAmong([]hcl.Range{inputs[0].after})
	}
	return found
}

// droppedInstance gives the outermost instance in an address that its block, which is still there, no longer has.
func (e *Explanation) droppedInstance(r *plan.Resource) address.Address {
	steps := address.Parse(r.Address)
	for end := 2; end <= len(steps); end += 2 {
		if part := steps[:end]; part[end-1].Key != "" && e.isGone(part, r) && e.tracer.Repetition(part).Set {
			return part
		}
	}
	return nil
}

// isGone reports whether a deleted resource's own instance, or that of a module around it, is no longer planned.
// A module that is switched off from within plans nothing either, but the engine then blames the resource's own block.
func (e *Explanation) isGone(part address.Address, r *plan.Resource) bool {
	own := []string{"delete_because_count_index", "delete_because_each_key", "delete_because_wrong_repetition"}
	if slices.Contains(own, r.Reason) && len(part) < len(address.Parse(r.Address)) {
		return false
	}
	return !e.tracer.Planned(part)
}

// steers reports whether an input is the blamed one. One that is no longer set has no line, and is known by its name.
func (e *Explanation) steers(input editedInput, traced trace.Result, blame Blame) bool {
	if !input.removed {
		return e.blames(blame, input.after)
	}
	inFile := func(edit report.Place) bool { return edit.File == e.relative(input.before.Filename) }
	named := func(s trace.Source) bool {
		return s.Kind == trace.Variable && s.Name == strings.TrimPrefix(input.name, "var.")
	}
	return (len(blame.Edits) == 0 || slices.ContainsFunc(blame.Edits, inFile)) && slices.ContainsFunc(traced.Sources, named)
}

func (e *Explanation) findEditedInputs() (edited []editedInput) {
	e.eachModule(func(prefix string, oldModule, newModule *source.Module) {
		before, after := oldModule.Inputs(nil), newModule.Inputs(nil)
		if prefix == "" {
			before, after = oldModule.Inputs(oldModule.Assignments(e.in.VarFiles)), newModule.Inputs(newModule.Assignments(e.in.VarFiles))
		}
		all := maps.Clone(before)
		maps.Copy(all, after)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			input := editedInput{name: name, before: before[name].Range, after: after[name].Range}
			input.removed = e.changed(input.after) == 0
			if steps := address.Parse(name); steps[0].Name == "module" {
				input.name, input.call = steps[2].Name, prefix+steps[:2].String()
			}
			// A module that is called twice has its locals once.
			if before[name].Text != after[name].Text && !slices.Contains(edited, input) {
				edited = append(edited, input)
			}
		}
	})
	return edited
}
