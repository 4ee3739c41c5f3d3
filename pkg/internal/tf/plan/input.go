package plan

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
)

const rightCommand = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`, and review `plan.json`."

// These messages never quote the file: it may be a state full of secrets.
var (
	errEmpty = fail.New("The plan file is empty.", "Check that the step that writes it succeeded. "+rightCommand)
	errCut   = fail.New("The plan file is cut off: its JSON is incomplete.",
		"Check for a full disk or a size limit. "+rightCommand)
	errBroken = fail.New("The plan file holds invalid JSON.", "Keep other output out of the file. "+rightCommand)
	errState  = fail.New("This is a state file, not a plan.", rightCommand)
	errStream = fail.New("This is the event stream of `plan -json`, which has no values, not the plan itself.",
		rightCommand)
	errHuman   = fail.New("This is the human-readable plan text, not JSON.", rightCommand)
	errForeign = fail.New("This is not a Terraform or OpenTofu plan.", rightCommand)
	errFailed  = fail.New("The plan file holds an error message, so a plan may be missing from it.",
		"Fix the command that failed. "+rightCommand)
)

var (
	colour    = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	humanText = regexp.MustCompile(`will perform the following actions|No changes\.|Plan: \d+ to |` +
		`Changes to Outputs:|Refreshing state\.\.\.|# \S+ (will|must) be `)
	failure = regexp.MustCompile(`(^|[\s│])Error: |^::error|^##\[error\]|^::set-output name=exitcode::1|` +
		`^(\S+ +)?(ERROR|ERRO)\b|level=error`)
	destroyText = regexp.MustCompile(`Plan: .* [1-9]\d* to destroy`)
	planPiece   = regexp.MustCompile(`"(resource_changes|planned_values|prior_state|root_module|actions|errored)" ?:|\{("[a-z_]*)?\s*$`)
	jsonStart   = regexp.MustCompile(`^(\[\s*)?\{\s*("|\}|$)`)
	planStart   = regexp.MustCompile(`^[\[\s]*\{\s*"format_version"`)
	planOpener  = []byte(`{"format_version"`)
)

const (
	// betweenPlans includes the byte order mark, which files keep when they are joined.
	betweenPlans = " \t\r\n\ufeff"
	inLine       = " \t\r\ufeff"
	// headSize is enough to tell how a JSON document starts.
	headSize = 256
)

func headOf(data []byte) []byte { return data[:min(len(data), headSize)] }

// A scanner finds the plans among whatever else a wrapper or a log put in the file.
type scanner struct {
	plans []*document
	// What else was seen: events of `plan -json`, the plan's text for people, an error, and a piece of a plan.
	stream, human, failed, fragment bool
	// announced is set when the text or the events around the plans speak of a destroy.
	announced bool
	// log has the text and the warnings since the latest plan.
	log []byte
}

// findDocuments with whole set gives each document its json.
func findDocuments(file io.Reader, whole bool) ([]*document, error) {
	var s scanner
	// A file that starts with a plan, as nearly all do, is streamed. Only what else it holds is read whole.
	buffered := bufio.NewReader(textfile.NewReader(bufio.NewReaderSize(file, 256<<10)))
	head, _ := buffered.Peek(headSize) // the next read meets any error again
	file = buffered
	streamed := !whole && planStart.Match(head)
	if streamed {
		in := jsontext.NewDecoder(buffered, tolerant)
		documents, err := readDocuments(in, nil)
		if err != nil {
			return nil, decodeError(err)
		}
		if err := s.sortAll(documents); err != nil {
			return nil, err
		}
		file = io.MultiReader(bytes.NewReader(in.UnreadBuffer()), buffered)
	}
	rest, err := io.ReadAll(file)
	if err != nil {
		return nil, decodeError(err)
	}
	// A plan in another encoding would otherwise be passed over as a line of a log.
	if err := textfile.Check("The plan file", rest); err != nil {
		return nil, err
	}
	rest = bytes.TrimLeft(bytes.TrimSpace(rest), betweenPlans)
	if len(rest) == 0 && !streamed {
		return nil, errEmpty
	}
	for len(rest) > 0 {
		if jsonStart.Match(headOf(rest)) {
			rest, err = s.readJSON(rest)
		} else {
			rest = s.readText(rest)
		}
		if err != nil {
			return nil, err
		}
		// Text keeps its empty lines and its indentation, by which a warning is read.
		if next := bytes.TrimLeft(rest, inLine); len(next) == 0 || next[0] == '{' || next[0] == '[' {
			rest = next
		}
	}
	return s.result()
}

