package engine

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// A stream reads the events of `plan -json` as they arrive. Lines may be of
// any length, plain text, or of a type that we have never seen.
type stream struct {
	Effects
	progress  func(string)
	announced map[string]bool
	pending   []byte
	plain     strings.Builder

	errors                        []Diagnostic
	warnings                      Warnings
	summarised, changes, targeted bool
}

type event struct {
	Type string `json:"type"`
	Hook struct {
		Resource resourceRef `json:"resource"`
	} `json:"hook"`
	Change struct {
		Resource resourceRef `json:"resource"`
		Action   string      `json:"action"`
	} `json:"change"`
	// Totals has a count for each kind of change, and the operation's name.
	Totals  map[string]json.RawMessage `json:"changes"`
	Outputs map[string]struct {
		Action string `json:"action"`
	} `json:"outputs"`
	Diagnostic struct {
		Severity string     `json:"severity"`
		Summary  string     `json:"summary"`
		Detail   string     `json:"detail"`
		Snippet  snippetRef `json:"snippet"`
		Range    struct {
			Filename string `json:"filename"`
			Start    struct {
				Line int `json:"line"`
			} `json:"start"`
		} `json:"range"`
	} `json:"diagnostic"`
}

type resourceRef struct {
	Address string `json:"addr"`
}

type snippetRef struct {
	Context string `json:"context"`
	Code    string `json:"code"`
	Values  []struct {
		Traversal string `json:"traversal"`
		Statement string `json:"statement"`
	} `json:"values"`
}

var (
	quotedText = regexp.MustCompile(`"[^"$]*"|\}[^"$]*"|"[^"$]*\$\{`)
	dottedName = regexp.MustCompile(`\b[a-z]\w*\.[A-Za-z_][\w-]*`)
)

// plain reports whether the engine showed every value in the code. It leaves out those that are sensitive.
func (s snippetRef) plain() bool {
	shown := "path.module path.root path.cwd"
	for _, value := range s.Values {
		if !strings.Contains(value.Statement, "sensitive") && !strings.Contains(value.Statement, "ephemeral") {
			shown += " " + value.Traversal
		}
	}
	code := quotedText.ReplaceAllString(s.Code, " ")
	return strings.Count(code, "(") == strings.Count(code, ")") && !strings.Contains(code, "sensitive(") &&
		!slices.ContainsFunc(dottedName.FindAllString(code, -1), func(name string) bool { return !strings.Contains(shown, name) })
}

func (s *stream) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if s.pending = append(s.pending, piece...); piece[len(piece)-1] == '\n' {
			s.flush()
		}
	}
	return len(data), nil
}

func (s *stream) flush() {
	line := s.pending
	s.pending = s.pending[:0]
	var e event
	switch err := json.Unmarshal(line, &e); {
	case err == nil:
		s.handle(e)
	case bytes.HasPrefix(line, []byte("{")):
		s.changes = true // not understood, so `show` must decide
	default:
		s.plain.Write(line)
	}
}

func (s *stream) handle(e event) {
	switch e.Type {
	case "refresh_start", "apply_start":
		s.announce("reading", e.Hook.Resource)
	case "planned_change":
		s.changes = true
		s.announce(e.Change.Action, e.Change.Resource)
		s.Actions[e.Change.Resource.Address] = e.Change.Action
		if action := e.Change.Action; action == "create" || action == "replace" {
			s.Created[e.Change.Resource.Address] = true
		}
		if action := e.Change.Action; action == "delete" || action == "replace" {
			s.Destroyed[e.Change.Resource.Address] = true
		}
	case "change_summary":
		s.summarised = true
		for name, total := range e.Totals {
			s.changes = s.changes || name != "operation" && string(total) != "0"
		}
	case "outputs":
		for _, output := range e.Outputs {
			s.changes = s.changes || output.Action != "noop"
		}
	case "diagnostic":
		d := e.Diagnostic
		s.targeted = s.targeted || d.Summary == "Resource targeting is in effect"
		// A function's error can quote its argument, or any piece of it.
		if strings.Contains(d.Summary, "function") && !d.Snippet.plain() {
			d.Detail = "The details are withheld, as an argument may be sensitive."
		}
		diagnostic := Diagnostic{Summary: d.Summary, Detail: d.Detail, File: d.Range.Filename, Line: d.Range.Start.Line}
		switch d.Severity {
		case "error":
			s.errors = append(s.errors, diagnostic)
		case "warning":
			s.warnings = s.warnings.with(Warning{diagnostic, d.Snippet.Context})
		}
	default:
		s.changes = s.changes || strings.Contains(e.Type, "planned") || strings.Contains(e.Type, "deferred")
	}
}

// announce names a block once. Instance keys can be secrets that only the finished plan reveals.
func (s *stream) announce(verb string, resource resourceRef) {
	if line := verb + " " + address.Parse(resource.Address).Block(); !s.announced[line] {
		s.announced[line] = true
		s.progress(line)
	}
}
