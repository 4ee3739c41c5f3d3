package knowledge

import "strings"

// Google has three IAM types for each of some hundred parents, which is too many for a table.
const (
	// IAMMember adds one grant.
	IAMMember = "member"
	// IAMBinding sets all holders of a role.
	IAMBinding = "binding"
	// IAMPolicy sets all roles.
	IAMPolicy = "policy"
)

// GoogleIAM splits "google_project_iam_member" into "google_project" and IAMMember. Both are empty for a type
// that is none of the three.
func GoogleIAM(resourceType string) (parent, form string) {
	at := strings.LastIndex(resourceType, "_iam_")
	if at <= len("google") || !strings.HasPrefix(resourceType, "google_") {
		return "", ""
	}
	if form = resourceType[at+len("_iam_"):]; form != IAMMember && form != IAMBinding && form != IAMPolicy {
		return "", ""
	}
	return resourceType[:at], form
}

// IsGoogleIAM reports whether a type is one of the three.
func IsGoogleIAM(resourceType string) bool {
	_, form := GoogleIAM(resourceType)
	return form != ""
}
