package render

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/rules"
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
		var key [sha256.Size]byte
		if len(roots) > 1 {
			key = signature(root)
		}
		if _, seen := index[key]; !seen {
			index[key] = len(all)
			all = append(all, cluster{Root: root})
		}
		all[index[key]].names = append(all[index[key]].names, summary.RootName(root))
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

// signature leaves out what differs between environments anyway: their own name, and old values that give way to unknown ones.
func signature(root report.Root) [sha256.Size]byte {
	var own []string
	for _, name := range []string{root.Dir, root.Environment, root.Workspace, path.Base(root.Dir), path.Base(path.Dir(root.Dir))} {
		if len(name) > 1 && name != "default" {
			own = append(own, name, "\x00")
		}
	}
	anonymous := strings.NewReplacer(own...).Replace
	sum := sha256.New()
	fmt.Fprint(sum, root.Verdict, root.Counts, root.Notices, root.Readers, root.Part > 0)
	if root.Lock != nil {
		fmt.Fprint(sum, root.Lock.State, root.Lock.ID, anonymous(root.Lock.Reason))
	}
	for _, problem := range root.Errors {
		fmt.Fprint(sum, anonymous(problem.Summary+problem.Detail))
	}
	for _, finding := range root.Findings {
		fmt.Fprintf(sum, "%q %q %t %q %q %q", finding.Rule, finding.Severity, finding.Accepted, finding.Addresses,
			finding.Snippet, finding.See)
		fmt.Fprint(sum, finding.Pending, finding.Cured)
		if finding.Exception != nil {
			fmt.Fprint(sum, *finding.Exception)
		}
		if particulars := rules.TraitsOf(finding).Particulars; particulars != nil {
			fmt.Fprint(sum, particulars(finding))
		}
	}
	for _, change := range root.Changes {
		fmt.Fprintf(sum, "%q %q %t %t %q", change.Address, change.Action, change.CreateFirst, change.Drift, change.MovedFrom)
		fmt.Fprint(sum, change.Pending)
		for _, attribute := range change.Attributes {
			fmt.Fprintf(sum, "%q", attribute.Path)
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

func readersNotice(readers []report.Reader) []string {
	var dirs, outputs []string
	for _, reader := range readers {
		dirs = append(dirs, reader.Dir)
		outputs = append(outputs, reader.Outputs...)
	}
	if len(dirs) == 0 {
		return nil
	}
	slices.Sort(outputs)
	outputs = slices.Compact(outputs)
	return []string{prose.Codes(dirs, 8) + prose.Pick(len(dirs), " reads", " read") + " the changed " +
		prose.Pick(len(outputs), "output ", "outputs ") +
		prose.Codes(outputs, 3) + ". That shows in " + prose.Pick(len(dirs), "its plan", "their plans") +
		" only once this is applied."}
}
