package render

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/plangate/plangate/pkg/internal/judge/summary"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// A cluster is roots to which the same happens. The first stands for all.
type cluster struct {
	report.Root
	names []string
	// odd is set for a root on its own among others that agree.
	odd bool
}

// clusters folds roots, keeping their order.
func clusters(roots []report.Root) []cluster {
	var all []cluster
	index := map[[sha256.Size]byte]int{}
	for _, root := range roots {
		at := len(all)
		if len(roots) > 1 {
			// Roots agree word for word, or once each one's own name is set aside.
			exact, anonymous := signature(root, nil), signature(root, rootNames(root))
			if known, seen := index[exact]; seen {
				at = known
			} else if known, seen := index[anonymous]; seen {
				at = known
			} else {
				index[exact], index[anonymous] = at, at
			}
		}
		if at == len(all) {
			all = append(all, cluster{Root: root})
		}
		all[at].names = append(all[at].names, summary.RootName(root))
	}
	loners, agreeing := 0, 0
	for _, c := range all {
		switch {
		case quiet(c.Root):
		case len(c.names) == 1:
			loners++
		default:
			agreeing += len(c.names)
		}
	}
	for i, c := range all {
		all[i].odd = len(c.names) == 1 && loners < agreeing && !quiet(c.Root)
	}
	return all
}

// signature leaves out what differs between environments anyway: their own names, and in the changes the old values that
// give way to unknown ones. The findings must say the same, as only the first root's are shown.
func signature(root report.Root, own ownNames) [sha256.Size]byte {
	// One root's directory may be what is another's workspace.
	own = slices.Clone(own)
	for i := range own {
		own[i].mark = "\x00"
	}
	anonymous := own.hide
	sum := sha256.New()
	fmt.Fprint(sum, root.Verdict, root.Counts, root.Notices, root.Readers, root.Part > 0)
	if root.Lock != nil {
		fmt.Fprint(sum, root.Lock.State, root.Lock.ID, anonymous(root.Lock.Reason))
	}
	for _, problem := range root.Errors {
		fmt.Fprint(sum, anonymous(problem.Summary+"\n"+problem.Detail+"\n"+problem.Cause+"\n"+problem.Fix))
	}
	for _, finding := range root.Findings {
		fmt.Fprintf(sum, "%q %q %t %q %q %q", finding.Rule, finding.Severity, finding.Accepted, finding.Addresses,
			finding.Snippet, finding.See)
		fmt.Fprint(sum, finding.Pending, finding.Cured)
		if finding.Exception != nil {
			fmt.Fprint(sum, *finding.Exception)
		}
		fmt.Fprintf(sum, "%q %q", anonymous(finding.Summary), anonymous(finding.Fix))
	}
	if root.Access != nil {
		fmt.Fprint(sum, anonymous(fmt.Sprint(*root.Access)))
	}
	for _, change := range root.Changes {
		fmt.Fprintf(sum, "%q %q %t %t %q", change.Address, change.Action, change.CreateFirst, change.Drift, change.MovedFrom)
		fmt.Fprint(sum, change.Pending)
		for _, attribute := range change.Attributes {
			fmt.Fprintf(sum, "%q %q", attribute.Path, anonymous(attribute.Label))
			if attribute.After != plan.Unknown {
				fmt.Fprintf(sum, "%q %q", anonymous(attribute.Before), anonymous(attribute.After))
			}
		}
	}
	return [sha256.Size]byte(sum.Sum(nil))
}

// label starts a sentence about the cluster.
func (c cluster) label() string {
	switch {
	case c.odd:
		return "Only in " + prose.Code(c.names[0])
	case len(c.names) > 1:
		return "In " + prose.Code(c.names[0]) + ", and likewise " + prose.Codes(c.names[1:], 2)
	}
	return "In " + prose.Code(c.names[0])
}

func rootCount(all []cluster) (count int) {
	for _, c := range all {
		count += len(c.names)
	}
	return count
}
