package source

// OutputsUsed lists the outputs of a terraform_remote_state that the module uses. It is empty if it
// uses them as a whole.
func (m *Module) OutputsUsed(state string) []string {
	var used []string
	keys := m.Keys()
	for name := range m.locals {
		keys = append(keys, "local."+name)
	}
	for _, key := range keys {
		for _, reference := range m.References(key, "") {
			names := Names(reference)
			if len(names) < 3 || names[0] != "data" || names[1] != "terraform_remote_state" || names[2] != state {
				continue
			}
			if len(names) < 5 {
				return nil
			}
			used = append(used, names[4])
		}
	}
	return used
}
