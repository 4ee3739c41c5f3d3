package plan

import (
	"bytes"
	"errors"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangate/plangate/pkg/internal/support/crash"
)

// A walker streams through one document. The changes, which are most of the work, go to the other cores in batches.
type walker struct {
	*decoder
	in      *jsontext.Decoder
	doc     *document
	workers crash.Group
	batch   *batch
	// values and marks hold the resource of the prior state that is being read.
	values, marks []byte
}

func readDocument(in *jsontext.Decoder) (*document, error) {
	w := &walker{decoder: decoders.Get().(*decoder), in: in, doc: &document{}}
	defer decoders.Put(w.decoder)
	w.workers.SetLimit(runtime.GOMAXPROCS(0) + 1)
	err := w.eachField(w.section)
	w.flush()
	if failed := w.workers.Wait(); err == nil {
		err = failed
	}
	return w.doc, err
}

func (w *walker) section(name string) (err error) {
	d := w.doc
	present := w.in.PeekKind() != 'n'
	switch name {
	case "resource_changes":
		d.hasChanges = d.hasChanges || present
		return w.changes(name, &d.changes, planned)
	case "deferred_changes":
		return w.changes(name, &d.deferred, deferred)
	case "resource_drift":
		return w.changes(name, &d.drift, drifted)
	case "prior_state":
		return w.eachField(w.only("values", func() error { return w.eachField(w.stateSection) }))
	case "configuration":
		d.configuration, err = w.read(w.in)
		return err
	case "variables":
		d.variables, err = w.read(w.in)
		return err
	case "checks":
		d.checks, err = w.read(w.in)
		return err
	case "change":
		d.eventChange, err = w.read(w.in)
		return err
	case "planned_values", "values", "lineage", "valid", "provider_schemas", "timestamp":
		if present {
			d.has = append(d.has, name)
		}
	default:
		if into := d.smallSection(name); into != nil {
			return shapeError(name, json.UnmarshalDecode(w.in, into, w.options))
		}
	}
	return w.skip(4)
}

func (w *walker) stateSection(name string) (err error) {
	switch name {
	case "outputs":
		w.doc.outputs, err = w.read(w.in)
		return err
	case "root_module":
		return w.stateModule()
	}
	return w.skip(0)
}

func (w *walker) stateModule() error {
	if w.in.StackDepth() >= maxDepth {
		return errTooDeep
	}
	return w.eachField(func(name string) error {
		switch name {
		case "resources":
			return w.eachItem(w.stateResource)
		case "child_modules":
			return w.eachItem(w.stateModule)
		}
		return w.skip(0)
	})
}

// stateResource learns from what may have no entry among the changes: data sources, and resources outside a target.
func (w *walker) stateResource() error {
	managed, remoteState, caller := false, false, false
	w.values, w.marks = w.values[:0], w.marks[:0]
	err := w.eachField(func(name string) error {
		raw, err := w.in.ReadValue()
		switch name {
		case "mode":
			managed = string(raw) == `"`+string(tfjson.ManagedResourceMode)+`"`
		case "type":
			remoteState = string(raw) == `"terraform_remote_state"`
			caller = string(raw) == `"aws_caller_identity"`
		case "values":
			w.values = append(w.values[:0], raw...)
		case "sensitive_values":
			w.marks = append(w.marks[:0], raw...)
		}
		return err
	})
	if managed {
		w.doc.inState++
	}
	unmarked := managed && !bytes.Contains(w.marks, []byte("true"))
	if err != nil || len(w.values) == 0 || unmarked {
		return err
	}
	values, err := w.parse(w.values)
	marks, _ := w.parse(w.marks) // old plans have no marks
	values.mark(marks)
	classify(&values, place{})
	w.doc.secrets.collect(values, open)
	if caller {
		w.doc.callers = append(w.doc.callers, values.Field("account_id"))
	}
	if remoteState && !managed && !values.field("outputs").Empty() {
		w.doc.remoteStates = append(w.doc.remoteStates, values)
	}
	return err
}

func (w *walker) only(wanted string, read func() error) func(string) error {
	return func(name string) error {
		if name == wanted {
			return read()
		}
		return w.skip(0)
	}
}

// skip goes some levels into a value, so that a large one is never held whole.
func (w *walker) skip(levels int) error {
	switch next := w.in.PeekKind(); {
	case levels > 0 && next == '{':
		return w.eachField(func(string) error { return w.skip(levels - 1) })
	case levels > 0 && next == '[':
		return w.eachItem(func() error { return w.skip(min(levels-1, 1)) })
	}
	_, err := w.in.ReadValue()
	return err
}

// eachField skips a value that is no object, and eachItem one that is no list.
func (w *walker) eachField(read func(name string) error) error {
	return w.each('{', '}', func() error {
		name, err := w.in.ReadValue()
		if err != nil {
			return err
		}
		return read(w.unquote(name))
	})
}

func (w *walker) eachItem(read func() error) error { return w.each('[', ']', read) }

func (w *walker) each(start, end jsontext.Kind, read func() error) error {
	if w.in.PeekKind() != start {
		return w.skip(0)
	}
	_, err := w.in.ReadToken()
	for err == nil && w.in.PeekKind() != end {
		err = read()
	}
	if err == nil {
		_, err = w.in.ReadToken()
	}
	return err
}

func (w *walker) changes(name string, into *[]*entry, of listing) error {
	if next := w.in.PeekKind(); next != '[' && next != 'n' && of != drifted {
		return errors.Join(w.skip(0), &wrongShape{name})
	}
	return w.eachItem(func() error {
		raw, err := w.in.ReadValue()
		if err != nil {
			return err
		}
		if w.batch == nil {
			w.batch = newBatch()
		}
		*into = append(*into, w.batch.add(raw, of))
		if w.batch.full() {
			w.flush()
		}
		return nil
	})
}

func (w *walker) flush() {
	if w.batch != nil {
		w.workers.Go(w.batch.decode)
		w.batch = nil
	}
}
