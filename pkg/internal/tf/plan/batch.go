package plan

import (
	"errors"
	"sync"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// A listing is one of a plan's lists of changes.
type listing uint8

const (
	planned listing = iota
	deferred
	// drifted only adds to what we know, so an entry that does not fit is skipped.
	drifted
)

// rawResource is terraform-json's change, with a Value wherever that has an `any`.
// Maps of maps would take ten times the memory.
type rawResource struct {
	tfjson.ResourceChange
	Change *rawChange `json:"change"`
}

type rawChange struct {
	Actions         tfjson.Actions    `json:"actions"`
	Importing       *tfjson.Importing `json:"importing"`
	Before          Value             `json:"before"`
	After           Value             `json:"after"`
	AfterUnknown    common            `json:"after_unknown"`
	BeforeSensitive common            `json:"before_sensitive"`
	AfterSensitive  common            `json:"after_sensitive"`
	ReplacePaths    common            `json:"replace_paths"`
}

// An entry is what is kept of one change until every secret is known.
type entry struct {
	of listing
	// end is where its JSON ends in its batch.
	end int
	// complete is unset for an entry that lacks an address or a change.
	complete                                   bool
	imported                                   bool
	address, previous, resourceType, deposedBy string
	mode                                       tfjson.ResourceMode
	reason                                     tfjson.ActionReason
	actions                                    tfjson.Actions
	forcing                                    forcing
	sides
	secrets secrets
}

// A batch is the JSON of some entries, which one worker decodes.
type batch struct {
	data    []byte
	entries []*entry
}

const batchSize = 128 << 10

var batches = sync.Pool{New: func() any { return &batch{} }}

func newBatch() *batch {
	b := batches.Get().(*batch)
	b.data = b.data[:0]
	b.entries = nil
	return b
}

func (b *batch) add(raw []byte, of listing) *entry {
	b.data = append(b.data, raw...)
	b.entries = append(b.entries, &entry{of: of, end: len(b.data)})
	return b.entries[len(b.entries)-1]
}

func (b *batch) full() bool { return len(b.data) >= batchSize }

func (b *batch) decode() error {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	defer batches.Put(b)
	start := 0
	for _, e := range b.entries {
		err := e.decode(d, b.data[start:e.end])
		skippable := e.of == drifted && !errors.Is(err, errTooDeep)
		if err != nil && !skippable {
			return shapeError("resource_changes", err)
		}
		start = e.end
	}
	return nil
}

func (e *entry) decode(d *decoder, data []byte) (err error) {
	var wrapped struct {
		ResourceChange *rawResource `json:"resource_change"`
	}
	if e.of == deferred {
		err = json.Unmarshal(data, &wrapped, d.options)
	} else {
		err = json.Unmarshal(data, &wrapped.ResourceChange, d.options)
	}
	raw := wrapped.ResourceChange
	if err != nil || raw == nil || raw.Change == nil {
		return err
	}
	e.complete = raw.Address != ""
	e.address = raw.Address
	e.previous = raw.PreviousAddress
	e.resourceType = typeOf(raw)
	e.deposedBy = raw.DeposedKey
	e.mode = raw.Mode
	e.reason = raw.ActionReason
	e.actions = raw.Change.Actions
	e.imported = raw.Change.Importing != nil
	e.forcing = newForcing(raw.Change.ReplacePaths.Value)
	e.sides = d.sides(raw.Change)
	for _, side := range []*Value{&e.before, &e.after} {
		classifyResource(e.resourceType, side)
		e.secrets.collect(*side, open)
	}
	if e.of == drifted {
		e.sides = sides{before: d.differing(e.before, e.after)} // the planned change has the rest, as its own before
	}
	return nil
}

// differing is those fields of an object that another does not share.
func (d *decoder) differing(v, other Value) Value {
	if other.kind != object {
		return v
	}
	var keys []string
	var items []Value
	for key, item := range other.fields() {
		if !v.field(key).Equal(item) {
			keys = append(keys, key)
			items = append(items, v.Field(key))
		}
	}
	return d.object(keys, items)
}

func (d *decoder) sides(change *rawChange) sides {
	values := sides{change.Before, d.withUnknowns(change.After, change.AfterUnknown.Value)}
	// Either side's mark hides both: a value that is sensitive now was the same secret before.
	for _, marks := range []Value{change.BeforeSensitive.Value, change.AfterSensitive.Value} {
		values.before.mark(marks)
		values.after.mark(marks)
	}
	return values
}

func typeOf(raw *rawResource) string {
	if raw.Type != "" {
		return raw.Type
	}
	return address.Parse(raw.Address).Type()
}
