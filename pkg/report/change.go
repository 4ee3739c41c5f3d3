package report

// Action is what a plan does to one object.
type Action string

// The actions. Keep goes with an import or a move that changes nothing else.
const (
	Keep            Action = "keep"
	Create          Action = "create"
	Update          Action = "update"
	Replace         Action = "replace"
	Delete          Action = "delete"
	Forget          Action = "forget"
	ForgetAndCreate Action = "forget-and-create"
	Read            Action = "read"
	Invoke          Action = "invoke"
)

// Change is one entry of the masked diff: a resource instance, a data source,
// an action, or an output, whose address is output.NAME.
type Change struct {
	Address string `json:"address"`
	Action  Action `json:"action"`
	// Fingerprint tells an instance with a masked key from others, also in later plans.
	// It is set where that instance is destroyed, or a finding above a note names it.
	Fingerprint string `json:"fingerprint,omitempty"`
	// CreateFirst is set when a replacement is made before the old object goes.
	CreateFirst bool `json:"create_first,omitempty"`
	// Reason is the engine's action_reason.
	Reason    string `json:"reason,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"`
	Imported  bool   `json:"imported,omitempty"`
	// Deposed is the key of an object left over from an earlier replacement.
	Deposed  string `json:"deposed,omitempty"`
	Deferred bool   `json:"deferred,omitempty"`
	// Pending is set when the base branch's plan does the same to the resource.
	Pending bool `json:"pending,omitempty"`
	// Drift is set when the change does nothing but undo one made outside the engine.
	Drift      bool        `json:"drift,omitempty"`
	Attributes []Attribute `json:"attributes,omitempty"`
	// Pinned is set where the risk ID and the record digest something else than what is shown.
	Pinned *Pinned `json:"pinned,omitempty"`
}

// Pinned is a change as the first release showed it, which keeps stored risk IDs valid. It is not for display.
type Pinned struct {
	Address    string      `json:"address"`
	MovedFrom  string      `json:"moved_from,omitempty"`
	Attributes []Attribute `json:"attributes,omitempty"`
}

// Attribute is one changed value. Before and After are for display: a JSON
// literal, "(sensitive)" or "(known after apply)". A side without a value is
// empty, and so are both when the settings hide values.
type Attribute struct {
	Path              string `json:"path"`
	Before            string `json:"before,omitempty"`
	After             string `json:"after,omitempty"`
	ForcesReplacement bool   `json:"forces_replacement,omitempty"`
	// Drift is set when Before was set outside the engine.
	Drift bool `json:"drift,omitempty"`
	// Label is Path with what identifies an element in place of its index, as in environment[name="DB_HOST"].value.
	Label string `json:"label,omitempty"`
	// Went and Came are the elements that a list of plain values loses and gains, one a line.
	Went string `json:"went,omitempty"`
	Came string `json:"came,omitempty"`
	// Reordered is set when the elements that a list keeps are in another order.
	Reordered bool `json:"reordered,omitempty"`
}
