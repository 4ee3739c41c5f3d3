package setup

import (
	"slices"

	"github.com/plangate/plangate/pkg/internal/app/checkout"
	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/repo/targets"
	"github.com/plangate/plangate/pkg/internal/support/fspath"
	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// A draft is the repository as plangate sees it under some settings.
type draft struct {
	selector *targets.Selector
	plans    []plan
	notices  []string
}

// draftOf tries the given entries in place of the checkout's settings, unless there are none.
func draftOf(c checkout.Checkout, entries []entry) (d draft, err error) {
	if len(entries) > 0 {
		if c.Settings, err = config.Parse(settingsName, []byte(settingsText(entries))); err != nil {
			return d, err
		}
	}
	d.selector = c.Selector()
	d.plans, d.notices, err = plansOf(&c, d.selector)
	return d, err
}

// settle finds the plans. Where the user has no settings, it drafts those that Atlantis's file or the plans call for,
// and gives the plans as they are with them.
func (r *Repository) settle(c checkout.Checkout) (draft, error) {
	d, err := draftOf(c, nil)
	if r.hasSettings {
		return d, err
	}
	var entries []entry
	switch file, unread := readAtlantis(c.Top); {
	case unread != nil:
		r.open = append(r.open, prose.Code(file.name)+" could not be read, so nothing is taken from it: "+
			prose.Code(unread.Error())+".")
	case file != nil:
		// Even if no root was found: its projects may name some.
		entries = file.entries(c.Top, r.branch, d.plans, r.covers)
		r.open = append(r.open, file.notes...)
		if with, refused := draftOf(c, entries); refused == nil {
			d, err = with, nil
			r.atlantis = file.name
		} else {
			r.open = append(r.open, "The projects of "+prose.Code(file.name)+
				" make no valid settings, so nothing is taken from it: "+
				prose.Code(refused.Error())+".")
			entries = nil
		}
	}
	if err != nil {
		return d, err
	}
	if more := entriesFor(d.plans); len(more) > 0 {
		entries = append(entries, more...)
		d, err = draftOf(c, entries)
	}
	r.settings = settingsText(entries)
	return d, err
}

// covers reports whether a directory is among those that the workflow reviews.
func (r *Repository) covers(dir string) bool {
	return len(r.dirs) == 0 || slices.ContainsFunc(r.dirs, func(chosen string) bool { return fspath.Within(chosen, dir) })
}

// Settings gives the settings file to write, if the repository needs one and has none.
func (r *Repository) Settings() (file File, needed bool) {
	return File{settingsName, r.settings}, r.settings != ""
}
