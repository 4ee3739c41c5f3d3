package prose

import (
	"fmt"
	"strings"
	"time"
)

// Count gives "1 resource" or "2 resources".
func Count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, Pick(n, noun, noun+"s"))
}

// Pick chooses the form that agrees with n.
func Pick(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// List gives "a, b and c", naming at most limit items and counting the rest.
func List(items []string, limit int) string {
	if len(items) > limit {
		items = append(items[:limit:limit], fmt.Sprintf("%d more", len(items)-limit))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Codes is List for outside text.
func Codes(items []string, limit int) string {
	quoted := make([]string, len(items))
	for i, item := range items[:min(limit, len(items))] {
		quoted[i] = Code(item)
	}
	return List(quoted, limit)
}

// Age gives a duration in the largest unit that is still informative.
func Age(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age >= 2*day:
		return Count(int(age/day), "day")
	case age >= 2*time.Hour:
		return Count(int(age/time.Hour), "hour")
	case age >= 2*time.Minute:
		return Count(int(age/time.Minute), "minute")
	}
	return Count(int(max(age, 0)/time.Second), "second")
}

// RootName gives "env/prod", with the environment and workspace in brackets where there is a choice.
func RootName(dir, environment, workspace string) string {
	if environment != "" {
		dir += " [" + environment + "]"
	}
	if workspace != "" && workspace != "default" {
		dir += " (" + workspace + ")"
	}
	return dir
}

// Capital starts a sentence of our own with a capital letter.
func Capital(sentence string) string {
	return strings.ToUpper(sentence[:1]) + sentence[1:]
}

// SplitsWord reports whether an offset lies between two ASCII letters or digits.
func SplitsWord(text string, at int) bool {
	return at > 0 && at < len(text) && isAlphanumeric(text[at-1]) && isAlphanumeric(text[at])
}

func isAlphanumeric(c byte) bool {
	return ('0' <= c && c <= '9') || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
}
