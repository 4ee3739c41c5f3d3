package install

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

func (r Request) terraformReleases(ctx context.Context) (catalogue, error) {
	index := &releases.Versions{
		Product:     product.Terraform,
		Constraints: version.Constraints{},
		ApiBaseURL:  strings.TrimSuffix(r.Mirror.URL, "/"),
		ListTimeout: time.Minute,
		Install:     releases.InstallationOptions{ArmoredPublicKey: r.Mirror.Key, Timeout: downloadTimeout},
	}
	sources, err := index.List(ctx)
	available := catalogue{}
	for _, source := range sources {
		if release, ok := source.(*releases.ExactVersion); ok {
			available[release.Version.String()] = func(ctx context.Context, dir string) error {
				release.InstallDir = dir
				_, err := release.Install(ctx)
				if errors.Is(err, fs.ErrNotExist) {
					// After a wrong checksum hc-install unpacks nothing, and reports only the missing file.
					return errChecksum
				}
				return err
			}
		}
	}
	return available, err
}
