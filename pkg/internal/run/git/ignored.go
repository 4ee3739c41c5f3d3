package git

import (
	"context"
)

// Ignored lists what git ignores, from the top. A directory stands for all that is in it, and is not searched.
func (r Repo) Ignored(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return splitNUL(out), err
}

func (r Repo) ignores(ctx context.Context, path string) bool {
	// This command refuses literal pathspecs, but takes its paths literally all the same.
	_, err := r.run(ctx, "--no-literal-pathspecs", "check-ignore", "--quiet", "--no-index", "--", "./"+path)
	return err == nil
}
