package report

// Access is who gains or loses what in one plan.
type Access struct {
	// Changes starts with those of the resources that widen access dangerously.
	Changes []AccessChange `json:"changes"`
	// Omitted counts the changes that are left out, to bound the report's size.
	Omitted int `json:"omitted,omitempty"`
}

// AccessChange is one grant that comes or goes. Who, What, On and If are masked phrases, with values in backticks.
type AccessChange struct {
	Address string `json:"address"`
	// Like counts the further instances of the same block that this stands for. Who and On then speak of them all.
	Like   int             `json:"like,omitempty"`
	Change AccessDirection `json:"change"`
	// Deny is set where it is a denial that comes or goes.
	Deny bool   `json:"deny,omitempty"`
	Who  string `json:"who"`
	What string `json:"what"`
	On   string `json:"on,omitempty"`
	If   string `json:"if,omitempty"`
}

// AccessDirection says whether a grant comes or goes.
type AccessDirection string

// The directions. AccessKept is what is left of a wider grant that is lost.
const (
	AccessGained AccessDirection = "gains"
	AccessLost   AccessDirection = "loses"
	AccessKept   AccessDirection = "keeps"
)
