package plan

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestPiecesOfASensitiveListStayMasked(t *testing.T) {
	const file = `{"format_version":"1.2","resource_changes":[{"address":"a.b","change":{"actions":["create"],
		"after":{"hidden":["left:right"],"shown":["up:down"]},"after_sensitive":{"hidden":true}}}]}`
	plans, err := Parse(strings.NewReader(file), Options{Secrets: &secret.Set{}})
	testbed.Must(t, err)
	r := plans[0].Resources[0]
	var shown []string
	for _, piece := range r.After().Pieces(":") {
		shown = append(shown, r.Show(piece))
	}
	testbed.Equal(t, "the pieces", shown, []string{secret.Placeholder, secret.Placeholder, `"up"`, `"down"`})
}
