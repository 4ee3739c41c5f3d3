package plan

import (
	"cmp"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/report"
)

// Options say how values are masked.
type Options struct {
	// Secrets holds what is known beforehand, and learns the plan's secrets,
	// even from a plan that is then refused.
	Secrets *secret.Set
	// HideValues leaves only the names of changed attributes.
	HideValues bool
	// Redacted says that a service has put something else in the place of each sensitive value.
	Redacted bool
	// AskState, if set, gives the outputs of each of the states that the plan has read, as far as it can.
	// Those that it does not give are taken for secrets unless they are plainly names.
	AskState func([]RemoteState) []Outputs
	// Dependencies are the outputs that Terragrunt read for the plan.
	Dependencies []Outputs
	// UnseenDependencies says that there are such outputs, but they are not known. Variables that look
	// generated are then taken for secrets.
	UnseenDependencies bool
	// KeepJSON keeps each plan's own text, for TakeJSON.
	KeepJSON bool
}

// Parse reads every plan in a file. It fails unless it understands all of them.
func Parse(in io.Reader, options Options) ([]*Plan, error) {
	documents, err := findDocuments(Limited(in), options.KeepJSON)
	if err != nil {
		return nil, err
	}
	// Nothing is described until every secret is known: an echo may come before its source.
	for _, doc := range documents {
		doc.learn(options.Secrets)
		doc.learnBorrowed(options)
	}
	for _, doc := range documents {
		doc.noteKeys(options.Secrets)
	}
	plans := make([]*Plan, len(documents))
	for i, doc := range documents {
		b := builder{options: options, drift: map[string]*entry{}, plan: &Plan{ValuesHidden: options.HideValues}}
		if err := b.build(doc); err != nil {
			return nil, err
		}
		if options.KeepJSON {
			b.plan.json = doc.json
		}
		plans[i] = b.plan
	}
	return plans, nil
}

type builder struct {
	options Options
	drift   map[string]*entry
	plan    *Plan
}

func (b builder) build(doc *document) error {
	if err := doc.validate(); err != nil {
		return err
	}
	b.plan.EngineVersion = b.options.Secrets.Scrub(doc.engineVersion)
	b.plan.EngineName, b.plan.Log = doc.engineName(), doc.log
	b.addChecks(doc.checks)
	b.plan.Outline = outlineOf(doc.configuration.field("root_module"))
	b.plan.Callers, b.plan.markedKeys = doc.callers, doc.markedKeys
	b.plan.providers = providersOf(doc.configuration)
	var values []Value
	for _, variable := range doc.variables.fields() {
		values = append(values, variable.field("value"))
	}
	b.plan.Variables = collection(object, doc.variables.keys(), values)
	for _, drift := range doc.drift {
		if drift.complete && drift.deposedBy == "" {
			b.drift[drift.address] = drift
		}
	}
	if err := b.addResources(slices.Concat(doc.changes, doc.deferred)); err != nil {
		return err
	}
	shown, pinned := b.plan.maskedAddresses()
	numberKeys(shown)
	numberKeys(pinned)
	for _, action := range doc.actions {
		b.addInvocation(action, false)
	}
	for _, deferred := range doc.deferredActions {
		b.addInvocation(deferred.Invocation, true)
	}
	for _, name := range slices.Sorted(maps.Keys(doc.outputChanges)) {
		if err := b.addOutput(name, doc.outputChanges[name], doc.outputValues[name]); err != nil {
			return err
		}
	}
	b.measure(doc)
	return nil
}

// measure works out how much the root manages, and whether the plan covers all of it.
func (b builder) measure(doc *document) {
	covered := 0
	for _, resource := range b.plan.Resources {
		if resource.Exists() {
			covered++
		}
	}
	b.plan.Existing = max(covered, doc.inState)
	if doc.complete != nil {
		// Terraform calls a refresh-only plan complete, though it ignores the configuration.
		b.plan.Partial = !*doc.complete || (doc.inState > 0 && !doc.hasChanges)
	} else {
		// OpenTofu and older Terraform do not say, but a whole plan has an entry for all that is in the state.
		b.plan.Partial = doc.inState > covered
	}
}

// addResources gives each core a share of the entries.
func (b builder) addResources(entries []*entry) error {
	shares := slices.Collect(slices.Chunk(entries, len(entries)/runtime.GOMAXPROCS(0)+64))
	parts := make([]Plan, len(shares))
	failures := make([]error, len(shares))
	var workers crash.Group
	for i, share := range shares {
		workers.Go(func() error {
			part := builder{b.options, b.drift, &parts[i]}
			for _, e := range share {
				failures[i] = cmp.Or(failures[i], part.addResource(e))
			}
			return nil
		})
	}
	_ = workers.Wait() // the failures are kept in the plan's order
	for _, part := range parts {
		b.plan.Resources = append(b.plan.Resources, part.Resources...)
		b.plan.Others = append(b.plan.Others, part.Others...)
		b.plan.Reads = append(b.plan.Reads, part.Reads...)
		b.plan.rawReads = append(b.plan.rawReads, part.rawReads...)
		b.plan.pinnedReads = append(b.plan.pinnedReads, part.pinnedReads...)
	}
	return cmp.Or(failures...)
}

