package hcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/plangate/plangate/pkg/internal/run/backend"
	"github.com/plangate/plangate/pkg/internal/support/wire"
)

// Plan is a finished run's.
type Plan struct {
	// JSON has the format of `show -json`.
	JSON []byte
	// Redacted is set if the token could only read the changes, without their sensitive values. There is then
	// no configuration, prior state or variable in the JSON.
	Redacted bool
	// EngineVersion is empty if the plan does not say.
	EngineVersion string
	// Variables are the values of the root's input variables. A redacted plan has none.
	Variables map[string]json.RawMessage
	// Created and Destroyed are addresses. A replacement is both.
	Created, Destroyed map[string]bool
	// Log is the engine's output, if that could be read. It is not masked.
	Log []byte
}

// planRecord is what the service itself says about a plan.
type planRecord struct {
	Status       string
	LogURL       string `json:"log-read-url"`
	Additions    int    `json:"resource-additions"`
	Changes      int    `json:"resource-changes"`
	Destructions int    `json:"resource-destructions"`
}

func planPath(r run) string { return "plans/" + url.PathEscape(r.Relationships.Plan.Data.ID) }

func (s *store) readRecord(ctx context.Context, r run) (planRecord, error) {
	var document struct {
		Data struct{ Attributes planRecord }
	}
	err := s.read(ctx, planPath(r), &document)
	return document.Data.Attributes, err
}

// errorLog is nil unless the plan itself failed and its log can be read.
func (s *store) errorLog(ctx context.Context, r run) []byte {
	record, err := s.readRecord(ctx, r)
	if err != nil || record.Status != "errored" {
		return nil
	}
	return s.log(ctx, record)
}

func (s *store) log(ctx context.Context, record planRecord) []byte {
	log, err := s.transfer(ctx, http.MethodGet, record.LogURL, nil)
	if err != nil {
		return nil
	}
	return bytes.Trim(log, "\x02\x03") // these mark its start and end
}

func (s *store) readPlan(ctx context.Context, r run) (Plan, error) {
	record, err := s.readRecord(ctx, r)
	if err != nil {
		return Plan{}, err
	}
	if record.Status != "finished" {
		return Plan{}, fmt.Errorf("its status is %q", record.Status)
	}
	// The whole plan takes admin rights on the workspace. The redacted one, which the engine itself shows,
	// only takes the right to read runs.
	var plan Plan
	plan.JSON, err = s.download(ctx, planPath(r)+"/json-output")
	if errors.Is(err, errNotFound) {
		plan.Redacted = true
		if plan.JSON, err = s.download(ctx, planPath(r)+"/json-output-redacted"); err == nil {
			plan.JSON, err = inShowFormat(plan.JSON)
		}
	}
	if err == nil {
		plan.Log = s.log(ctx, record)
		err = plan.summarise(record)
	}
	return plan, err
}

// download waits for a plan's JSON, which may be stored a moment after the run has ended.
func (s *store) download(ctx context.Context, path string) ([]byte, error) {
	var reply backend.Reply
	asked := 0
	err := poll(ctx, func() (_ bool, err error) {
		asked++
		reply, err = send(wire.AnySize(ctx), s.API, http.MethodGet, s.base+path, nil)
		return reply.Status != http.StatusNoContent || asked == tries, err
	})
	switch {
	case err != nil:
		return nil, err
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, reply.Status):
		return nil, errNotFound
	}
	return reply.Body, reply.Failure("the right to read runs")
}

// inShowFormat converts a redacted plan, which is made for the engine's own display.
func inShowFormat(redacted []byte) ([]byte, error) {
	var sections map[string]json.RawMessage
	if json.Unmarshal(redacted, &sections) != nil {
		return nil, backend.ErrGarbled
	}
	if version := sections["plan_format_version"]; version != nil {
		sections["format_version"] = version
	}
	if sections["format_version"] == nil {
		return nil, backend.ErrGarbled
	}
	if changes := string(sections["resource_changes"]); changes == "" || changes == "null" {
		sections["resource_changes"] = json.RawMessage("[]")
	}
	delete(sections, "provider_schemas")
	return json.Marshal(sections)
}

// summarise fills in the fields that follow from the JSON. It fails if that lacks changes that the service counted.
func (p *Plan) summarise(record planRecord) error {
	var document struct {
		Version   string `json:"terraform_version"`
		Variables map[string]struct{ Value json.RawMessage }
		Changes   []struct {
			Address string
			Change  struct{ Actions []string }
		} `json:"resource_changes"`
	}
	if json.Unmarshal(p.JSON, &document) != nil {
		return backend.ErrGarbled
	}
	p.EngineVersion = document.Version
	p.Variables = map[string]json.RawMessage{}
	for name, variable := range document.Variables {
		p.Variables[name] = variable.Value
	}
	p.Created, p.Destroyed = map[string]bool{}, map[string]bool{}
	counts := map[string]int{}
	for _, resource := range document.Changes {
		for _, action := range resource.Change.Actions {
			counts[action]++
			switch action {
			case "create":
				p.Created[resource.Address] = true
			case "delete":
				p.Destroyed[resource.Address] = true
			}
		}
	}
	if counts["create"] < record.Additions || counts["update"] < record.Changes ||
		counts["delete"] < record.Destructions {
		return errors.New("it has fewer changes than the service counted")
	}
	return nil
}
