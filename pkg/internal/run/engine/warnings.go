package engine

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Warning is a diagnostic that does not stop the engine. Its text is not masked.
type Warning struct {
	Diagnostic
	// Block is the header of the block that it is in, such as `check "health"`.
	Block string
}

// Warnings are those of one command, in its order.
type Warnings []Warning

// noise has the summaries of warnings that say nothing of the change.
var noise = []string{
	// The plan is right, and the check may well pass.
	"Check block assertion known after apply",
	// The rule plan-incomplete tells of it.
	"Resource targeting is in effect",
	// These are about this machine: its provider cache or mirror, and its own settings.
	"Incomplete lock file information for providers",
	"Unable to open CLI configuration file",
}

func (w Warnings) with(warning Warning) Warnings {
	if slices.Contains(noise, warning.Summary) {
		return w
	}
	return append(w, warning)
}

// After adds the warnings of the `init` before a plan, but for the kinds that the plan repeats.
func (w Warnings) After(init Warnings) Warnings {
	repeated := map[string]bool{}
	for _, warning := range w {
		repeated[warning.Summary] = true
	}
	return slices.Concat(w, slices.DeleteFunc(slices.Clone(init), func(warning Warning) bool {
		return repeated[warning.Summary]
	}))
}

// MayQuoteValues is false if the warnings name only variables that are not declared.
func (w Warnings) MayQuoteValues() bool {
	return slices.ContainsFunc(w, func(warning Warning) bool {
		_, count := warning.Undeclared()
		return count == 0
	})
}

var (
	undeclaredName  = regexp.MustCompile(`variable\s+named\s+"([^"]+)"`)
	undeclaredCount = regexp.MustCompile(`(\d+)\s+other\s+variable`)
	checkHeader     = regexp.MustCompile(`^check "([\w-]+)"$`)
)

// Undeclared reads a warning of values for variables that are not declared. For any other, the count is 0.
// The engine names two such variables, chosen at random, and only counts the rest.
func (w Warning) Undeclared() (name string, count int) {
	if match := undeclaredName.FindStringSubmatch(w.Detail); match != nil && w.Summary == "Value for undeclared variable" {
		return match[1], 1
	}
	if match := undeclaredCount.FindStringSubmatch(w.Detail); match != nil && w.Summary == "Values for undeclared variables" {
		count, _ = strconv.Atoi(match[1]) // it is all digits
	}
	return "", count
}

// FailedCheck names the check block of a warning that one of its assertions fails, and is empty for any other.
func (w Warning) FailedCheck() string {
	if match := checkHeader.FindStringSubmatch(w.Block); match != nil && w.Summary == "Check block assertion failed" {
		return match[1]
	}
	return ""
}

var (
	inBlock = regexp.MustCompile(`, in (.+):$`)
	// An indented line before the detail gives the address, the place, the code or a value.
	indented = regexp.MustCompile(`^\s+\S`)
	// Terragrunt drops empty lines, so that only what follows a warning shows its end.
	initStep = regexp.MustCompile(`^(Initializing |- (Finding|Installing|Reusing|Using) |(Terraform|OpenTofu) has (been|created|made) |Successfully configured )`)
	similar  = regexp.MustCompile(`^\(and (one|\d{1,4}) more similar warnings? elsewhere\)`)
)

// textWarnings reads the warnings of a command without -json. Nothing marks the end of one, and other output follows,
// so only the first paragraph of its detail is taken.
func textWarnings(output string) (found Warnings) {
	var all Warnings
	reading := false
	for line := range strings.Lines(colour.ReplaceAllString(output, "")) {
		line = strings.TrimRight(line, " \r\n")
		if prefix := terragruntLog.FindString(line + " "); prefix != "" {
			line = line[min(len(prefix), len(line)):]
			match := speaker.FindStringSubmatch(line)
			if dependency, engine := match[1], match[2]; dependency != "" || engine == "" {
				continue
			}
			line = line[len(match[0]):]
		}
		if rest, boxed := strings.CutPrefix(line, "│"); boxed {
			line = strings.TrimPrefix(rest, " ")
		}
		if summary, starts := strings.CutPrefix(line, "Warning: "); starts {
			all, reading = append(all, Warning{Diagnostic: Diagnostic{Summary: summary}}), true
		} else if match := similar.FindStringSubmatch(line); match != nil && len(all) > 0 {
			more, _ := strconv.Atoi(match[1]) // "one" gives 0
			like := Diagnostic{Summary: all[len(all)-1].Summary, Detail: all[len(all)-1].Detail}
			all, reading = append(all, slices.Repeat(Warnings{{Diagnostic: like}}, max(more, 1))...), false
		} else if reading {
			reading = all[len(all)-1].read(line)
		}
	}
	for _, warning := range all {
		found = found.with(warning)
	}
	return found
}

// read takes the next line, and reports whether more may follow.
func (w *Warning) read(line string) (more bool) {
	switch {
	case line == "╵", strings.HasPrefix(line, "Error: "), debugLog.MatchString(line), initStep.MatchString(line):
		return false
	case snippet.MatchString(line):
		return w.Detail == ""
	case line == "":
		return w.Detail == ""
	case w.Detail == "" && place.MatchString(line):
		if match := inBlock.FindStringSubmatch(line); match != nil {
			w.Block = match[1]
		}
		w.addLine(line)
		w.Detail = "" // a second place is no detail
	case w.Detail == "" && indented.MatchString(line):
	default:
		w.Detail = strings.TrimSpace(w.Detail + " " + line)
	}
	return true
}
