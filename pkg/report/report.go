// Package report defines the result of a review, as `--format json` prints it.
//
// A report holds no secrets: values are masked before they enter it. Summaries
// and fixes are plain text in which backticks mark code, as in Markdown.
// Fields are only ever added, so use keyed literals and ignore unknown keys.
package report

import "time"

// Schema is the version of the JSON format.
const Schema = 1

// Verdict is the outcome of a review. Anything but the constants below,
// the empty string included, must be treated as Error.
type Verdict string

// The verdicts, from best to worst.
const (
	Pass  Verdict = "pass"
	Warn  Verdict = "warn"
	Block Verdict = "block"
	Error Verdict = "error"
)

// Severity is how much a finding weighs in the verdict.
type Severity string

// The severities, from mildest to gravest.
const (
	SeverityNote  Severity = "note"
	SeverityWarn  Severity = "warn"
	SeverityBlock Severity = "block"
)

// Report is the review of one or more root modules.
type Report struct {
	Schema  int     `json:"schema"`
	Verdict Verdict `json:"verdict"`
	// RiskID identifies the risks that block, locks aside.
	RiskID string `json:"risk_id,omitempty"`
	// Accepted is set when risks were accepted. Their findings then weigh nothing in the verdict.
	Accepted *Acceptance `json:"accepted,omitempty"`
	// Commit is the reviewed commit, if there is a repository.
	Commit string `json:"commit,omitempty"`
	// Base is the commit that the change was compared with, if it was.
	Base  string `json:"base,omitempty"`
	Roots []Root `json:"roots"`
	// Config is the settings file that the Action's input named, from the repository's top.
	Config string `json:"config,omitempty"`
	// Shard is set when the report covers one part of a split review.
	Shard *Shard `json:"shard,omitempty"`
	// OtherCosts are the estimates that match none of the roots.
	OtherCosts []Cost `json:"other_costs,omitempty"`
	// Errors are failures that belong to no single root.
	Errors []Problem `json:"errors,omitempty"`
	// Notices say how the review was made. They do not affect the verdict.
	Notices []string `json:"notices,omitempty"`
}

// Root is the review of one root module in one workspace.
type Root struct {
	Dir       string `json:"dir"`
	Workspace string `json:"workspace"`
	// Environment names one of several sets of var files and backend config in one directory.
	Environment string `json:"environment,omitempty"`
	// WorkspaceFound is set when nothing named the workspace, and the backend listed it.
	WorkspaceFound bool `json:"workspace_found,omitempty"`
	// Former is set when the pull request renames the root or its environment. The policy is then that of the old name.
	Former *Former `json:"former,omitempty"`
	// Part counts from 1 when a plan file holds several plans.
	Part    int     `json:"part,omitempty"`
	Engine  string  `json:"engine,omitempty"`
	Verdict Verdict `json:"verdict"`
	Counts  Counts  `json:"counts"`
	// Unplanned is set where no plan was tried, as for a root that is removed. The counts then say nothing.
	Unplanned bool `json:"unplanned,omitempty"`
	// Managed is how many managed resources the state holds. It is 0 when nothing changes.
	Managed int `json:"managed,omitempty"`
	// State is a digest of the state's place in its backend. It is empty when that is not known.
	State string `json:"state,omitempty"`
	// Lock is nil when no backend was looked at.
	Lock     *Lock     `json:"lock,omitempty"`
	Findings []Finding `json:"findings"`
	Causes   []Cause   `json:"causes"`
	Moves    []Move    `json:"moves"`
	// Access is nil when nobody gains or loses any, or when values are hidden.
	Access *Access `json:"access,omitempty"`
	// Planned is for `verify --strict`. It is nil when nothing changes, and in the reports of earlier releases.
	Planned []Planned `json:"planned,omitzero"`
	// Warnings are the engine's own.
	Warnings []Warning `json:"warnings,omitempty"`
	// Cost is nil unless an estimate was given that has this root.
	Cost *Cost `json:"cost,omitempty"`
	// Readers are the other roots that read an output which changes.
	Readers []Reader  `json:"readers,omitempty"`
	Changes []Change  `json:"changes,omitempty"`
	Errors  []Problem `json:"errors,omitempty"`
	Notices []string  `json:"notices,omitempty"`
}

// Former is what a root is called on the base branch.
type Former struct {
	Dir         string `json:"dir"`
	Environment string `json:"environment,omitempty"`
}

