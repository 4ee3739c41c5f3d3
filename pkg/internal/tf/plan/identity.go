package plan

import (
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/crypto/argon2"

	"github.com/plangate/plangate/pkg/internal/support/crash"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/tf/address"
	"github.com/plangate/plangate/pkg/report"
)

// Masking can give several instances one address. Two things keep them apart: within a plan a number after the
// key, and from one plan to the next a fingerprint.

// A maskedAddress is an address as it is shown, with the real one behind it.
type maskedAddress struct {
	shown *string
	raw   string
}

// numberKeys turns keys that were masked alike into "(sensitive)#1", "(sensitive)#2" and so on.
// One key has one number throughout the plan.
func numberKeys(addresses []maskedAddress) {
	behind := map[string]map[string]int{}
	for _, a := range addresses {
		a.eachMaskedKey(func(_ *address.Step, shown, raw string) {
			if behind[shown] == nil {
				behind[shown] = map[string]int{}
			}
			behind[shown][raw] = 0
		})
	}
	for _, numbers := range behind {
		for i, raw := range slices.Sorted(maps.Keys(numbers)) {
			numbers[raw] = i + 1
		}
	}
	for _, a := range addresses {
		*a.shown = a.eachMaskedKey(func(step *address.Step, shown, raw string) {
			if numbers := behind[shown]; len(numbers) > 1 {
				step.Key = strconv.Quote(fmt.Sprint(shown, "#", numbers[raw]))
			}
		}).String()
	}
}

// eachMaskedKey returns the shown address with what visit did to its steps.
func (a maskedAddress) eachMaskedKey(visit func(step *address.Step, shown, raw string)) address.Address {
	steps, rawSteps := address.Parse(*a.shown), address.Parse(a.raw)
	for i := range min(len(steps), len(rawSteps)) {
		shown, _ := steps[i].StringKey()
		if raw, _ := rawSteps[i].StringKey(); raw != shown {
			visit(&steps[i], shown, raw)
		}
	}
	return steps
}

// maskedAddresses lists those of the resources and data sources, as they are shown and as they are digested.
func (p *Plan) maskedAddresses() (shown, pinned []maskedAddress) {
	add := func(asShown, asPinned *string, raw string) {
		if *asShown != raw {
			shown = append(shown, maskedAddress{asShown, raw})
		}
		if *asPinned != raw {
			pinned = append(pinned, maskedAddress{asPinned, raw})
		}
	}
	for _, r := range p.Resources {
		add(&r.Address, &r.pinnedAddress, r.rawAddress)
		add(&r.MovedFrom, &r.pinnedMovedFrom, r.rawMovedFrom)
	}
	for i, raw := range p.rawReads {
		add(&p.Others[i].Address, &p.pinnedReads[i], raw)
	}
	return shown, pinned
}

var keyNumber = regexp.MustCompile(`#\d+$`)

// Unnumbered takes the numbers off an address's masked keys, since they mean nothing in another plan.
func Unnumbered(shown string) string {
	if !strings.Contains(shown, secret.Placeholder) {
		return shown
	}
	return address.MapKeys(shown, func(key string) string {
		if !strings.Contains(key, secret.Placeholder) {
			return key
		}
		return keyNumber.ReplaceAllString(key, "")
	})
}

// FingerprintedChanges is Changes, with a fingerprint on each instance with a masked key that may have to be
// recognised in a later plan: one that is destroyed, or that a warning or a block names. It also pins what is shown
// otherwise than it is digested.
func (p *Plan) FingerprintedChanges(findings []report.Finding) []report.Change {
	flagged := map[string]bool{}
	for _, finding := range findings {
		for _, name := range finding.Addresses {
			flagged[name] = flagged[name] || finding.Severity != report.SeverityNote
		}
	}
	changes := p.Changes()
	var workers crash.Group
	workers.SetLimit(min(runtime.GOMAXPROCS(0), maxHashers))
	changed := p.changed()
	for i, pinned := range p.pinnedReads {
		read := &changes[len(changed)+i]
		if _, named := flagged[read.Address]; named {
			read.Pinned = &report.Pinned{Address: pinned}
		}
	}
	for i, r := range changed {
		_, named := flagged[r.Address]
		changes[i].Pinned = r.pinned(named || r.Destroyed() || r.Forgotten())
		masked := r.pinnedAddress != r.rawAddress || r.pinnedMovedFrom != r.rawMovedFrom
		if masked && (r.Destroyed() || flagged[r.Address]) {
			workers.Go(func() error {
				changes[i].Fingerprint = r.fingerprint()
				return nil
			})
		}
	}
	_ = workers.Wait() // hashing cannot fail
	return changes
}

// Records hold digests of fingerprints, so neither these parameters nor what is hashed may ever change.
const (
	hashPasses = 2
	hashKiB    = 16 << 10
	hashBytes  = 8
)

// maxHashers bounds the memory that hashing takes.
const maxHashers = 8

// birthmarks are attributes that a provider sets once for an object, most of them to something nobody can guess.
var birthmarks = []string{
	"id", "arn", "unique_id", "uid", "uuid", "resource_id", "create_time", "creation_date", "creation_timestamp",
}

// fingerprint is published, so it must not let anyone test guesses at a key. A guess has to include the object's
// birthmarks. For objects that have none but their name, the hash is one that is made to be slow.
func (r *Resource) fingerprint() string {
	hidden := fmt.Appendf(nil, "%q %q", r.rawAddress, r.rawMovedFrom)
	for _, name := range birthmarks {
		if value := r.before.field(name).text; value != "" {
			hidden = fmt.Appendf(hidden, " %s=%q", name, value)
		}
	}
	return hex.EncodeToString(argon2.IDKey(hidden, []byte("plangate "+r.Block), hashPasses, hashKiB, 1, hashBytes))
}
