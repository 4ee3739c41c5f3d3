package git

import (
	"context"
	"strings"
)

// Ignored lists what git ignores, from the top. A directory stands for all that is in it, and is not searched.
func (r Repo) Ignored(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == 0 }), err
}

func (r Repo) ignores(ctx context.Context, path string) bool {
	// This command refuses literal pathspecs, but takes its paths literally all the same.
	_, err := r.run(ctx, "--no-literal-pathspecs", "check-ignore", "--quiet", "--no-index", "--", "./"+path)
	return err == nil
}
