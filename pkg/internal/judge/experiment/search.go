package experiment

import (
	"slices"

	"github.com/plangate/plangate/pkg/report"
)

// Outcome is what a trial shows about one thing that the review found.
type Outcome int

// The outcomes. A trial that fails is Unknown, which is a sign that its edits only work together with others.
// One that was not made is no sign of anything.
const (
	Unknown Outcome = iota
	Untried
	Stays
	Goes
)

// mostCauses bounds how many edits are named for one thing, where undoing any one of them is not enough.
const mostCauses = 3

// Search looks for the cause of one thing that the base commit's plan does not have.
type Search struct {
	Edits []*Edit
	// Without plans with some edits undone. It is asked the same more than once, and should remember.
	Without func(undone []*Edit) Outcome
	// Guess is where the trace ends, if it does on an edited line.
	Guess report.Place
	// NeedsControl is set where a trial differs from the review in more than its edits. One trial must then show
	// the thing itself.
	NeedsControl bool

	reproduced, cutShort bool
}

// Run gives the edits without which a trial did not have the thing, or nothing. The guess, if it is one, comes first.
func (s *Search) Run() []*Edit {
	causes := s.guess()
	if causes == nil {
		causes = s.halve()
	}
	if causes != nil && s.NeedsControl && !s.reproduced && s.try(nil) != Stays {
		return nil
	}
	if at := slices.IndexFunc(causes, s.isGuess); at > 0 {
		causes[0], causes[at] = causes[at], causes[0]
	}
	return causes
}

func (s *Search) isGuess(edit *Edit) bool {
	return edit.File == s.Guess.File && edit.Line <= s.Guess.Line && s.Guess.Line <= edit.LastLine
}

func (s *Search) try(edits []*Edit) Outcome {
	outcome := s.Without(WithNeeds(edits...))
	s.reproduced = s.reproduced || outcome == Stays
	s.cutShort = s.cutShort || outcome == Untried
	return outcome
}

func (s *Search) guess() []*Edit {
	for _, edit := range s.Edits {
		if s.isGuess(edit) && len(WithNeeds(edit)) == 1 && s.try([]*Edit{edit}) == Goes {
			return []*Edit{edit}
		}
	}
	return nil
}

// halve finds the first edit up to which all must be undone. If undoing that alone is not enough, another cause lies
// before it.
func (s *Search) halve() (causes []*Edit) {
	for end := len(s.Edits); end > 0; {
		start, stop := s.narrow(causes, end)
		// Edits that no trial has told apart may well be harmless, and must not be named.
		untold := stop-start > 1 && s.cutShort
		if causes = append(causes, s.Edits[start:stop]...); untold || len(causes) > mostCauses {
			return nil
		}
		switch s.try(causes) {
		case Goes:
			return causes
		case Unknown, Untried:
			return nil
		}
		end = start
	}
	return nil
}

// narrow gives the range of edits in which the thing goes, when they are undone in turn on top of the known causes.
// It has more than one only where the trials in between fail, or are not made.
func (s *Search) narrow(causes []*Edit, end int) (stays, goes int) {
	goes = end
	for moved := true; moved && goes-stays > 1; {
		moved = false
		middle := (stays + goes) / 2
		for _, cut := range []int{middle, middle + 1, middle - 1, middle + 2} {
			if moved || cut <= stays || cut >= goes {
				continue
			}
			switch s.try(slices.Concat(causes, s.Edits[:cut])) {
			case Stays:
				stays, moved = cut, true
			case Goes:
				goes, moved = cut, true
			}
		}
	}
	return stays, goes
}
