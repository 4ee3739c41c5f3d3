package plan

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/fail"
)

const zipMagic = "PK\x03\x04"

// MayBeSaved is a test of a file's first bytes, without which Saved is false.
func MayBeSaved(head []byte) bool {
	starts := []string{zipMagic, `{"meta":`, `{"encrypted_data":`}
	return slices.ContainsFunc(starts, func(start string) bool { return bytes.HasPrefix(head, []byte(start)) })
}

// Saved reports whether data is a plan file as `plan -out` writes it, which only an engine can read.
func Saved(data []byte) bool {
	if bytes.HasPrefix(data, []byte(zipMagic)) {
		return true
	}
	return MayBeSaved(data) && bytes.Contains(data, []byte(`"encryption_version"`))
}

// SavedVersion is the version of the engine that wrote a saved plan. It is empty for an encrypted one.
func SavedVersion(data []byte) (string, error) {
	if !bytes.HasPrefix(data, []byte(zipMagic)) {
		return "", nil
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fail.New("The binary plan is cut off or damaged.",
			"Copy it as a binary file, not as text. Or: "+rightCommand)
	}
	var state struct {
		Version string `json:"terraform_version"`
	}
	file, err := archive.Open("tfstate")
	if err != nil || json.NewDecoder(file).Decode(&state) != nil || state.Version == "" {
		return "", fail.New("This is a zip archive, but not a saved plan.", "Unpack it first. Or: "+rightCommand)
	}
	return state.Version, nil
}

// RefreshedState is the state from which a saved plan was made, with every secret in clear. Its format is the
// engine's own, so it is only for handing back to that. It is nil for a plan that is encrypted.
func RefreshedState(saved []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return nil
	}
	state, err := fs.ReadFile(archive, "tfstate")
	if err != nil {
		return nil
	}
	return state
}
