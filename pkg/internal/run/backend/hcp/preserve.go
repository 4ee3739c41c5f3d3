package hcp

import (
	"context"

	"github.com/plangate/plangate/pkg/internal/run/backend"
)

// preserve names the current state version, as the service keeps them all.
func preserve(ctx context.Context, b backend.Backend, pulled []byte) (string, error) {
	state, err := open(ctx, b)
	if err != nil {
		return "", err
	}
	workspace, err := state.getWorkspace(ctx)
	if err != nil {
		return "", err
	}
	version, err := state.currentVersion(ctx, workspace)
	if err != nil {
		return "", err
	}
	if seen := backend.VersionOf(pulled); seen.Lineage != "" && seen.Serial != version.Attributes.Serial {
		return "", backend.ErrStateChanged
	}
	return "state version " + version.ID + " of " + state.id() + " on " + state.host, nil
}
