// Package typed reads values as people type them in flags, inputs and settings.
package typed

import (
	"strings"
	"time"
)

// Duration allows spaces and capitals, as in "1H 30m".
func Duration(text string) (time.Duration, error) {
	return time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
}
