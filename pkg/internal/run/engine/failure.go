package engine

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Failure is a command that the engine ended with an error. Its text is not masked.
type Failure struct {
	// Step is the subcommand, such as "init".
	Step string
	// Exit is how the process ended, such as "exit status 1" or "signal: killed".
	Exit        string
	Diagnostics []Diagnostic
}

// Diagnostic is one error. Source snippets are left out, as they quote secrets.
type Diagnostic struct {
	Summary string
	Detail  string
	// File is as the engine gave it: usually relative to the root.
	File string
	Line int
}

func (f *Failure) Error() string {
	message := f.Step + ": " + f.Exit
	for _, diagnostic := range f.Diagnostics {
		message += "\n" + diagnostic.Summary
	}
	return message
}

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	// snippet matches quoted source lines, and the values that the engine lists below them.
	snippet = regexp.MustCompile(`^ *\d+:( |$)|^ +[├│]`)
	place   = regexp.MustCompile(`^ +on (.+?) line (\d+)[,:]`)
	// Terragrunt puts the time and a level before each line of its own.
	terragruntLog = regexp.MustCompile(`^\d\d:\d\d:\d\d\.\d+ ([A-Z]+) {1,3}`)
	// speaker follows that. It names the dependency that the line is about, and the engine whose line it is.
	speaker  = regexp.MustCompile(`^(?:\[([^\]]+)\] )?(?:(terraform|tofu): ?)?`)
	debugLog = regexp.MustCompile(`^\d{4}[-/]\d\d[-/]\d\d[T ]\S+ +\[[A-Z]+\]|^\{"@`)
)

// textDiagnostics reads the errors of a command without -json.
func textDiagnostics(output string) []Diagnostic {
	var found []Diagnostic
	var preamble strings.Builder
	skipping := false
	// evaluated is set while the latest error is Terragrunt's own.
	var evaluated *evaluation
	for line := range strings.Lines(withoutArguments(colour.ReplaceAllString(output, ""))) {
		line = strings.TrimRight(line, "\r\n")
		match := terragruntLog.FindStringSubmatch(line)
		if match != nil {
			if line = line[len(match[0]):]; match[1] != "ERROR" {
				continue
			}
			if len(found) > 0 && (strings.Contains(line, "occurred:") || strings.Contains(line, found[0].Summary+";")) {
				break // it repeats what was said
			}
		}
		terragruntsOwn := false
		if match != nil {
			line, terragruntsOwn = withoutSpeaker(line)
		}
		if evaluated == nil && shortForm.MatchString(line) {
			line = new(evaluation).withoutValues(line)
		}
		if rest, boxed := strings.CutPrefix(line, "│"); boxed {
			line = strings.TrimPrefix(rest, " ")
		}
		summary, isError := strings.CutPrefix(line, "Error: ")
		switch {
		case isError:
			found, skipping = append(found, Diagnostic{Summary: summary}), false
			evaluated = nil
			if terragruntsOwn {
				evaluated = &evaluation{}
			}
		case strings.HasPrefix(line, "Warning: "), debugLog.MatchString(line):
			skipping = true
		case evaluated != nil && !skipping:
			if !evaluated.takes(line) {
				found[len(found)-1].addLine(evaluated.withoutValues(line))
			}
		case skipping, snippet.MatchString(line), line == "╷", line == "╵":
		case len(found) == 0:
			preamble.WriteString(line + "\n")
		default:
			found[len(found)-1].addLine(line)
		}
	}
	if text := strings.TrimSpace(preamble.String()); len(found) == 0 && text != "" {
		summary, detail, _ := strings.Cut(text, "\n")
		found = append(found, Diagnostic{Summary: summary, Detail: detail})
	}
	if len(found) > 1 && strings.Contains(found[0].Summary, "encountered problems during initiali") {
		found = found[1:] // it only announces the others
	}
	for i := range found {
		found[i].Detail = strings.TrimSpace(found[i].Detail)
	}
	return found
}

// withoutSpeaker also reports whether a logged line is Terragrunt's own, rather than passed on from an engine.
func withoutSpeaker(line string) (rest string, own bool) {
	match := speaker.FindStringSubmatch(line)
	dependency, engine := match[1], match[2]
	rest = line[len(match[0]):]
	// The file is not this root's, so it must not be taken for the error's place.
	if dependency != "" && place.MatchString(strings.TrimPrefix(rest, "│")) {
		rest = "In the dependency " + dependency + ", " + strings.TrimLeft(rest, "│ ")
	}
	return rest, engine == ""
}

func (d *Diagnostic) addLine(line string) {
	if match := place.FindStringSubmatch(line); match != nil && d.File == "" {
		d.File = match[1]
		d.Line, _ = strconv.Atoi(match[2])
		return
	}
	d.Detail += line + "\n"
}

var asksForInit = regexp.MustCompile(`(terraform|tofu|terragrunt)\s+init|needs to be initialized`)

// WantsInit reports whether the engine stopped because a module or a provider is not the installed one.
func (f *Failure) WantsInit() bool {
	return slices.ContainsFunc(f.Diagnostics, func(d Diagnostic) bool { return asksForInit.MatchString(d.Summary + d.Detail) })
}
