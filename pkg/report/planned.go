package report

// Planned stands for the new values of like creates, updates and replacements, so that `verify --strict` can tell
// whether a later plan sets the same. No value that is masked or hidden goes into its digests.
type Planned struct {
	// Attributes are the top-level ones that each of the objects changes.
	Attributes []string `json:"attributes,omitempty"`
	// Unknown, Secret and Kept are JSON pointers to what the digests leave out: values that only the apply decides,
	// secrets that change, and secrets that stay as they are.
	Unknown []string `json:"unknown,omitempty"`
	Secret  []string `json:"secret,omitempty"`
	Kept    []string `json:"kept,omitempty"`
	// Objects has, in base64, a digest of each object's address and one of its change.
	Objects string `json:"objects"`
	// Hints has, in base64, a short digest of each attribute of each object, by which a difference is named.
	Hints string `json:"hints,omitempty"`
}
