package hazard

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * 60 * 60

var (
	amountWithUnit = regexp.MustCompile(`(\d+(?:\.\d+)?) ?([A-Za-z]*)`)
	// Durations are in seconds and sizes in bytes.
	units = map[string]float64{
		"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": day, "w": 7 * day,
		"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "KB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12,
		"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40, "Pi": 1 << 50,
	}
	dateUnits  = map[string]float64{"Y": 365 * day, "M": 30 * day, "W": 7 * day, "D": day}
	clockUnits = map[string]float64{"H": 3600, "M": 60, "S": 1}
)

// quantity reads a number, a duration as Go, Google or ISO 8601 write it, a size, or a point in time.
func quantity(text string) (float64, bool) {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, true
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return float64(moment.Unix()), true
	}
	if period, isPeriod := strings.CutPrefix(text, "P"); isPeriod && period != "" {
		date, clock, _ := strings.Cut(period, "T")
		days, dateRead := sum(date, dateUnits)
		seconds, clockRead := sum(clock, clockUnits)
		return days + seconds, dateRead && clockRead
	}
	total, read := sum(text, units)
	return total, read && text != ""
}

// sum adds up a text that is nothing but amounts with these units.
func sum(text string, units map[string]float64) (total float64, read bool) {
	length := 0
	for _, part := range amountWithUnit.FindAllStringSubmatch(text, -1) {
		amount, _ := strconv.ParseFloat(part[1], 64) // the pattern matches only numbers
		unit, known := units[part[2]]
		if !known {
			return 0, false
		}
		total += amount * unit
		length += len(part[0])
	}
	return total, length == len(text)
}

var digits = regexp.MustCompile(`\d+`)

// versionStep compares the first few numbers of two versions, such as "15.4" or "POSTGRES_15". It gives the place of
// the first number that differs, from 1 on, and by how much it rises. Both are 0 if none does.
func versionStep(before, after string, most int) (place, rise int) {
	old, now := digits.FindAllString(before, most), digits.FindAllString(after, most)
	for i := range min(len(old), len(now)) {
		from, _ := strconv.Atoi(old[i]) // one that is too long counts as the largest
		to, _ := strconv.Atoi(now[i])
		if from != to {
			return i + 1, to - from
		}
	}
	return 0, 0
}
