package git

import (
	"os"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestIgnoresWhatIsNotThereYet(t *testing.T) {
	repo := Repo{Top: t.TempDir(), Env: os.Environ()}
	_, err := repo.run(t.Context(), "init")
	testbed.Must(t, err)
	testbed.WriteFiles(t, repo.Top, ".gitignore", "build/\n*.gen.json\n")
	for path, want := range map[string]bool{"build/x": true, "a/build/**/x": true, "**/*.gen.json/x": true, "built/x": false} {
		testbed.Equal(t, path, repo.Facts(t.Context()).Ignores(path), want)
	}
}
