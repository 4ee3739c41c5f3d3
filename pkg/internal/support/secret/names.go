package secret

import (
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
)

// A name is secret-like when it has one of these words, or ends with one, as PGPASSWORD does.
var secretEndings = []string{
	"password", "passwords", "passwd", "passphrase", "secret", "secrets", "token", "credential", "credentials",
	"apikey", "accesskey", "privatekey", "secretkey", "authorization", "kubeconfig",
}

// These count only as the last word.
var secretLastWords = []string{"pass", "pwd", "auth", "pat", "psk", "dsn", "salt", "cookie", "creds"}

// These make the word "key" secret-like; a bare key is usually a map key or a path.
var secretKeyKinds = []string{
	"api", "access", "private", "shared", "preshared", "signing", "license", "licence", "account", "master",
	"client", "auth", "app", "application", "customer", "encryption", "integration", "routing", "subscription",
}

// A name that ends in one of these describes a secret without holding it.
var descriptiveWords = []string{
	"id", "ids", "arn", "arns", "name", "names", "type", "types", "length", "version", "versions", "stage", "stages",
	"file", "files", "path", "dir", "url", "uri", "endpoint", "enabled", "required", "mode", "method", "policy",
	"validity", "units", "ttl", "days", "age", "duration", "expiration", "count", "status", "ref", "from",
	"description", "format", "algorithm", "prefix", "provider", "source", "region", "scheme",
}

// Name reports whether a value under this attribute, key or variable name should be taken for a secret.
func Name(name string) bool {
	slot := &judged[maphash.String(judgedSeed, name)%uint64(len(judged))]
	last := slot.Load()
	if last == nil || last.name != name {
		last = &judgement{name, judge(name)}
		slot.Store(last)
	}
	return last.secret
}

type judgement struct {
	name   string
	secret bool
}

// judged has the latest answers, as a large plan asks about the same few names a million times.
var (
	judged     [1 << 12]atomic.Pointer[judgement]
	judgedSeed = maphash.MakeSeed()
)

func judge(name string) bool {
	// In a key such as token.example.com:sub, the last part names the value.
	words := splitWords(name[strings.LastIndexByte(name, ':')+1:])
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	if slices.Contains(descriptiveWords, last) {
		return slices.Contains(words, "webhook") && (last == "url" || last == "uri")
	}
	if slices.Contains(secretLastWords, last) {
		return true
	}
	for i, word := range words {
		if slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(word, ending) }) {
			return true
		}
		if i > 0 && secretPair(words[i-1], word) {
			return true
		}
	}
	return false
}

func secretPair(first, second string) bool {
	switch second {
	case "key", "keys":
		return slices.Contains(secretKeyKinds, first)
	case "string", "strings", "str":
		return first == "connection" || first == "conn"
	}
	return false
}

// Describes reports whether a name inside a secret-like block says something
// about the secret, as secret.name does, instead of holding it.
func Describes(name string) bool {
	return slices.Contains(descriptiveWords, lastWord(name))
}

// splitWords lower-cases snake_case, kebab-case and camelCase into words.
func splitWords(name string) []string {
	var words []string
	start := -1
	previous := ' '
	for i, r := range name + " " {
		hump := unicode.IsUpper(r) && unicode.IsLower(previous)
		if start >= 0 && (hump || !unicode.IsLetter(r)) {
			words = append(words, strings.ToLower(name[start:i]))
			start = -1
		}
		if start < 0 && unicode.IsLetter(r) {
			start = i
		}
		previous = r
	}
	return words
}

// Random reports whether a value looks generated: long, unbroken, and hex or of mixed case with digits.
func Random(value string) bool {
	if len(value) < 12 || strings.ContainsAny(value, " \n:{[") || !strings.ContainsFunc(value, unicode.IsDigit) {
		return false
	}
	if len(value) >= 32 && strings.Trim(value, "0123456789abcdef") == "" {
		return true
	}
	return strings.ContainsFunc(value, unicode.IsUpper) && strings.ContainsFunc(value, unicode.IsLower)
}

var (
	cloudID = regexp.MustCompile(`^(arn:|/subscriptions/|projects/)|^[a-z-]+-([0-9a-f]{8}|[0-9a-f]{17})$`)
	// nameWord is a word, a number, or something as short as the t3 of an instance type.
	nameWord = regexp.MustCompile(`^([a-z]{1,16}|\d{1,12}|[a-z\d]{1,6})$`)
)

// PlainName reports whether a value looks like a cloud's ID, an address, or a name in lower-case words.
func PlainName(value string) bool {
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./:", r) })
	odd := slices.ContainsFunc(words, func(word string) bool { return !nameWord.MatchString(word) })
	return !odd || cloudID.MatchString(value)
}

func lastWord(name string) string {
	words := splitWords(name)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}
