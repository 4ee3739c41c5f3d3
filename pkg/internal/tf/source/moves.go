package source

import (
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/plangate/plangate/pkg/internal/tf/address"
)

// Move is a moved block.
type Move struct{ From, To Endpoint }

// Endpoint is one address of a moved block, relative to its module.
type Endpoint struct {
	Address address.Address
	Range   hcl.Range
}

// Moves lists the module's moved blocks that can be read.
func (m *Module) Moves() (moves []Move) {
	for _, file := range m.files {
		for _, block := range nested(file.Body, "moved") {
			move := Move{endpointOf(attribute(block.Body, "from")), endpointOf(attribute(block.Body, "to"))}
			if len(move.From.Address) > 0 && len(move.To.Address) > 0 {
				moves = append(moves, move)
			}
		}
	}
	return moves
}

func endpointOf(attr *hcl.Attribute) Endpoint {
	if attr == nil {
		return Endpoint{}
	}
	traversal, _ := hcl.AbsTraversalForExpr(attr.Expr) // what is no address has no steps
	var steps address.Address
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, address.Step{Name: step.Name})
		case hcl.TraverseAttr:
			steps = append(steps, address.Step{Name: step.Name})
		case hcl.TraverseIndex:
			steps[len(steps)-1].Key = strconv.Quote(asString(step.Key))
			if step.Key.Type() == cty.Number {
				steps[len(steps)-1].Key = step.Key.AsBigFloat().Text('f', -1)
			}
		}
	}
	return Endpoint{steps, attr.Range}
}
