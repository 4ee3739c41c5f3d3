package merge

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
	"github.com/plangate/plangate/pkg/report"
)

const maxReport = 512 << 20

// Read opens one report. Its name is how the user wrote its path.
func Read(name, path string) (*report.Report, error) {
	var read report.Report
	if info, err := os.Stat(path); err == nil && info.Size() > maxReport {
		return nil, fail.New(fmt.Sprintf("%s is larger than %d MiB, which is the most that plangate reads of a report.", prose.Code(name), maxReport>>20), "Use more shards.")
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(textfile.UTF8(data), &read)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, missingReport(name)
	case err != nil || read.Schema == 0 || read.Roots == nil:
		return nil, fail.New(prose.Code(name)+" is not a whole plangate report.", "Pass what `review --format json` printed, or the Action's `report-file`.")
	case read.Schema > report.Schema:
		return nil, fail.New(prose.Code(name)+" was written by a newer plangate.", "Use the same version in every job.")
	}
	return &read, nil
}

func missingReport(name string) error {
	return fail.New("There is no report at "+prose.Code(name)+".", "Check that the job which writes it ran, and that its report was downloaded.")
}