func (s *scanner) result() ([]*document, error) {
	found := len(s.plans) > 0
	switch {
	case !found && s.stream:
		return nil, errStream
	case !found && s.human:
		return nil, errHuman
	case s.fragment:
		return nil, errCut
	case s.failed:
		return nil, errFailed
	case !found:
		return nil, errForeign
	case s.announced && !slices.ContainsFunc(s.plans, (*document).destroys):
		return nil, fail.New("The plan file also holds text or events of another plan, which destroys something.",
			rightCommand)
	}
	last := s.plans[len(s.plans)-1]
	last.log = append(last.log, s.log...)
	return s.plans, nil
}

// readText consumes one line, or a log prefix up to the plan that follows it.
func (s *scanner) readText(data []byte) []byte {
	whole, rest, _ := bytes.Cut(data, []byte("\n"))
	line := bytes.TrimLeft(whole, betweenPlans)
	indent := len(whole) - len(line)
	// Workflow commands repeat the whole plan, which must not count twice.
	command := bytes.HasPrefix(line, []byte("::")) || bytes.HasPrefix(line, []byte("##["))
	if at := bytes.Index(line, planOpener); at > 0 && !command {
		line, rest = line[:at], data[indent+at:]
	}
	if command {
		line = line[:min(len(line), 64)]
	} else {
		s.log = append(append(s.log, whole[:indent+len(line)]...), '\n')
	}
	line = colour.ReplaceAll(line, nil)
	s.failed = s.failed || failure.Match(line)
	s.human = s.human || humanText.Match(line)
	s.announced = s.announced || destroyText.Match(line)
	// The text for people has opening braces of its own.
	humanBrace := s.human && bytes.HasSuffix(bytes.TrimSpace(line), []byte("{"))
	if !command && !humanBrace && planPiece.Match(line) {
		s.fragment = true
	}
	return rest
}

// readDocuments takes the decoder's whole input as data, unless that is streamed.
func readDocuments(in *jsontext.Decoder, data []byte) (documents []*document, err error) {
	add := func() error {
		if in.PeekKind() != '{' {
			_, err := in.ReadValue()
			return cmp.Or(err, errForeign)
		}
		start := in.InputOffset()
		doc, err := readDocument(in)
		if err == nil && data != nil {
			doc.json = bytes.TrimLeft(data[start:in.InputOffset()], ","+betweenPlans)
		}
		documents = append(documents, doc)
		return err
	}
	if in.PeekKind() == '[' {
		err = (&walker{in: in}).eachItem(add)
	} else {
		err = add()
	}
	return documents, err
}

func (s *scanner) readJSON(data []byte) ([]byte, error) {
	in := jsontext.NewDecoder(bytes.NewBuffer(data), tolerant)
	documents, err := readDocuments(in, data)
	_, mismatch := errors.AsType[*wrongShape](err)
	switch {
	case err == nil:
		if len(documents) == 1 && documents[0].eventLevel == "warn" {
			s.log = append(append(s.log, data[:in.InputOffset()]...), '\n')
		}
		return data[in.InputOffset():], s.sortAll(documents)
	case s.human && !planStart.Match(headOf(data)) && !mismatch:
		return s.readText(data), nil // the braces of a jsonencode in the text
	}
	return nil, decodeError(err)
}

func (s *scanner) sortAll(documents []*document) error {
	for _, doc := range documents {
		switch action := doc.eventChange.field("action").text; {
		case doc.formatVersion != "" && (doc.hasAny("planned_values") || doc.hasChanges || doc.errored):
			doc.log, s.log = s.log, nil
			s.plans = append(s.plans, doc)
		case doc.eventLevel != "":
			s.stream = true
			s.announced = s.announced || action == "delete" || action == "replace"
			s.failed = s.failed || doc.eventLevel == "error"
		case doc.logLevel != "":
			s.failed = s.failed || doc.logLevel == "error"
		case doc.hasAny("values", "lineage"), doc.formatVersion != "" && !doc.hasAny("valid", "provider_schemas"):
			return errState
		case !s.human:
			return errForeign
		}
	}
	return nil
}
