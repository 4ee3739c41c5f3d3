package rules

import "strings"

// plurals has the phrases of our advice that speak of one resource.
var plurals = strings.NewReplacer(
	"To keep it running without managing it", "To keep them running without managing them",
	"To keep it,", "To keep them,",
	"To keep the resource,", "To keep the resources,",
	"state rm` on it ", "state rm` on each ",
	"in this review keep it.", "in this review keep them.",
	"Find out what drops it ", "Find out what drops them ",
	"keeps the resource as it is.", "keeps the resources as they are.",
	"If it is healthy,", "If they are healthy,",
	"untaint` keeps it.", "untaint` keeps them.",
	"If it is meant to go, keep its backups", "If they are meant to go, keep their backups",
	"remove it from the code. Otherwise let it be created.", "remove them from the code. Otherwise let them be created.",
)

// ForSeveral words a fix for more than one resource. A fix is chosen for a finding's first resource, and others join
// that finding later: those with the same cause, and in a comment those of which the same is said.
func ForSeveral(fix string) string {
	return plurals.Replace(fix)
}
