package engine

import "strings"

// LoggedErrors reads the errors in the log of a plan that ran elsewhere, with or without -json. They are not masked.
func LoggedErrors(log []byte) []Diagnostic {
	events := readLog(log)
	if len(events.errors) > 0 || !strings.Contains(events.plain.String(), "Error: ") {
		return events.errors
	}
	return textDiagnostics(events.plain.String())
}

// LoggedWarnings is LoggedErrors for warnings.
func LoggedWarnings(log []byte) Warnings {
	events := readLog(log)
	return events.warnings.After(textWarnings(events.plain.String()))
}

func readLog(log []byte) *stream {
	events := &stream{
		progress: func(string) {}, announced: map[string]bool{}, Effects: newEffects(),
	}
	_, _ = events.Write(log) // it takes everything
	events.flush()
	return events
}
