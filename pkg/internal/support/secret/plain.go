package secret

import (
	"regexp"
	"slices"
	"strings"
)

// Where secrets often are, there is also much that a reviewer needs. This file tells which values are plainly
// not secrets. It lists what is known to be safe, so whatever it does not recognise stays hidden.

// A name that ends in one of these says what kind of key, which program or which place is meant.
var (
	kindWords    = []string{"spec", "usage", "curve", "algorithm", "bits"}
	programWords = []string{"host", "hostname", "port", "namespace", "image", "chart", "repository"}
	placeWords   = []string{"domain", "table", "bucket", "queue", "topic", "size"}
)

// These are too weak to make a name secret-like, but strong enough to leave its value hidden.
var doubtfulWords = []string{
	"pw", "pin", "code", "seed", "hmac", "jwt", "otp", "totp", "phrase", "mnemonic", "pepper", "hash", "hook",
	"sig", "signature", "signing", "license", "licence", "private", "bearer", "session", "login", "cipher", "sk",
}

// Locates reports whether a value under a secret-like name only says where or what something is, as the chart of
// external_secrets and the customer_master_key_spec do. Nearest is the value's own name, which may be the same.
func Locates(name, nearest, value string) bool {
	last := lastWord(nearest)
	switch {
	case slices.Contains(kindWords, last):
	case slices.Contains(programWords, last) && (name == nearest || !holdsValues(name)):
	case slices.Contains(placeWords, last) && name == nearest:
	default:
		return false // in a map of secrets, a key such as "queue" says whose secret it is
	}
	return readable(value) || last == "image" && isImage(value)
}

// holdsValues is true for names such as `passwords` and `api_keys`, under which every value is likely a secret.
func holdsValues(name string) bool {
	name = lowerASCII(name)
	return slices.ContainsFunc([]string{"pass", "pwd", "token", "key", "value", "client"}, func(hint string) bool {
		return strings.Contains(name, hint)
	})
}

// Setting reports whether an environment variable's value is plainly no secret: a host, a table's name, an image.
func Setting(name, value string) bool {
	if Locates(name, name, value) {
		return true
	}
	words := splitWords(name)
	has := func(list ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	doubtful := Hinted(name) || has(doubtfulWords...)
	return (!doubtful || Describes(name) && !has("hook", "webhook")) && readable(value)
}

var variableName = regexp.MustCompile(`^[A-Z_][A-Z\d_]*$`)

// VariableName reports whether a text is written as the names of environment variables are.
func VariableName(text string) bool {
	return variableName.MatchString(text)
}

// Lists reports whether an element of a list with a secret-like name may be a secret's name rather than a secret.
// That is so in `secrets`, but not in `passwords`.
func Lists(name, value string) bool {
	return strings.Contains(lowerASCII(name), "secret") && !holdsValues(name) && readable(value)
}

var (
	image = regexp.MustCompile(`^[a-z\d][a-z\d._-]*(:\d+)?(/[a-z\d][a-z\d._-]*)*(:\w[\w.-]*)?(@sha256:[\da-f]{64})?$`)
	// A cloud makes up part of these hosts' names, but knowing one opens nothing.
	cloudHost = regexp.MustCompile(`^([a-z]+://)?[a-z\d.-]+\.(amazonaws\.com|cloudfront\.net|windows\.net|azure\.com)(:\d+)?(/\d{12})?(/|$)`)
	// shortWord is a number, or a word with one, such as db1, 1a, k8s and 512m.
	shortWord  = regexp.MustCompile(`^(\d{1,5}[a-z]?|[a-z]{1,10}\d{1,2}|[a-z]\d[a-z])$`)
	camelWords = regexp.MustCompile(`^[a-z]*([A-Z][a-z]{2,})+$`)
	consonants = regexp.MustCompile(`[^aeiouy]{5}|^[^aeiouy]{4}|q[^ul]|[jvz][^aeiouycnpmsd]`)
	// login matches user:password, but no scheme and no port.
	login        = regexp.MustCompile(`:([^/\d]|\d+[^/,\d])`)
	looseCapital = regexp.MustCompile(`[A-Z]([^a-z]|$)`)
	tagged       = regexp.MustCompile(`^(.*?)(:\w[\w.-]*)?(@sha256:[\da-f]{64})?$`)
)

// isImage takes any tag that is not a credential's shape, as tags are often commits.
func isImage(value string) bool {
	if !image.MatchString(value) {
		return false
	}
	parts := tagged.FindStringSubmatch(value)
	return readable(parts[1]) && (strings.Contains(parts[1], "/") || !Random(strings.TrimPrefix(parts[2], ":")))
}

const maxReadable = 256

// readable reports whether a value is made of words and small numbers that a person would write, with no
// space, login or query in it.
func readable(value string) bool {
	if len(value) > maxReadable {
		return false
	}
	if host := cloudHost.FindString(value); host != "" {
		return host == value || readable(value[len(host):])
	}
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./:,", r) })
	hasDigit := strings.ContainsAny(value, "0123456789")
	mixedCase := value != strings.ToLower(value) && value != strings.ToUpper(value)
	switch {
	case len(words) == 0, hasDigit && mixedCase, inGroups(words), login.MatchString(value):
		return false
	case mixedCase && !isCamelCase(value):
		return false
	case strings.Trim(value, "0123456789-") == "" && len(words) > 1:
		return false // a number of an account or a person
	case len(words) == 1 && hasDigit && len(words[0]) > 5:
		return false // as passwords are that people choose
	}
	// Buckets are often made unique with the account's number.
	if at := slices.IndexFunc(words, accountNumber.MatchString); at >= 0 && len(words) > 2 {
		words = slices.Delete(words, at, at+1)
	}
	return !slices.ContainsFunc(words, func(word string) bool { return !readableWord(word) })
}

var accountNumber = regexp.MustCompile(`^\d{12}$`)

// isCamelCase is stricter than the test of other words, as generated values are of mixed case too.
func isCamelCase(value string) bool {
	return !looseCapital.MatchString(value) && !slices.ContainsFunc(splitWords(value), func(word string) bool {
		return !strings.ContainsAny(word, "aeiouy") || consonants.MatchString(word)
	})
}

// inGroups is true for the way in which licence keys, card numbers and generated passwords are written.
func inGroups(words []string) bool {
	return len(words) >= 4 && len(words[0]) >= 4 &&
		!slices.ContainsFunc(words, func(word string) bool { return len(word) != len(words[0]) })
}

func readableWord(word string) bool {
	if camelWords.MatchString(word) {
		return !slices.ContainsFunc(splitWords(word), func(part string) bool { return !readableWord(part) })
	}
	lower := strings.ToLower(word)
	switch {
	case word != lower && word != strings.ToUpper(word):
		return false
	case strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz") != "":
		return shortWord.MatchString(lower)
	}
	return len(word) <= 4 || lower == "https" || len(word) <= 14 && !consonants.MatchString(lower)
}
