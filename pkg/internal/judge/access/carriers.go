package access

import (
	_ "embed"
	"strings"

	"github.com/plangate/plangate/pkg/internal/judge/knowledge"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

//go:embed carriers.txt
var carriersFile string

var carriers = parseCarriers(carriersFile)

// A format is one way to write access down.
type format struct {
	// read turns one policy, rule or binding into grants.
	read func(*reading, plan.Value)
	// readLate does so for the data source of type lateType, whose text is not known before the apply.
	readLate func(*reading, plan.Value)
	lateType string
	// shared is the object of the rows that name none, where a grant itself says all that it is about.
	shared string
	// onlyLimits is set for a policy whose Allow gives nothing, and stateless for a firewall that must let replies in.
	onlyLimits, stateless bool
}

const policyDocument = "aws_iam_policy_document"

var formats = map[string]format{
	"identity policy":    {read: readPolicy, readLate: readPolicyDocument, lateType: policyDocument},
	"resource policy":    {read: readPolicy, readLate: readPolicyDocument, lateType: policyDocument},
	"limiting policy":    {read: readPolicy, readLate: readPolicyDocument, lateType: policyDocument, onlyLimits: true},
	"boundary":           {read: readBoundary},
	"managed policy":     {read: readManagedPolicies, shared: "iam"},
	"share":              {read: readShare},
	"bucket grant":       {read: readBucketGrant},
	"google member":      {read: readGoogleMembers},
	"google policy":      {read: readGooglePolicy, readLate: readGooglePolicyData, lateType: "google_iam_policy"},
	"google acl":         {read: readGoogleACL},
	"azure assignment":   {read: readAzureAssignment, shared: "azure"},
	"azure role":         {read: readAzureRole},
	"kubernetes binding": {read: readKubernetesBinding, shared: "kubernetes"},
	"aws-auth":           {read: readAWSAuth, shared: "aws-auth"},
	"kubernetes role":    {read: readKubernetesRule},
	"firewall":           {read: readFirewallRule},
	"network acl":        {read: readFirewallRule, stateless: true},
	"address range":      {read: readAddressRange},
}

// A carrier is one row of carriers.txt.
type carrier struct {
	format
	// parts has the paths under each word.
	parts map[string][]string
	at    string
	// kind and names say which real object has the grants.
	kind  string
	names []string
	// isObject is set where the resource is that object. Its attribute may then only mirror what other resources add.
	isObject bool
}

func parseCarriers(file string) map[string][]*carrier {
	byType := map[string][]*carrier{}
	for _, entry := range knowledge.Parse(file) {
		c := &carrier{format: formats[entry.Heading], parts: map[string][]string{}}
		for _, word := range entry.Words {
			switch part, paths, _ := strings.Cut(word, "="); part {
			case "at":
				c.at = paths
			case "is", "of":
				c.kind, paths, _ = strings.Cut(paths, ":")
				c.names, c.isObject = strings.Split(paths, ","), part == "is"
			default:
				c.parts[part] = strings.Split(paths, ",")
			}
		}
		byType[entry.Type] = append(byType[entry.Type], c)
	}
	return byType
}

func carriersOf(resourceType string) []*carrier {
	if parent, _ := knowledge.GoogleIAM(resourceType); parent != "" {
		return carriers["*"+resourceType[len(parent):]]
	}
	return carriers[resourceType]
}

// gather lists what the paths lead to, through any lists. What is unknown on the way is listed as it is.
func gather(v plan.Value, paths ...string) (found []plan.Value) {
	for _, path := range paths {
		name, rest, nested := strings.Cut(path, ".")
		for _, element := range v.Field(name).Elements() {
			switch {
			case element.Empty():
			case nested && !element.Unknown():
				found = append(found, gather(element, rest)...)
			default:
				found = append(found, element)
			}
		}
	}
	return found
}

func first(values []plan.Value) plan.Value {
	if len(values) == 0 {
		return plan.Value{}
	}
	return values[0]
}
