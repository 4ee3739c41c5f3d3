package plan

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// Another root's sensitive output loses its mark on the way into a plan, both through terraform_remote_state
// and through a Terragrunt dependency. Only that root's state still has the mark.

// RemoteState is a state that the plan has read with terraform_remote_state.
type RemoteState struct {
	Backend, Workspace string
	// Config is the backend's settings as JSON. It holds credentials in clear.
	Config []byte
}

// Outputs are a state's outputs, as the state itself and `output -json` give them.
type Outputs struct{ byName Value }

// ReadOutputs takes what `output -json` printed. What it cannot read gives no outputs.
func ReadOutputs(printed []byte) Outputs {
	return Outputs{parseObject(printed)}
}

// OutputsOfState takes a state file.
func OutputsOfState(state []byte) Outputs {
	var sections struct {
		Outputs json.RawMessage `json:"outputs"`
	}
	_ = json.Unmarshal(state, &sections) // an encrypted or damaged state tells nothing
	return ReadOutputs(sections.Outputs)
}

// parseObject skips what an engine may print before the object.
func parseObject(data []byte) Value {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	parsed, err := d.parse(bytes.TrimSpace(data[max(bytes.IndexByte(data, '{'), 0):]))
	if err != nil {
		return Value{}
	}
	return parsed
}

// Secrets lists the secrets in the outputs that are sensitive.
func (o Outputs) Secrets() []string {
	var found secrets
	for name, output := range o.byName.fields() {
		if mayBeSensitive(output) {
			found.named(name, output.field("value"), true)
		}
	}
	return found.texts()
}

// borrowed finds the secrets that a plan has from other roots.
func (d *document) borrowed(options Options) secrets {
	var found secrets
	for _, outputs := range options.Dependencies {
		found.add(outputs.Secrets()...)
	}
	if options.UnseenDependencies {
		found.suspects(d.variables, secret.Random)
	}
	answers := d.askRemoteStates(options.AskState)
	for i, remote := range d.remoteStates {
		for name, value := range remote.field("outputs").fields() {
			if output := answers[i].byName.field(name); output.kind == null {
				found.suspects(value, func(string) bool { return true })
			} else if mayBeSensitive(output) {
				found.named(name, value, true)
			}
		}
	}
	return found
}

// askRemoteStates gives an answer for each of the document's remote states, and asks about each state once.
func (d *document) askRemoteStates(ask func([]RemoteState) []Outputs) []Outputs {
	answers := make([]Outputs, len(d.remoteStates))
	if ask == nil || len(answers) == 0 {
		return answers
	}
	var distinct []RemoteState
	places := make([]int, len(answers))
	for i, remote := range d.remoteStates {
		config, _ := ctyjson.SimpleJSONValue{Value: remote.field("config").Cty()}.MarshalJSON() // it came from JSON
		state := RemoteState{remote.field("backend").text, remote.field("workspace").text, config}
		places[i] = slices.IndexFunc(distinct, func(other RemoteState) bool { return reflect.DeepEqual(state, other) })
		if places[i] < 0 {
			places[i] = len(distinct)
			distinct = append(distinct, state)
		}
	}
	asked := ask(distinct)
	for i, place := range places {
		if place < len(asked) {
			answers[i] = asked[place]
		}
	}
	return answers
}

// suspects is for a value that may be sensitive. It takes the texts that pass a test and are not plainly names.
func (s *secrets) suspects(v Value, test func(string) bool) {
	for _, scalar := range v.Scalars() {
		if !secret.PlainName(scalar.text) && test(scalar.text) {
			s.named("", scalar, true)
		}
	}
}

// learnBorrowed teaches the set the secrets of other roots, and the values that those take the place of.
// After a rotation, the old secret is left in this root's state, where nothing marks it.
func (d *document) learnBorrowed(options Options) {
	borrowed := &secret.Set{}
	found := d.borrowed(options)
	if len(found) == 0 {
		return
	}
	for _, text := range found.texts() {
		borrowed.Add(text)
	}
	for _, e := range slices.Concat(d.changes, d.deferred) {
		found.displaced(e.before, e.after, borrowed)
	}
	for _, values := range d.outputValues {
		found.displaced(values.before, values.after, borrowed)
	}
	for _, value := range found {
		if value.key {
			d.markedKeys[value.text] = true
		} else {
			options.Secrets.Add(value.text)
		}
	}
}

// displaced takes the old values at the places where the new ones hold a known secret.
func (s *secrets) displaced(before, after Value, known *secret.Set) {
	switch {
	case after.kind == object:
		for key, item := range after.fields() {
			s.displaced(before.field(key), item, known)
		}
	case after.kind == list:
		// Lists of one length are taken to line up. Only an item that is gone can have been displaced.
		for i, item := range before.Items() {
			if len(before.items()) == len(after.items()) && !item.Equal(after.items()[i]) &&
				!slices.ContainsFunc(after.items(), item.Equal) {
				s.displaced(item, after.items()[i], known)
			}
		}
	case before.text != "" && before.text != after.text && known.Holds(after.text):
		beforeDoc, wasDoc := before.embedded()
		if afterDoc, isDoc := after.embedded(); wasDoc && isDoc && !known.Spans(after.text) {
			s.displaced(beforeDoc, afterDoc, known)
		} else {
			s.add(before.text)
		}
	}
}
