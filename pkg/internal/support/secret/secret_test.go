package secret

import (
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestShapes(t *testing.T) {
	// The samples are assembled so that no scanner takes this file for a leak.
	filler := strings.Repeat("A1b2", 10)
	for text, want := range map[string]string{
		"id AKIA" + strings.Repeat("Q7", 8) + " used":          "id § used",
		"ghp" + "_" + filler:                                   "§",
		"xox" + "b-" + filler:                                  "§",
		"a\n-----BEGIN RSA PRIVATE" + " KEY-----\n" + filler:   "a\n§",
		"eyJ" + filler + ".eyJ" + filler + "." + filler:        "§",
		"postgres://app:p@ss@db:5432/x":                        "postgres://app:§@db:5432/x",
		"Authorization: Bearer " + filler:                      "Authorization: §",
		"Server=db;Password=abc;User=app":                      "Server=db;Password=§;User=app",
		`export API_KEY="two words" && run`:                    `export API_KEY="§" && run`,
		`body {"clientSecret":"abc","id":"x"}`:                 `body {"clientSecret":"§","id":"x"}`,
		"db:\n  password: abc\n  host: db":                     "db:\n  password: §\n  host: db",
		"https://x.blob.example/c?sv=1&sig=abc%3D":             "https://x.blob.example/c?sv=1&sig=§",
		"mysql --password abc --host db":                       "mysql --password § --host db",
		"root:abc@tcp(db:3306)/x":                              "root:§@tcp(db:3306)/x",
		"postgres://u:ab/cd@db":                                "postgres://u:§@db",
		"<user>u</user><password>abc</password>":               "<user>u</user><password>§</password>",
		"password: |\n  abc\nhost: db":                         "password: |\n§host: db",
		"https://registry.example:443/app@sha256":              "",
		"failed to refresh token: it has expired":              "",
		"arn:aws:secretsmanager:eu-west-1:1:secret:app-db-Ab1": "",
		"ssh://git@example.invalid/modules.git":                "",
		"secret_name=app key=state use Basic authentication":   "",
	} {
		if want == "" {
			want = text
		}
		testbed.Equal(t, text, strings.ReplaceAll((&Set{}).Scrub(text), Placeholder, "§"), want)
	}
}

func TestNames(t *testing.T) {
	for _, name := range strings.Fields("password PGPASSWORD masterUserPassword client-secret GH_TOKEN api_key private_key_pem primary_connection_string DB_PASS webhook_url PG_CONN_STR") {
		testbed.Equal(t, name, Name(name), true)
	}
	for _, name := range strings.Fields("key hash_key kms_key_id secret_arn token_validity_units public_key passthrough_behavior bypass author AWS_WEB_IDENTITY_TOKEN_FILE") {
		testbed.Equal(t, name, Name(name), false)
	}
}

func TestOverlappingSecretsLeaveNoPiece(t *testing.T) {
	set := &Set{}
	set.Add("abcdefgh")
	set.Add("efghijkl")
	testbed.Equal(t, "scrubbed", set.Scrub("é abcdefghijkl."), "é (sensitive).")
}

func TestShortSecretsInMessages(t *testing.T) {
	set := &Set{}
	for _, value := range []string{"prod", "4821", "1"} {
		set.Add(value)
	}
	testbed.Equal(t, "message", set.Clone().ScrubMessage(`"prod" in prod-db: pin 4821 on line 1`), "(sensitive) in prod-db: pin (sensitive) on line 1")
}

func TestEnvironment(t *testing.T) {
	set := FromEnvironment([]string{
		"ARM_CLIENT_SECRET=first-secret", "TF_TOKEN_app_example=second-secret", "TF_VAR_hook=Third3Secret3Value", "DB=pg://u:fourth-secret@h",
		"PWD=/home/checkout", "TF_VAR_region=eu-west-1", "USE_TOKEN=required",
	})
	testbed.Equal(t, "scrubbed", set.Scrub("first-secret second-secret Third3Secret3Value fourth-secret /home/checkout eu-west-1 required"),
		strings.Repeat(Placeholder+" ", 4)+"/home/checkout eu-west-1 required")
}

func FuzzScrub(f *testing.F) {
	f.Add("password=a \"b\"", "https://u:p@h/?sig=1")
	f.Fuzz(func(t *testing.T, around, odd string) {
		set, value := &Set{}, "q7zkw9xj"+odd+"."
		set.Add(value)
		if scrubbed := set.ScrubMessage(around + value + around); strings.Contains(scrubbed, value) {
			t.Errorf("%q is left in %q", value, scrubbed)
		}
	})
}

func TestPlainNames(t *testing.T) {
	for _, value := range strings.Fields(`production vpc-0a1b2c3d4e5f60718 10.0.0.0/16 db.t3.micro eu-west-1a
		https://api.example.test/v1 arn:aws:iam::111111111111:role/Deploy /subscriptions/1/resourceGroups/Main`) {
		testbed.Equal(t, value, PlainName(value), true)
	}
	for _, value := range strings.Fields(`Wintry-orchard k3j4h5g6f7d8 p@ssword 6f1c2a9e-53b7-4c1d-9a0e-7d2b8c4f1e35`) {
		testbed.Equal(t, value, PlainName(value), false)
	}
}

func TestAnAssignmentToPATIsMasked(t *testing.T) {
	for _, text := range []string{"PAT=wintry-orchard", `{"devops-pat": "wintry-orchard"}`, `pat = "wintry-orchard"`} {
		testbed.Lacks(t, new(Set).Scrub(text), "wintry-orchard")
	}
	testbed.Equal(t, "a path", new(Set).Scrub("path=wintry-orchard"), "path=wintry-orchard")
}
