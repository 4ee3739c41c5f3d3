package plan

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// document is the top of a plan. tfjson.Plan is not used whole, because it has
// no `errored`, and a new shape in a section that we ignore would fail it.
type document struct {
	// json is the document's text, unless it was streamed.
	json []byte

	formatVersion, engineVersion string
	errored, hasChanges          bool
	complete                     *bool
	changes, deferred            []*entry
	outputChanges                map[string]*rawChange
	actions                      []invocation
	deferredActions              []struct {
		Invocation invocation `json:"action_invocation"`
	}

	// These only add to what we know, so what does not fit is skipped. The outputs are the prior state's.
	drift                             []*entry
	variables, configuration, outputs Value
	checks                            Value
	// log is what stands before the plan in its file and, for the last plan, after it.
	log []byte
	// remoteStates are the values of the terraform_remote_state data sources that gave outputs.
	remoteStates []Value
	callers      []Value
	inState      int
	secrets      secrets
	markedKeys   map[string]bool
	outputValues map[string]sides

	// These tell a plan from what people pass instead of one. has names the sections that are there but not read.
	has                  []string
	eventChange          Value
	eventLevel, logLevel string
}

type invocation struct {
	Address string `json:"address"`
}

// smallSection is where a section goes that is decoded whole, and must have its shape.
func (d *document) smallSection(name string) any {
	switch name {
	case "format_version":
		return &d.formatVersion
	case "terraform_version":
		return &d.engineVersion
	case "errored":
		return &d.errored
	case "complete":
		return &d.complete
	case "output_changes":
		return &d.outputChanges
	case "action_invocations":
		return &d.actions
	case "deferred_action_invocations":
		return &d.deferredActions
	case "@level":
		return &d.eventLevel
	case "level":
		return &d.logLevel
	}
	return nil
}

func (d *document) hasAny(sections ...string) bool {
	return slices.ContainsFunc(sections, func(name string) bool { return slices.Contains(d.has, name) })
}

type wrongShape struct{ section string }

func (w *wrongShape) Error() string { return "unexpected shape at " + w.section }

func shapeError(section string, err error) error {
	if _, mismatch := errors.AsType[*json.SemanticError](err); mismatch && !errors.Is(err, errTooDeep) {
		return errors.Join(err, &wrongShape{section})
	}
	return err
}

// decodeError never passes the library's message on, as that quotes the file.
func decodeError(err error) error {
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	shape, mismatch := errors.AsType[*wrongShape](err)
	explained, known := errors.AsType[fail.Error](err)
	switch {
	case errors.Is(err, errTooDeep), broken && strings.Contains(syntax.Error(), "exceeded max depth"):
		return fail.New("The plan's "+errTooDeep.Error()+", which is the most that plangate reads.",
			"Pass such a value as text, with `jsonencode`.")
	case known:
		return explained
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errCut
	case broken:
		return errBroken
	case mismatch:
		return fail.New("The plan has an unexpected shape at "+prose.Code(shape.section)+".",
			"If a newer engine wrote it, upgrade plangate. Otherwise: "+rightCommand)
	}
	return fail.Wrap(err, "The plan file could not be read.", "Check the path, and that the step that writes it ran.")
}

func (d *document) destroys() bool {
	return slices.ContainsFunc(d.changes, func(e *entry) bool { return slices.Contains(e.actions, tfjson.ActionDelete) })
}

func (d *document) validate() error {
	header := tfjson.Plan{FormatVersion: d.formatVersion}
	if header.Validate() != nil {
		return fail.New("The plan's format version, "+prose.Code(d.formatVersion)+", is not one that plangate reads.",
			"Upgrade plangate.")
	}
	if d.errored {
		return fail.New("The plan errored: the engine stopped part way, so changes are missing from it.",
			"Run `terraform plan` to see the error, fix it, and plan again.")
	}
	return nil
}
