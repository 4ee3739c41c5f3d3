package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/internal/tf/plan"
	"github.com/plangate/plangate/pkg/report"
)

// MovedBlock is one moved block, and the module that it belongs in.
type MovedBlock struct {
	// Dir is empty for the root module.
	Dir      string
	From, To string
}

func (b MovedBlock) String() string {
	text := fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", b.From, b.To)
	// In a key, this would be a command to a GitHub runner, and is printed with an escape that HCL does not have.
	return strings.ReplaceAll(text, "##[", `#\u0023[`)
}

// A candidate is a moved block inside every instance of the module scope.
type candidate struct {
	scope, from, to address.Address
	// whole is set when the block covers all instances of a resource or call, keeping their keys.
	whole bool
}

// apply gives the address that the block moves an object to, if it moves it.
func (c candidate) apply(object address.Address) (address.Address, bool) {
	start, end := len(c.scope), len(c.scope)+len(c.from)
	if len(object) < end || object[:start].Block() != c.scope.Block() {
		return nil, false
	}
	named, to := object[start:end], slices.Clone(c.to)
	if c.whole {
		named, to[len(to)-1].Key = named.Keyless(), object[end-1].Key
	}
	return slices.Concat(object[:start], to, object[end:]), slices.Equal(named, c.from)
}

// candidatesFor lists the blocks that would make one move, broadest first. The last always works.
func (e *Explanation) candidatesFor(from, to address.Address) []candidate {
	// A block goes inside the deepest local module that both addresses share, and so serves all of its instances.
	fromModule, _ := from.Split()
	toModule, _ := to.Split()
	shared := 0
	for shared < min(len(fromModule), len(toModule)) &&
		slices.Equal(from[:shared+2], to[:shared+2]) &&
		e.tracer.Declaration(from[:shared+4]).Dir != "" {
		shared += 2
	}
	var candidates []candidate
	for _, scope := range slices.Compact([]int{shared, 0}) {
		for suffix := min(len(from), len(to)) - scope - 2; suffix >= 0; suffix -= 2 {
			f, t := from[scope:len(from)-suffix], to[scope:len(to)-suffix]
			if !slices.Equal(from[len(from)-suffix:], to[len(to)-suffix:]) {
				continue
			}
			if f[len(f)-1].Key == t[len(t)-1].Key {
				candidates = append(candidates, candidate{from[:scope], f.Keyless(), t.Keyless(), true})
			}
			// Keys come from this root's values: in a module, they would move other roots' objects wrongly.
			if scope == 0 && f[len(f)-1].Key+t[len(t)-1].Key != "" {
				candidates = append(candidates, candidate{from[:scope], f, t, false})
			}
		}
	}
	return candidates
}

// MovedBlocks gives the fewest blocks that make the renames and disturb nothing else.
func (e *Explanation) MovedBlocks() []MovedBlock {
	c := coverer{Explanation: e, target: map[*plan.Resource]string{}, under: map[string][]*plan.Resource{},
		sound: map[string]bool{}}
	for _, pair := range e.Renames.Pairs {
		c.target[pair.From] = pair.To.Address
	}
	for _, r := range e.in.Plan.Resources {
		steps := address.Parse(r.Address)
		for end := 2; end <= len(steps) && len(c.target) > 0; end += 2 {
			for _, name := range slices.Compact([]string{steps[:end].Block(), steps[:end].Keyless().String(), steps[:end].String()}) {
				c.under[name] = append(c.under[name], r)
			}
		}
	}
	var blocks []MovedBlock
	written := map[MovedBlock]bool{}
	for _, pair := range e.Renames.Pairs {
		from := address.Parse(pair.From.Address)
		block := MovedBlock{From: pair.From.Address, To: pair.To.Address}
		candidates := e.candidatesFor(from, address.Parse(pair.To.Address))
		if at := slices.IndexFunc(candidates, c.works); at >= 0 {
			best := candidates[at]
			block = MovedBlock{From: best.from.String(), To: best.to.String()}
			if len(best.scope) > 0 {
				block.Dir = e.tracer.Declaration(from[:len(best.scope)+2]).Dir
			}
		}
		if !written[block] {
			written[block] = true
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// A coverer tests which broad blocks make the renames and nothing else.
type coverer struct {
	*Explanation
	target map[*plan.Resource]string
	// under lists the resources of each block and module call, and of each of their instances.
	under map[string][]*plan.Resource
	sound map[string]bool
}

func (c coverer) works(block candidate) bool {
	if _, resource := block.from.Split(); len(block.scope) == 0 && !block.whole && len(resource) > 0 {
		return true // one instance, by its full address
	}
	key := fmt.Sprint(block.scope.Block(), " ", block.from, " ", block.to, " ", block.whole)
	if _, checked := c.sound[key]; !checked {
		c.sound[key] = c.check(block)
	}
	return c.sound[key]
}

func (c coverer) check(block candidate) bool {
	from, to := slices.Concat(block.scope, block.from), slices.Concat(block.scope, block.to)
	// The engine refuses a block whose source is still in the configuration, or that moves a module into itself.
	nested := strings.HasPrefix(to.String(), from.String()+".") || strings.HasPrefix(from.String(), to.String()+".")
	if nested || block.whole && c.tracer.Declaration(from).Declared {
		return false
	}
	_, resource := block.from.Split()
	for _, r := range c.below(block, from) {
		moved, applies := block.apply(address.Parse(r.Address))
		switch target, paired := c.target[r]; {
		case !applies:
		case r.Action != report.Delete, paired && target != moved.String():
			return false
		case !paired && len(resource) > 0 && c.resources[moved.String()] != nil:
			return false // it would join two objects that were not matched
		}
	}
	back := candidate{block.scope, block.to, block.from, block.whole}
	return !slices.ContainsFunc(c.below(block, to), func(r *plan.Resource) bool {
		_, applies := back.apply(address.Parse(r.Address))
		return applies && r.Exists()
	})
}

// below lists what a block could apply to. One inside a module applies to all instances of that.
func (c coverer) below(block candidate, end address.Address) []*plan.Resource {
	if len(block.scope) > 0 {
		return c.under[end.Block()]
	}
	return c.under[end.String()]
}

// MayCrossPackages reports whether a block reaches into a module that is not known to be local.
func (e *Explanation) MayCrossPackages(block MovedBlock) bool {
	return block.Dir == "" && slices.ContainsFunc([]string{block.From, block.To}, func(end string) bool {
		steps := address.Parse(end)
		return len(steps) > 2 && steps[0].Name == "module" && e.tracer.Declaration(steps).Dir == ""
	})
}

// RelativeDir is a block's directory from the repository's top.
func (e *Explanation) RelativeDir(block MovedBlock) string {
	return e.relative(block.Dir)
}
