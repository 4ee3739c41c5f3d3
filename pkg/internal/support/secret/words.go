package secret

import (
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// minWord is the length from which a short secret is hidden wherever it stands as a word.
const minWord = 3

// ScrubWords is ScrubMessage for a text into which any value may have been printed, with no quotes around it.
func (s *Set) ScrubWords(message string) string {
	message = s.ScrubMessage(message)
	var out strings.Builder
	for at := 0; at < len(message); {
		if length := s.shortAt(message, at); length > 0 {
			out.WriteString(Placeholder)
			at += length
		} else {
			out.WriteByte(message[at])
			at++
		}
	}
	return out.String()
}

// shortAt is the length of the longest short secret that starts at an offset and cuts no word, or 0.
func (s *Set) shortAt(text string, at int) int {
	if prose.SplitsWord(text, at) {
		return 0
	}
	for end := min(at+minWordLength, len(text)); end >= at+minWord; end-- {
		if word := text[at:end]; s.short[word] && !prose.SplitsWord(text, end) && word != "true" && word != "false" {
			return end - at
		}
	}
	return 0
}
