package bot

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/plangate/plangate/pkg/internal/changeset"
	"github.com/plangate/plangate/pkg/internal/judge/rules"
	"github.com/plangate/plangate/pkg/report"
)

// mergeCommit is the checkout's commit if that is the pull request's head merged with something, and else empty.
func (b *bot) mergeCommit(ctx context.Context) string {
	if b.number == 0 {
		return ""
	}
	checkedOut, err := b.repo.Resolve(ctx, "HEAD")
	if err != nil || checkedOut == b.commit {
		return ""
	}
	if parents, _ := b.repo.Parents(ctx, checkedOut); !slices.Contains(parents, b.commit) {
		return ""
	}
	return checkedOut
}

// placeInHead turns the lines of the checkout into those of the pull request's head, to which links and annotations
// lead. If GitHub cannot compare the two, they stay as they are.
func (b *bot) placeInHead(ctx context.Context, result *report.Report) {
	brought := sync.OnceValue(func() *changeset.Set {
		if merged := b.mergeCommit(ctx); merged != "" {
			if set, err := b.client.Compare(ctx, b.commit, merged); err == nil {
				return set
			}
		}
		return nil
	})
	line := func(file string, number int) int {
		if file == "" {
			return number
		}
		return brought().LineBefore(file, number)
	}
	// A cause and its finding may share one origin, which must not be moved twice.
	origin := func(place *report.Place) *report.Place {
		if place == nil {
			return nil
		}
		return &report.Place{File: place.File, Line: line(place.File, place.Line)}
	}
	problems := func(all []report.Problem) {
		for i, problem := range all {
			all[i].Line = line(problem.File, problem.Line)
		}
	}
	problems(result.Errors)
	for _, root := range result.Roots {
		problems(root.Errors)
		for _, warning := range root.Warnings {
			for i, place := range warning.Places {
				warning.Places[i].Line = line(place.File, place.Line)
			}
		}
		for i, cause := range root.Causes {
			root.Causes[i].Line, root.Causes[i].Origin = line(cause.File, cause.Line), origin(cause.Origin)
		}
		for i, finding := range root.Findings {
			root.Findings[i].Origin = origin(finding.Origin)
			moveEdits(&root.Findings[i], origin)
			if !finding.AtBase {
				root.Findings[i].Line = line(finding.File, finding.Line)
			}
		}
	}
}

// moveEdits also rewrites the summary, which names the confirmed edits.
func moveEdits(finding *report.Finding, move func(*report.Place) *report.Place) {
	var moved []report.Place
	var words []string
	for _, edit := range finding.Confirmed {
		moved = append(moved, *move(&edit))
		words = append(words, rules.PlaceInWords(edit), rules.PlaceInWords(moved[len(moved)-1]))
	}
	finding.Confirmed, finding.Summary = moved, strings.NewReplacer(words...).Replace(finding.Summary)
}