// Acceptance is one person's word that the risks are intended.
type Acceptance struct {
	By     string    `json:"by"`
	At     time.Time `json:"at"`
	Reason string    `json:"reason"`
	// Also has the others, where it took several.
	Also []Acceptance `json:"also,omitempty"`
}

// Shard says which part of a split review a report is.
type Shard struct {
	// Index counts from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Selection is a digest of the roots of all shards together.
	Selection string `json:"selection"`
}

// Reader is a root that reads another's outputs.
type Reader struct {
	Dir     string   `json:"dir"`
	Outputs []string `json:"outputs"`
}

// Counts cover managed resources, without deferred changes. A replacement
// counts once; Import and Move count on top of the action.
type Counts struct {
	Create  int `json:"create"`
	Update  int `json:"update"`
	Replace int `json:"replace"`
	Delete  int `json:"delete"`
	Import  int `json:"import"`
	Move    int `json:"move"`
	Forget  int `json:"forget"`
}

// Finding is what one rule has to say about some resources, or about the root.
type Finding struct {
	Rule      string   `json:"rule"`
	Severity  Severity `json:"severity"`
	Addresses []string `json:"addresses"`
	// Fingerprint stands for the contents of the files that are the finding's addresses.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Pinned has, for an object that does not change, the address that the risk ID digests in place of the one shown.
	Pinned   map[string]string `json:"pinned,omitempty"`
	Accepted bool              `json:"accepted,omitempty"`
	Summary  string            `json:"summary"`
	Fix      string            `json:"fix,omitempty"`
	// Danger names the consequence in a few words, as the headline does: "opens a bucket to the public".
	Danger string `json:"danger,omitempty"`
	// Attributes are the paths, without list indexes, whose change brings the danger about.
	Attributes []string `json:"attributes,omitempty"`
	// Snippet is configuration or commands that go with Fix, ready to paste.
	Snippet string `json:"snippet,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	// AtBase is set when File and Line are of the base commit, as for a deleted block.
	AtBase bool `json:"at_base,omitempty"`
	// Origin is where the value on that line comes from.
	Origin *Place `json:"origin,omitempty"`
	// Confirmed has the edits without which a second plan did not have this.
	Confirmed []Place `json:"confirmed,omitempty"`
	// Pending is set when the base branch's plan has all of this too.
	Pending bool `json:"pending,omitempty"`
	// MovedBlocks counts the moved blocks in Snippet, once a second plan has confirmed them.
	MovedBlocks int `json:"moved_blocks,omitempty"`
	// Cured is set when that plan destroyed none of the finding's addresses.
	Cured bool `json:"cured,omitempty"`
	// See has the runs and pull requests that the finding speaks of.
	See []Reference `json:"see,omitempty"`
	// Custom is set when the rule is one from the settings.
	Custom bool `json:"custom,omitempty"`
	// Exception is set when the settings have one for the finding, or had.
	Exception *Exception `json:"exception,omitempty"`
}

// Reference is a page of the repository on GitHub.
type Reference struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

// Problem is a reason why something could not be reviewed.
type Problem struct {
	Summary string `json:"summary"`
	// Detail is another program's message: masked, otherwise verbatim.
	Detail string `json:"detail,omitempty"`
	// Cause is the likely reason, for a failure that plangate knows.
	Cause string `json:"cause,omitempty"`
	Fix   string `json:"fix,omitempty"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
}

// LockState says whether a state is locked.
type LockState string

// The lock states. LockNone means that the backend does not lock.
const (
	LockFree    LockState = "free"
	LockHeld    LockState = "held"
	LockUnknown LockState = "unknown"
	LockNone    LockState = "none"
)

// Lock is a reading of a state's lock.
type Lock struct {
	State     LockState `json:"state"`
	ID        string    `json:"id,omitempty"`
	Who       string    `json:"who,omitempty"`
	Operation string    `json:"operation,omitempty"`
	Created   time.Time `json:"created,omitzero"`
	Backend   string    `json:"backend,omitempty"`
	// Holder says whether whoever has a held lock is still at work, and Evidence why. It is empty if nothing tells.
	Holder   Liveness `json:"holder,omitempty"`
	Evidence string   `json:"evidence,omitempty"`
	// RunURL is the run that took the lock, or likely did.
	RunURL string `json:"run_url,omitempty"`
	// Reason says why the state is unknown. Fix says what to do about that, how to switch locking on,
	// or how a lock ends that cannot be released.
	Reason string `json:"reason,omitempty"`
	Fix    string `json:"fix,omitempty"`
}
