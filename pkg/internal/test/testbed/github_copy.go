package testbed

import (
	"net/http"
	"slices"
)

// Copy gives a fake that starts from this one's state, and its handler. For speed it has
// no socket, and is not held to GitHub's description.
func (g *GitHub) Copy() (*GitHub, http.Handler) {
	c := &GitHub{
		URL: g.URL, Login: g.Login, Pull: g.Pull, People: g.People, Refs: g.Refs, BaseFiles: g.BaseFiles, OtherFiles: g.OtherFiles, Comparisons: g.Comparisons,
		Comments: slices.Clone(g.Comments), Statuses: slices.Clone(g.Statuses), Issues: slices.Clone(g.Issues), Runs: slices.Clone(g.Runs),
		t: g.t, others: g.others, lastID: g.lastID, ticks: g.ticks,
	}
	c.Labels = slices.Clone(g.Labels)
	return c, c.routes()
}
