package ownership

import (
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// An existing object has been read from the cloud, so whatever its type, it has an ID.

// logical providers have no object behind a resource, so their IDs may be equal at will.
var logical = []string{"terraform", "null", "random", "time", "tls", "local", "archive", "template", "external", "cloudinit"}

// A mark is equal for resources that may stand for one existing object.
type mark struct {
	family string
	id     string
}

// markOf also reports whether the mark alone says which account, project or cluster the object is in.
func markOf(r *plan.Resource) (m mark, pinned bool) {
	object := before(r)
	provider, _, _ := strings.Cut(r.Type, "_")
	m = mark{r.Type, object.Field("id").Plain()}
	if others := aliases[r.Type]; len(others) > 0 {
		m.family = others[0]
	}
	switch uid, rule := object.Get("metadata.0.uid").Plain(), object.Field("security_group_rule_id").Plain(); {
	case slices.Contains(logical, provider):
		return mark{}, false
	case uid != "":
		return mark{provider, uid}, true
	case rule != "":
		m.id = rule
	case provider == "azurerm":
		m.id = strings.ToLower(m.id)
	}
	pinned = slices.ContainsFunc([]string{m.id, object.Field("arn").Plain(), object.Field("self_link").Plain()}, uniqueName.MatchString)
	return m, pinned || r.Type == "aws_s3_bucket"
}

// distinguishing are the attributes that tell objects apart whose IDs are equal.
var distinguishing = append([]string{"arn", "self_link", "name", "bucket", "key"}, scopes...)

// oneObject compares two resources with one mark. An ID that is only a name may be unique within a parent that we do
// not know, so then every text has to agree.
func oneObject(a, b *plan.Resource) bool {
	first, second := before(a), before(b)
	attributes := distinguishing
	if _, pinned := markOf(a); !pinned {
		attributes = first.Fields()
	}
	return !slices.ContainsFunc(attributes, func(attribute string) bool {
		one, other := first.Field(attribute), second.Field(attribute)
		isText := len(one.Scalars()) == 1 && one.Plain() != "" && other.Plain() != ""
		return isText && !one.Fits(other) && !strings.EqualFold(one.Plain(), other.Plain())
	})
}

// byMark indexes the existing objects of some resources.
func byMark(resources []*plan.Resource, keep func(*plan.Resource) bool) map[mark][]*plan.Resource {
	index := map[mark][]*plan.Resource{}
	for _, r := range resources {
		if !keep(r) {
			continue
		}
		if m, _ := markOf(r); m.id != "" {
			index[m] = append(index[m], r)
		}
	}
	return index
}

// vouched reports whether a resource's mark is good evidence. Some types make their IDs up, and only an import
// shows that an ID finds an object.
func vouched(r *plan.Resource) bool {
	if !stays(r) {
		return false
	}
	_, pinned := markOf(r)
	return pinned || r.Imported
}
