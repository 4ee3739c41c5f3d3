package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/report"
)

// Remarks reads what a program says that has seen the whole plan in clear.
type Remarks struct {
	// hidden has all that the diff would hide, and not only what is searched for in other text.
	hidden *secret.Set
	// instances and blocks have the resources by their real addresses, with keys and without.
	instances, blocks map[string][]*Resource
}

// Remarks takes the secrets that the plan was parsed with. The keys of sensitive maps are hidden too, but for
// those that the program's own source has, which anyone can read.
func (p *Plan) Remarks(secrets *secret.Set, inSource func(string) bool) Remarks {
	r := Remarks{secrets.Clone(), map[string][]*Resource{}, map[string][]*Resource{}}
	for key := range p.markedKeys {
		if !inSource(key) {
			r.hidden.Add(key)
		}
	}
	for _, resource := range slices.Concat(p.Resources, p.Reads, p.outputs) {
		m := newMasker(resource.options, resource.sides)
		r.learn(m, resource.before, false)
		r.learn(m, resource.after, false)
	}
	for _, resource := range p.Resources {
		r.instances[resource.rawAddress] = append(r.instances[resource.rawAddress], resource)
		if resource.Action != report.Keep {
			r.blocks[resource.Block] = append(r.blocks[resource.Block], resource)
		}
	}
	return r
}

func (r Remarks) learn(m masker, v Value, hidden bool) {
	hidden = hidden || m.conceals(v)
	if hidden && v.text != "" {
		r.hidden.Add(v.text)
	} else if doc, ok := m.document(v); ok {
		r.learn(m, doc, false)
	}
	for _, item := range v.items() {
		r.learn(m, item, hidden)
	}
}

// Mask hides the plan's secrets in a text.
func (r Remarks) Mask(text string) string { return r.hidden.ScrubWords(text) }

// Named gives the resources with an address, or the changing instances of a block.
func (r Remarks) Named(address string) []*Resource {
	if found := r.instances[address]; found != nil {
		return found
	}
	return r.blocks[address]
}

const stepPattern = `[\pL\pN_-]+(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?`

var dottedName = regexp.MustCompile(stepPattern + `(?:\.` + stepPattern + `)+`)

// Remark is a masked text, taken apart at the addresses in it.
type Remark struct {
	// Words has what stands before, between and after them. Addresses has one less.
	Words, Addresses []string
	Resources        []*Resource
}

// Read finds the resources that a text names, and masks it.
func (r Remarks) Read(text string) (remark Remark) {
	// An address within a secret, as in a script, must not cut that into pieces which are not recognised.
	whole := r.Mask(text)
	done := 0
	for _, at := range dottedName.FindAllStringIndex(text, -1) {
		name := r.addressIn(text[at[0]:at[1]])
		found := r.Named(name)
		if found == nil {
			continue
		}
		remark.Resources = append(remark.Resources, found...)
		shown := found[0].Address
		if name != found[0].rawAddress {
			shown = found[0].Block
		}
		if before, _, intact := strings.Cut(whole[done:], r.Mask(name)); intact {
			remark.Words, remark.Addresses = append(remark.Words, before), append(remark.Addresses, shown)
			done += len(before) + len(r.Mask(name))
		}
	}
	remark.Words = append(remark.Words, whole[done:])
	return remark
}

// addressIn takes the attributes off the end of a name such as aws_s3_bucket.logs.acl.
func (r Remarks) addressIn(name string) string {
	for r.Named(name) == nil && strings.Contains(name, ".") {
		name = name[:strings.LastIndexByte(name, '.')]
	}
	return name
}

// String puts the text together again.
func (r Remark) String() string {
	var out strings.Builder
	for i, words := range r.Words {
		out.WriteString(words)
		if i < len(r.Addresses) {
			out.WriteString(r.Addresses[i])
		}
	}
	return out.String()
}
