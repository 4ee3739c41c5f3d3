package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// Scripts and chart values carry secrets in any form, and nobody marks them.
var opaqueAttributes = []string{
	"user_data", "user_data_base64", "custom_data", "metadata_startup_script", "startup-script", "user-data", "cloud_init",
}

var opaqueByType = map[string][]string{
	"helm_release":         {"values", "metadata", "manifest"},
	"kubernetes_secret":    {"data", "binary_data"},
	"kubernetes_secret_v1": {"data", "binary_data"},
	"aws_ssm_parameter":    {"value"},
	"random_password":      {"result", "bcrypt_hash"},
}

var environmentBlocks = []string{
	"env", "envs", "env_vars", "environment", "environment_variable", "environment_variables",
	"app_settings", "config_vars", "stringData",
}

// plainSetting matches what is safe to show from an environment block: a word, a small number, a version or a region.
var plainSetting = regexp.MustCompile(`^([a-z]{1,12}|[A-Z]{1,12}|\d{1,5}|v?\d+(\.\d+){1,3}|[a-z]+-[a-z]+-?\d)$`)

var enumValue = regexp.MustCompile(`^[A-Z_]+$`)

// place is what the names on the way to a value say about it.
type place struct {
	secretName  bool
	opaque      bool
	environment bool
	// suspect is set inside a sensitive document.
	suspect bool
	// header is set among HTTP headers, where a shared secret can go by any name, such as X-Origin-Verify.
	header bool
	// last is the nearest name.
	last string
	// called is what the value goes by: that name, the label beside it, or the flag before it.
	called string
	// secretBy is the name that secretName comes from.
	secretBy string
	// secretData is set in the data of a Kubernetes secret.
	secretData bool
	// element is set directly in a list.
	element bool
}

func (p place) enter(name string) place {
	p.secretName = p.secretName && !secret.Describes(name)
	p = p.labelled(name)
	p.opaque = p.opaque || slices.Contains(opaqueAttributes, name)
	p.secretData = p.secretData || name == "stringData"
	p.header = (p.header || namesHeaders(name)) && !secret.Describes(name)
	p.last, p.element = name, false
	return p
}

// headerValue is false in a list of headers' names, such as allowed_headers.
func (p place) headerValue() bool { return p.header && (!p.element || isValueField(p.last)) }

func namesHeaders(name string) bool {
	name = strings.TrimSuffix(name, "s")
	return strings.HasSuffix(name, "header") || strings.HasSuffix(name, "Header")
}

// labelled notes a name that the value goes by.
func (p place) labelled(name string) place {
	p.called = name
	if !p.secretName && secret.Name(name) {
		p.secretName, p.secretBy = true, name
	}
	return p
}

func classifyResource(resourceType string, v *Value) {
	classify(v, place{})
	for _, name := range opaqueByType[resourceType] {
		if i, found := slices.BinarySearch(v.keys(), name); found {
			withhold(&v.items()[i], name == "metadata")
		}
	}
}

// releaseFacts are the parts of a Helm release's metadata that do not come from its values.
var releaseFacts = []string{"name", "namespace", "chart", "version", "app_version", "revision", "first_deployed", "last_deployed"}

// withhold hides a value. Of a release's metadata, it leaves the facts to be seen.
func withhold(v *Value, metadata bool) {
	wasOpen := v.secrecy == open
	v.secrecy, v.look = max(v.secrecy, withheld), doubtful
	if !metadata || !wasOpen || v.members == nil {
		return
	}
	v.look = harmless
	for i := range v.items() {
		item := &v.items()[i]
		if v.kind == list || !slices.Contains(releaseFacts, v.keys()[i]) {
			withhold(item, v.kind == list)
		}
	}
}

// classify finds the secrets that nobody marked, by where they are.
func classify(v *Value, at place) {
	switch v.kind {
	case list:
		for i := range v.items() {
			inner := at
			inner.element = true
			if i > 0 && isBareFlag(v.items()[i-1].text) {
				inner = at.labelled(v.items()[i-1].text) // the value of a flag
			}
			classify(&v.items()[i], inner)
		}
	case object:
		classifyFields(v, at)
	case text, literal:
		v.secrecy = max(v.secrecy, at.secrecyOf(*v))
		v.look = at.lookOf(*v)
	}
}

// isBareFlag reports whether an argument is a flag whose value is the next argument.
func isBareFlag(argument string) bool {
	return strings.HasPrefix(argument, "-") && !strings.Contains(argument, "=")
}

func isValueField(name string) bool {
	return strings.EqualFold(name[:min(len(name), len("value"))], "value")
}

func endsInValue(name string) bool { return isValueField(name[max(len(name)-len("value"), 0):]) }

func classifyFields(v *Value, at place) {
	at.environment = at.environment || slices.Contains(environmentBlocks, at.last)
	var labels map[string][]string
	for i, key := range v.keys() {
		if v.items()[i].Empty() {
			continue
		}
		inner := at.enter(key)
		switch {
		case endsInValue(key):
			stem := strings.TrimSuffix(strings.ToLower(key), "value")
			// In {name: "DB_PASSWORD", value: "..."} the label is the value's real name.
			if labels == nil {
				labels = labelsOf(*v)
			}
			for _, label := range labels[stem] {
				inner = inner.labelled(label)
			}
			if len(labels[stem]) > 1 {
				inner.called = strings.Join(labels[stem], "_") + "_" + key // any one label can hide the value, but no one label can clear it
			}
		case (strings.EqualFold(key, "name") || strings.EqualFold(key, "key")) && slices.ContainsFunc(v.keys(), isValueField):
			inner.environment = false // a variable's name is no secret
		case key == "data" && v.field("kind").text == "Secret":
			inner.opaque = true
		case key == "secret" && strings.HasSuffix(strings.ToLower(at.last), "ref"):
			inner.secretName = false // this is a secret's name
		}
		classify(&v.items()[i], inner)
	}
}

func (p place) secrecyOf(v Value) secrecy {
	switch {
	case !p.secretName && !p.suspect && !p.environment && !p.header && !p.opaque,
		secret.Harmless(v.text),
		v.kind == literal && len(v.text) < 4,
		p.last == "authorization" && enumValue.MatchString(v.text):
		return open
	case p.secretName, (p.suspect || p.environment || p.headerValue()) && secret.Random(v.text):
		return named
	case p.opaque, p.environment && !plainSetting.MatchString(v.text):
		return withheld
	}
	return open
}

// labelsOf has the texts of the fields that end in "name" or "key", by what comes before that.
func labelsOf(v Value) map[string][]string {
	labels := map[string][]string{}
	for key, item := range v.fields() {
		for _, ending := range []string{"name", "key"} {
			if stem, isLabel := strings.CutSuffix(strings.ToLower(key), ending); isLabel {
				labels[stem] = append(labels[stem], item.text)
			}
		}
	}
	return labels
}

func (p place) lookOf(v Value) look {
	switch {
	case v.secrecy == open, v.secrecy == marked, p.opaque, p.secretData, p.suspect:
	case p.secretName && secret.Locates(p.secretBy, p.called, v.text):
		return harmless
	case p.secretName && p.element && p.called == p.secretBy && secret.Lists(p.called, v.text):
		return listed
	case v.secrecy == named:
	case p.called == "name" && secret.VariableName(v.text), secret.Setting(p.called, v.text):
		return harmless
	}
	return doubtful
}