var errIncompleteChange = fail.New("The plan has a change without an address or an action.", rightCommand)

func (b builder) addResource(e *entry) error {
	if !e.complete {
		return errIncompleteChange
	}
	if e.mode == "ephemeral" {
		return nil // opened and closed within one run; nothing lasting changes
	}
	mask := newMasker(b.options, e.sides)
	change := report.Change{
		Address:  mask.address(e.address),
		Reason:   string(e.reason),
		Imported: e.imported,
		Deposed:  e.deposedBy,
		Deferred: e.of == deferred,
	}
	if e.previous != "" && e.previous != e.address {
		change.MovedFrom = mask.address(e.previous)
	}
	if err := setAction(&change, e.actions); err != nil {
		return err
	}
	switch {
	case e.mode == tfjson.DataResourceMode || change.Action == report.Read:
		if change.Action == report.Read {
			b.plan.Reads = append(b.plan.Reads, &Resource{Change: change, Type: e.resourceType, sides: e.sides, options: b.options})
			change.Attributes = mask.diff(change.Action, sides{after: e.after}, nil)
			b.plan.Others = append(b.plan.Others, change)
			b.plan.rawReads = append(b.plan.rawReads, e.address)
			b.plan.pinnedReads = append(b.plan.pinnedReads, mask.pinnedAddress(e, e.address, change.Address))
		}
	case e.mode == tfjson.ManagedResourceMode || e.mode == "":
		change.Attributes = mask.diff(change.Action, e.sides, e.forcing)
		resource := &Resource{
			Change:  change,
			Type:    e.resourceType,
			Block:   address.Parse(e.address).Block(),
			sides:   e.sides,
			options: b.options,

			rawAddress:    e.address,
			pinnedAddress: mask.pinnedAddress(e, e.address, change.Address),
			forcing:       e.forcing,
		}
		if change.MovedFrom != "" {
			resource.rawMovedFrom, resource.pinnedMovedFrom = e.previous, mask.pinnedAddress(e, e.previous, change.MovedFrom)
		}
		if drift := b.drift[e.address]; drift != nil && e.deposedBy == "" {
			resource.refresh = drift
			mask.markDrift(resource, drift.actions, drift.before)
		}
		resource.departed = *mask.departed
		b.plan.Resources = append(b.plan.Resources, resource)
	default:
		return notUnderstood(change.Address, "mode", string(e.mode))
	}
	return nil
}

func (b builder) addInvocation(action invocation, deferred bool) {
	b.plan.Others = append(b.plan.Others, report.Change{
		Address: newMasker(b.options, sides{}).address(action.Address), Action: report.Invoke, Deferred: deferred,
	})
}

func (b builder) addOutput(name string, raw *rawChange, values sides) error {
	if raw == nil {
		return errIncompleteChange
	}
	change := report.Change{Address: "output." + name}
	if err := setAction(&change, raw.Actions); err != nil || change.Action == report.Keep {
		return err
	}
	change.Attributes = newMasker(b.options, values).diff(change.Action, values, nil)
	b.plan.Others = append(b.plan.Others, change)
	b.plan.outputs = append(b.plan.outputs, &Resource{Change: change, sides: values, options: b.options, rawAddress: change.Address})
	return nil
}

// tfjson's own helpers answer false to everything for the combinations with forget.
var actions = map[string]report.Action{
	"no-op":         report.Keep,
	"create":        report.Create,
	"read":          report.Read,
	"update":        report.Update,
	"delete":        report.Delete,
	"forget":        report.Forget,
	"delete,create": report.Replace,
	"create,delete": report.Replace,
	"create,forget": report.ForgetAndCreate,
	"forget,create": report.ForgetAndCreate,
}

func setAction(change *report.Change, steps tfjson.Actions) error {
	if len(steps) == 0 {
		return errIncompleteChange
	}
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = string(step)
	}
	name := strings.Join(names, ",")
	action, known := actions[name]
	if !known {
		return notUnderstood(change.Address, "action", name)
	}
	change.Action = action
	change.CreateFirst = steps.CreateBeforeDestroy()
	return nil
}

func notUnderstood(where, what, value string) error {
	return fail.New(
		prose.Code(where)+" has the unknown "+what+" "+prose.Code(value)+
			", so plangate cannot tell what would happen to it.",
		"Upgrade plangate, or read this plan yourself with `terraform show`.")
}
