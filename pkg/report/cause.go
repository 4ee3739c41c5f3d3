package report

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Cause is a change that no other explains, with the replacements that it brings about.
// Every replaced instance is either a cause or follows exactly one.
type Cause struct {
	// Address is replaced itself, or is updated in a way that replaces others.
	Address    string   `json:"address"`
	Attributes []string `json:"attributes"`
	File       string   `json:"file,omitempty"`
	Line       int      `json:"line,omitempty"`
	// Origin is the edited line that brings it about. Where none is known, it is another line that the value comes from.
	Origin  *Place   `json:"origin,omitempty"`
	Follows []string `json:"follows"`
	// Links say, block by block, what takes what with it.
	Links []Link `json:"links,omitempty"`
}

// Link says that Count instances of the block To change because of the block From.
type Link struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Count int    `json:"count"`
}

// Move is a destroy and a create that are one object.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Verified is set when a second plan, with the moved block, kept the object.
	Verified bool `json:"verified"`
}
