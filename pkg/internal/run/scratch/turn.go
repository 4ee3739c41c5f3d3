package scratch

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/filelock"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// takeTurn locks the checkout against other runs of plangate: shared to copy it, and alone to work at its path.
// Closing the file ends the turn. It first undoes what a run left that was killed together with its watcher.
func takeTurn(ctx context.Context, spec Spec, alone bool) (*os.File, error) {
	if spec.Mount.Outside != "" && !alone {
		return nil, nil // in a container, nothing works in the checkout itself
	}
	turn, err := filelock.Wait(ctx, lockPath(spec.Top), alone)
	left := &swap{top: spec.Top, dir: asideDir(spec)}
	if !alone && !exists(left.dir) && ctx.Err() == nil {
		return turn, nil // a copy can do without, on a file system that has no locks
	}
	if err != nil || !exists(left.dir) {
		return turn, err
	}
	if !alone {
		turn.Close()
		return takeTurn(ctx, spec, true)
	}
	// The user may have worked with the stand-ins since, so they are kept.
	kept, err := left.undo(true)
	if kept != "" {
		spec.Recovered(kept)
	}
	if err != nil {
		return turn, fail.Wrap(err, "An earlier run was killed, and the files that it set aside could not be put back.",
			"They are in "+prose.Code(left.dir)+", numbered from 0 in the order of the file `journal` there.")
	}
	return turn, nil
}

// lockPath is the checkout itself, so that no lock file is needed. Windows cannot lock a directory.
func lockPath(top string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.TempDir(), "plangate-turn-"+digest(top))
	}
	return top
}
