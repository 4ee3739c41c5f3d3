package plan

import "strings"

// providers says which configuration of a provider each block uses. Two configurations may be two accounts.
type providers struct {
	// count has the number of configurations, by the provider's name.
	count   map[string]int
	byBlock map[string]string
}

func providersOf(configuration Value) providers {
	found := providers{count: map[string]int{}, byBlock: map[string]string{}}
	configured := map[string]bool{}
	for key, provider := range configuration.field("provider_config").fields() {
		// Old engines also list a module that only inherits its provider.
		if provider.field("module_address").Empty() || !provider.field("expressions").Empty() {
			configured[key] = true
			found.count[provider.field("name").text]++
		}
	}
	var walk func(prefix string, module Value)
	walk = func(prefix string, module Value) {
		for _, resource := range module.field("resources").Items() {
			if key := resource.field("provider_config_key").text; configured[key] {
				found.byBlock[prefix+resource.field("address").text] = key
			}
		}
		for name, call := range module.field("module_calls").fields() {
			walk(prefix+"module."+name+".", call.field("module"))
		}
	}
	walk("", configuration.field("root_module"))
	return found
}

// ShareProvider reports whether two resources use one configuration of their provider.
// Where it has several, that is not known of a resource whose block is gone.
func (p *Plan) ShareProvider(a, b *Resource) (shared, known bool) {
	name, _, _ := strings.Cut(a.Type, "_")
	if p.providers.count[name] <= 1 {
		return true, true
	}
	first, second := p.providers.byBlock[a.Block], p.providers.byBlock[b.Block]
	known = first != "" && second != ""
	return known && first == second, known
}
