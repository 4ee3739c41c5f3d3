package session

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/app/problem"
	"github.com/plangate/plangate/pkg/internal/github/actions"
	"github.com/plangate/plangate/pkg/internal/judge/explain"
	"github.com/plangate/plangate/pkg/internal/run/engine"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/report"
)

// Problems turns an error into masked entries for the report.
func (s *Session) Problems(err error) []report.Problem {
	s.learnUnitSecrets()
	failure, ok := errors.AsType[*engine.Failure](err)
	if !ok {
		return problem.Masked(err, s.Secrets)
	}
	failed := prose.Code(string(s.Tool)+" "+failure.Step) + " failed"
	if len(failure.Diagnostics) == 0 {
		return []report.Problem{{
			Summary: fmt.Sprintf("%s without a message (%s).", failed, failure.Exit),
			Fix:     "If it was killed, the machine may have run out of memory. Run the review again.",
		}}
	}
	var problems []report.Problem
	// One wrong input fails on every line of a module that reads it, in any order, and the topmost says it all.
	topmost := map[report.Problem]engine.Diagnostic{}
	for _, diagnostic := range failure.Diagnostics {
		summary, more, _ := strings.Cut(s.message(diagnostic.Summary), "\n")
		entry := report.Problem{Summary: failed + ": " + prose.Code(summary) + ".", Detail: strings.TrimSpace(more + "\n" + s.message(diagnostic.Detail))}
		if prose.Code(summary) != prose.Quote(summary) {
			entry.Summary, entry.Detail = failed+".", strings.TrimSpace(summary+"\n"+entry.Detail)
		}
		s.locate(&entry, diagnostic)
		advice := s.advice(diagnostic)
		entry.Cause, entry.Fix = cmp.Or(advice.Cause, entry.Cause), advice.Fix
		if members, isCycle := strings.CutPrefix(diagnostic.Summary, "Cycle:"); isCycle {
			s.showLoop(&entry, explain.Cycle(s.Module, members+"\n"+diagnostic.Detail))
		}
		other, told := topmost[entry]
		if !told {
			problems = append(problems, entry)
		}
		if !told || cmp.Or(strings.Compare(diagnostic.File, other.File), diagnostic.Line-other.Line) < 0 {
			topmost[entry] = diagnostic
		}
	}
	for i, entry := range problems {
		_, inside := s.foreignPlace(topmost[entry])
		problems[i].Detail = strings.TrimSpace(entry.Detail + "\n" + s.Secrets.Scrub(inside))
	}
	return problems
}

func (s *Session) advice(diagnostic engine.Diagnostic) explain.Advice {
	// The advice quotes a host from the message, so that is masked first.
	if cause, fix := s.credentials.Explain(s.Secrets.Scrub(diagnostic.Summary + " " + diagnostic.Detail)); cause != "" {
		return explain.Advice{Cause: cause, Fix: fix}
	}
	_, foreign := s.foreignPlace(diagnostic)
	return explain.Failure(diagnostic.Summary, diagnostic.Detail, explain.Circumstances{
		Foreign: foreign != "",
		Tool:    string(s.Tool), Platform: runtime.GOOS + "_" + runtime.GOARCH, InContainer: s.checkout.Getenv("GITHUB_WORKSPACE") == actions.ContainerWorkspace,
	})
}

// Transient reports whether a second try may well succeed.
func (s *Session) Transient(err error) bool {
	failure, ok := errors.AsType[*engine.Failure](err)
	return ok && slices.ContainsFunc(failure.Diagnostics, func(d engine.Diagnostic) bool { return s.advice(d).Transient })
}

func (s *Session) showLoop(entry *report.Problem, loop []explain.Hop) {
	for i, hop := range loop {
		file, line := s.checkout.Relative(hop.Range.Filename), hop.Range.Start.Line
		if i == 0 {
			entry.File, entry.Line = file, line
		}
		entry.Detail = strings.TrimSpace(fmt.Sprintf("%s\n%s → %s  (%s:%d)", entry.Detail, hop.From, hop.To, file, line))
	}
}

func (s *Session) message(text string) string {
	return s.inModuleTerms(s.Secrets.ScrubMessage(s.inCheckoutTerms(text)))
}

// locate puts an error in fetched code at the call that leads there.
func (s *Session) locate(entry *report.Problem, diagnostic engine.Diagnostic) {
	entry.File, entry.Line = s.place(diagnostic)
	if call, words := s.foreignPlace(diagnostic); words != "" {
		entry.File, entry.Line = s.place(engine.Diagnostic{File: call.Filename, Line: call.Start.Line})
		entry.Cause = s.editedIn(call)
	}
}

// place gives a diagnostic's file from the repository's top, or nothing if it lies elsewhere.
func (s *Session) place(diagnostic engine.Diagnostic) (string, int) {
	if diagnostic.File == "" || strings.HasPrefix(diagnostic.File, "<") {
		return "", 0
	}
	path := fspath.Absolute(s.ModuleDir(), s.inCheckoutTerms(diagnostic.File))
	if file := s.checkout.Relative(path); filepath.IsLocal(file) || filepath.Dir(path) == s.Dir {
		return file, diagnostic.Line
	}
	return "", 0
}
