package experiment

import (
	"regexp"
	"slices"
)

var (
	programAtPlan = regexp.MustCompile(
		`(?m)^\s*data\s+"?(external|shell_script|toolbox_external)\b|"external"\s*:|^\s*(before|after|error)_hook\b|\brun_cmd\(`)
	loginProgram = regexp.MustCompile(`(?m)^\s*(exec|postrender)\s*=?\s*\{`)
	programLine  = regexp.MustCompile(`(?m)^\s*(command|args|binary_path)\s*=.*`)
)

// StartsPrograms reports whether a configuration has a plan run programs of its own. With any edit undone, those
// could be others than the review ran.
func StartsPrograms(configuration []byte) bool {
	return programAtPlan.Match(configuration)
}

// RestoresAProgram reports whether a file's old text has a plan run a program that its new text does not.
func (f File) RestoresAProgram() bool {
	if !isHCL(f.OldPath) && !isJSONConfiguration.MatchString(f.OldPath) {
		return false
	}
	if StartsPrograms(f.Before) {
		return true
	}
	kept := programLine.FindAllString(string(f.After), -1)
	return loginProgram.Match(f.Before) && slices.ContainsFunc(programLine.FindAllString(string(f.Before), -1),
		func(line string) bool { return !slices.Contains(kept, line) })
}

var isJSONConfiguration = regexp.MustCompile(`\.(tf|tofu|hcl)\.json$`)
