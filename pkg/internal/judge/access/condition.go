package access

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// A condition holds a grant to the requests in which a key has one of some values.
type condition struct {
	// operator and key are in lower case. The operator is empty for an attribute or an expression that is a condition.
	operator string
	key      term
	values   []term
}

// attributeConditions are those that a resource has as attributes of their own.
func (r *reading) attributeConditions(v plan.Value) (conditions []condition) {
	for _, path := range r.parts["if"] {
		if values := gather(v, path); len(values) > 0 {
			name, _, _ := strings.Cut(path, ".")
			conditions = append(conditions, condition{key: term{text: name, label: "`" + name + "`"}, values: termsOf(values, termOf)})
		}
	}
	return conditions
}

func (c condition) negated() bool { return strings.Contains(c.operator, "not") }

// optional conditions also hold for a request that lacks the key.
func (c condition) optional() bool {
	return strings.HasSuffix(c.operator, "ifexists") || strings.HasPrefix(c.operator, "forallvalues:")
}

// plainTest is the operator without what does not change which values pass.
var plainTest = strings.NewReplacer("forallvalues:", "", "foranyvalue:", "", "ifexists", "", "ignorecase", "",
	"like", "equals", "arn", "string").Replace

// followsFrom reports whether every request that meets some conditions meets this one.
func (c condition) followsFrom(others []condition) bool {
	return slices.ContainsFunc(others, func(other condition) bool {
		if c.key.text != other.key.text || other.optional() && !c.optional() ||
			c.operator != other.operator && plainTest(c.operator) != plainTest(other.operator) {
			return false
		}
		if c.negated() {
			return all(c.values, other.lists)
		}
		return all(other.values, c.lists)
	})
}

// lists takes a value that is unknown for the one that it replaces.
func (c condition) lists(value term) bool {
	return slices.ContainsFunc(c.values, func(own term) bool {
		if strings.Contains(c.operator, "ipaddress") && parseAddresses(own.text).contains(parseAddresses(value.text)) {
			return true
		}
		return own.includes(value) || value.unknown() || own.unknown() && !value.isEverywhere()
	})
}

// confiningKeys say who calls, or from where, in a way that a stranger cannot choose.
var confiningKeys = []string{
	"aws:principalaccount", "aws:principalarn", "aws:principalorgid", "aws:principalorgpaths", "aws:principalservicename",
	"aws:principalservicenameslist", "aws:sourceaccount", "aws:sourcearn", "aws:sourceip", "aws:sourceorgid",
	"aws:sourceorgpaths", "aws:sourceowner", "aws:sourcevpc", "aws:sourcevpcarn", "aws:sourcevpce", "aws:userid",
	"aws:vpceaccount", "aws:vpceorgid", "aws:vpceorgpaths", "elasticfilesystem:accessedviamounttarget",
	"elasticfilesystem:accesspointarn", "kms:calleraccount", "s3:dataaccesspointaccount", "s3:dataaccesspointarn",
}

// tokenClaims name the owner of an OIDC token.
var tokenClaims = []string{
	"sub", "repository", "repository_id", "repository_owner", "repository_owner_id", "job_workflow_ref", "project_id",
	"project_path", "namespace_id", "namespace_path",
}

func (c condition) isClaim() bool {
	issuer, claim, _ := strings.Cut(c.key.text, ":")
	return strings.Contains(issuer, ".") && slices.Contains(tokenClaims, claim)
}

// confines reports whether the condition keeps strangers out.
func (c condition) confines() bool {
	return !c.negated() && !c.optional() && c.namesCallers()
}

func (c condition) namesCallers() bool {
	if c.operator != "" && !slices.Contains(confiningKeys, c.key.text) && !c.isClaim() || c.operator == "null" {
		return false
	}
	return !slices.ContainsFunc(c.values, admitsStrangers)
}

// openPattern matches a pattern that leaves open the account of an ARN, the owner of a repository, or everything.
var openPattern = regexp.MustCompile(`^((repo|project_path|organization):[^/:*]*\*.*|(o-|vpce?-)?[*?:/]*\*[*?:/]*` +
	`|arn:([^:]*:){3}\*.*|arn:([^:]*:){0,2}[^:]*\*)$`)

func admitsStrangers(value term) bool {
	// A bucket's ARN has no account, as its name is unique.
	if fields := strings.SplitN(value.text, ":", 6); len(fields) == 6 && fields[2] == "s3" && accountOf(value.text) == "" {
		return strings.HasPrefix(fields[5], "*")
	}
	if value.hasWildcard() {
		return openPattern.MatchString(value.text)
	}
	return value.text == "false" || parseAddresses(value.text).isInternet()
}

// isLoosenedTo reports whether a condition no longer does its job among the new ones. Another single value is no loosening.
func (c condition) isLoosenedTo(now, earlier []condition) bool {
	if c.followsFrom(now) || strings.HasPrefix(c.key.text, "s3:x-amz-") {
		return false
	}
	at := slices.IndexFunc(now, func(other condition) bool { return other.key.text == c.key.text })
	if at < 0 {
		return !slices.ContainsFunc(now, func(other condition) bool {
			isNew := !slices.ContainsFunc(earlier, func(old condition) bool { return old.key.text == other.key.text })
			return isNew && (other.confines() || !c.confines())
		})
	}
	successor := now[at]
	if c.confines() && !successor.confines() || !c.optional() && successor.optional() || c.negated() != successor.negated() {
		return true
	}
	return !c.negated() && slices.ContainsFunc(successor.values, func(value term) bool {
		switch {
		case c.lists(value):
			return false
		case c.operator == "bool":
			return value.text == "false"
		}
		return value.isEverywhere() || c.isClaim() && value.hasWildcard() && slices.ContainsFunc(c.values, value.includes)
	})
}
