package condition

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// Reading is a value of a resource that a condition refers to.
type Reading struct {
	// Reference is as the condition has it, quoted. Path is the attribute's, such as "ingress[0].port".
	Reference, Path string
	// Shown is masked. It is empty when values are not shown.
	Shown string
}

// Readings lists the attributes of `before` and `after` that the condition names, once each.
func (c *Condition) Readings(r *plan.Resource) (readings []Reading) {
	sides := map[string]plan.Value{"before": r.Before(), "after": r.After()}
	for _, reference := range c.references {
		value, isSide := sides[reference.RootName()]
		reading := Reading{Reference: c.quote(reference.SourceRange())}
		listed := func(other Reading) bool { return other.Reference == reading.Reference }
		if !isSide || len(reference) == 1 || slices.ContainsFunc(readings, listed) {
			continue
		}
		for _, step := range reference[1:] {
			inner, path := follow(value, step)
			reading.Path += path
			if !value.Unknown() {
				value = inner
			}
		}
		reading.Path, reading.Shown = strings.TrimPrefix(reading.Path, "."), r.Show(value)
		readings = append(readings, reading)
	}
	return readings
}

// follow takes one step into a value. What it finds is as secret as the whole.
func follow(value plan.Value, step hcl.Traverser) (inner plan.Value, path string) {
	if attribute, ok := step.(hcl.TraverseAttr); ok {
		return value.Field(attribute.Name), "." + attribute.Name
	}
	switch index, _ := step.(hcl.TraverseIndex); {
	case index.Key.IsNull():
	case index.Key.Type() == cty.String:
		return value.Field(index.Key.AsString()), "." + index.Key.AsString()
	case index.Key.Type() == cty.Number:
		at, _ := index.Key.AsBigFloat().Int64()
		if elements := value.Elements(); at >= 0 && at < int64(len(elements)) {
			inner = elements[at]
		}
		path = fmt.Sprintf("[%d]", at)
	}
	return inner, path
}
