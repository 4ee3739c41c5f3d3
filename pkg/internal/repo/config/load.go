package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/textfile"
)

// ReadFunc returns a file by its slash-separated path from the repository's top, or fs.ErrNotExist.
type ReadFunc func(path string) ([]byte, error)

// Source says where the settings are.
type Source struct {
	Top string
	// File is the absolute path of the file that the user named, or empty.
	File string
	// Base reads from the base branch. It is nil when there is none.
	Base ReadFunc
}

var defaultNames = []string{".plangate.yml", ".plangate.yaml"}

// Read takes the settings from one branch alone, without falling back on defaults if they are invalid.
// An empty name is the usual file.
func Read(name string, read ReadFunc) (*Settings, error) {
	names := defaultNames
	if name != "" {
		names = []string{name}
	}
	name, data, err := readFirst(names, read)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return Parse(name, data)
}

// Load reads the checkout's settings, and takes the policy from the base branch if there is one.
func Load(source Source) (*Settings, error) {
	names := defaultNames
	if source.File != "" {
		name, err := filepath.Rel(source.Top, source.File)
		if err != nil {
			return nil, err
		}
		names = []string{filepath.ToSlash(name)}
		if !filepath.IsLocal(name) {
			source.Base = nil // a file outside the repository is not the pull request's to change
		}
	}
	name, data, err := readFirst(names, func(path string) ([]byte, error) {
		return os.ReadFile(filepath.Join(source.Top, path))
	})
	if err != nil && (source.File != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fail.Wrap(err, "The settings file "+prose.Code(name)+" could not be read.", "Check its path.")
	}
	head, err := Parse(name, data)
	if err != nil || source.Base == nil {
		return head, err
	}

	baseName, baseData, err := readFirst(names, source.Base)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fail.Wrap(err, "The settings on the base branch could not be read, so the policy is unknown.",
			"In a workflow, grant `contents: read`. With `--base`, fetch that ref first.")
	}
	settings, err := Parse(baseName, baseData)
	switch {
	case err != nil:
		settings = Defaults()
		settings.Notices = []string{
			"The default policy applies, because the settings on the base branch are invalid: " + fail.Problems(err)[0].Summary,
		}
		settings.HideValues = mayHideValues(baseData)
	case !bytes.Equal(withoutReturns(data), withoutReturns(baseData)):
		settings.Notices = []string{prose.Code(name) + " differs from the base branch's. " +
			"Rules, exceptions and who may accept come from the base branch until this is merged."}
	}
	settings.File = name
	settings.head, settings.headIgnore = head.head, head.headIgnore
	settings.HideValues = settings.HideValues || head.HideValues
	return settings, nil
}

// mayHideValues reports whether an invalid file could have asked to hide values. That wish must not be lost.
func mayHideValues(data []byte) bool {
	text := textfile.UTF8(data)
	return bytes.Contains(text, []byte("show-values")) || textfile.Check("", text) != nil
}

// withoutReturns undoes what a checkout on Windows does to line endings.
func withoutReturns(data []byte) []byte {
	return bytes.ReplaceAll(data, []byte("\r"), nil)
}

func readFirst(names []string, read ReadFunc) (string, []byte, error) {
	for _, name := range names {
		if data, err := read(name); !errors.Is(err, fs.ErrNotExist) {
			return name, data, err
		}
	}
	return names[0], nil, fs.ErrNotExist
}
