package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

var rego = Rule{
	ID: "rego", Default: report.SeverityBlock, check: checkRego, byAddress: true,
	Fires: "A Rego policy denies the plan, or warns of it.",
	Detail: "The setting `rego` names the policies, which conftest runs. A `deny` or a `violation` blocks, and a `warn` warns. " +
		"A finding is about the resources whose addresses stand in the policy's message or metadata, or else about the whole root.",
	Traits: Traits{
		Headline:    says("a Rego policy objects"),
		Particulars: func(f report.Finding) string { return f.Summary },
		ByMessage:   true,
		Quotes:      true,
	},
}

// Objection is one masked result of a Rego policy.
type Objection struct {
	Denies bool
	// Rule is the policy's own, such as main.deny_public.
	Rule string
	// Remark has no words if the settings hide values and the message may hold one.
	plan.Remark
}

// RunsRego reports whether there are policies, and their rule is on.
func (p Policy) RunsRego() bool {
	return len(p.Rego.Policies) > 0 && p.Severities[rego.ID] != Off
}

// maxMessage is the most of a policy's message that is shown.
const maxMessage = 500

// checkRego gives one finding for the instances of a block of which a policy says the same.
func checkRego(in *Input) (findings []report.Finding) {
	type likeness struct {
		denies             bool
		rule, words, block string
	}
	var order []likeness
	alike := map[likeness][]Objection{}
	for _, o := range in.Objections {
		key := likeness{denies: o.Denies, rule: o.Rule, words: strings.Join(o.Words, "\x00")}
		if len(o.Resources) > 0 {
			if o.Resources = in.unexcepted(o.Resources); len(o.Resources) == 0 {
				continue
			}
			key.block = o.Resources[0].Block
		}
		if alike[key] == nil {
			order = append(order, key)
		}
		alike[key] = append(alike[key], o)
	}
	for _, key := range order {
		finding := in.objected(alike[key])
		said := fmt.Sprintf("%q %q", key.rule, key.words)
		if key.block == "" {
			said += fmt.Sprint(len(alike[key])) // masking can make several messages alike
		}
		finding.Fingerprint = fmt.Sprintf("%.8x", sha256.Sum256([]byte(said)))
		findings = append(findings, finding)
	}
	return findings
}

func (in *Input) objected(alike []Objection) (finding report.Finding) {
	first := alike[0]
	for _, o := range alike {
		finding.Addresses = append(finding.Addresses, group(o.Resources).addresses()...)
	}
	slices.Sort(finding.Addresses)
	finding.Addresses = slices.Compact(finding.Addresses)
	subject, verb := "this plan", " denies "
	if len(first.Resources) > 0 {
		subject = prose.Codes(finding.Addresses, 3)
		finding = placed(finding, in.Why.LocateBlock(first.Resources[0]))
	}
	if !first.Denies {
		verb, finding.Severity = " warns of ", report.SeverityWarn
	}
	finding.Summary = "The policy " + prose.Code(first.Rule) + verb + subject
	switch message := strings.Join(strings.Fields(first.String()), " "); {
	case first.Words == nil:
		finding.Summary += ". Its message is not shown, as the settings hide values."
	case message == "":
		finding.Summary += "."
	default:
		finding.Summary += ": " + prose.Quote(prose.Shorten(prose.OneLine(message), maxMessage)) + "."
	}
	return finding
}
