package bot

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
)

// A marker is the first line of a comment or an issue. Every later release finds ours by it, so none may change.

const markerStart = "<!-- plangate"

// marker is that of a review's comment.
func marker(header string) string {
	if header == "" {
		return "<!-- plangate -->"
	}
	escaped := url.QueryEscape(header)
	if len(escaped) > 200 {
		escaped = fmt.Sprintf("%x", sha256.Sum256([]byte(header)))
	}
	return "<!-- plangate:" + escaped + " -->"
}

func driftMarker(header string) string {
	return strings.Replace(marker(header), "plangate", "plangate-drift", 1)
}

// readyMarker must not begin as a review's does.
func readyMarker(header string) string {
	return strings.Replace(marker(header), "plangate", "ready plangate", 1)
}
