package ownership

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// An answer says whether two resources stand for one object.
type answer int

const (
	no answer = iota
	perhaps
	yes
)

// A name is unique only within these.
var scopes = []string{"region", "project", "location", "zone", "resource_group_name"}

// sameScope takes a scope that is left to the provider for the provider's default, and so for any that is not set.
func (x *root) sameScope(a *plan.Resource, first plan.Value, b *plan.Resource, second plan.Value) bool {
	return !slices.ContainsFunc(scopes, func(scope string) bool {
		one, other := first.Field(scope), second.Field(scope)
		switch {
		case one.Empty() || other.Empty():
			return false
		case !one.Unknown() && !other.Unknown():
			return lastStep(one.Plain()) != lastStep(other.Plain())
		case one.Unknown() && other.Unknown():
			return x.source(a, scope) != x.source(b, scope)
		}
		return x.why.Trace(a.Address, scope).Set || x.why.Trace(b.Address, scope).Set
	})
}

// sameAccount asks the providers' configurations, unless the object's name says where it is.
func (x *root) sameAccount(a, b *plan.Resource, pinned bool) answer {
	switch shared, known := x.plan.ShareProvider(a, b); {
	case shared || pinned:
		return yes
	case known:
		return no
	}
	return perhaps
}

var (
	accountInARN = regexp.MustCompile(`^arn:[^:]+:[^:]+:[^:]*:(\d{12}):`)
	uniqueName   = regexp.MustCompile(`^(arn:[^:]+:[^:]+:[^:]*:\d{12}:|https://|/subscriptions/|projects/|[a-z-]+-[0-9a-f]{17}$)`)
)

// pinsAccount reports whether a name can mean only one object, whichever account asks.
func pinsAccount(r *plan.Resource, name string) bool {
	return strings.HasPrefix(r.Type, "aws_s3_bucket") || strings.HasPrefix(r.Type, "google_storage_bucket") ||
		uniqueName.MatchString(name)
}

// account is the one AWS account that the plan's objects are in, or empty.
func (x *root) account() (account string) {
	for _, r := range x.plan.Resources {
		match := accountInARN.FindStringSubmatch(before(r).Field("arn").Plain())
		switch {
		case match == nil:
		case account == "":
			account = match[1]
		case account != match[1]:
			return ""
		}
	}
	return account
}
