package secret

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestSettings(t *testing.T) {
	for want, entries := range map[bool]string{
		true: `DB_HOST=db.staging.internal TABLE=acme-prod-orders TABLE=OrdersTable REDIS=redis://cache-01.internal:6379/0
			API=https://api.example.com/v2/orders DB=shop.c9akciq32xyz.us-east-1.rds.amazonaws.com HOST=10.0.12.7
			QUEUE=https://sqs.us-east-1.amazonaws.com/111111111111/orders BROKERS=kafka1.prod:9092,kafka2.prod:9092
			image=111111111111.dkr.ecr.us-east-1.amazonaws.com/shop/api:9f2c1ab4e IMAGE=nginx:1.27-alpine
			compute_type=BUILD_GENERAL1_SMALL AUTH_URL=https://login.example.com CONFIG=/etc/app/config.yaml
			BUCKET=acme-logs-111111111111`,
		false: `DB=postgres://app:wintry@db/x DB=app:wintry ADMIN=root:1234abc URL=https://example.com/?t=orchard X=hunter2
			X=Summer-2024 X=k-91zz X=6f1c2a9e-53b7-4c1d-9a0e-7d2b8c4f1e35 X=abcd-efgh-ijkl-mnop X=123-45-6789 X=48213377
			DB_HOST=k3j4h5g6f7d8 IMAGE=u:wintry@registry/app STRIPE_KEY=wintry-orchard DB_PW=wintry-orchard JWT=wintry-orchard
			SLACK_HOOK_URL=https://example.com/wintry URL=https://example.com/in/a8f3k2m9q1 X=p@ss-word X=key-482133770912
			URL=https://a.s3.amazonaws.com/f?Signature=abc URL=https://a.amazonaws.com/k3j4h5g6f7d8`,
	} {
		for entry := range strings.FieldsSeq(entries) {
			name, value, _ := strings.Cut(entry, "=")
			testbed.Equal(t, entry, Setting(name, value), want)
		}
	}
	testbed.Equal(t, "a passphrase", Setting("X", "correct horse battery"), false)
}

func TestGeneratedValuesAreNoSettings(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	for i := range 2000 {
		data := make([]byte, 12+i%24)
		_, _ = source.Read(data)
		for _, value := range []string{
			hex.EncodeToString(data), base64.RawURLEncoding.EncodeToString(data), base64.RawStdEncoding.EncodeToString(data),
			strings.ToLower(strings.TrimRight(base32.StdEncoding.EncodeToString(data), "=")),
		} {
			if Setting("DB_HOST", value) || Setting("X", "https://example.com/"+value) || Setting("IMAGE", value) {
				t.Fatalf("%q is shown", value)
			}
		}
	}
}

func TestStandings(t *testing.T) {
	set := &Set{}
	set.AddWithin("secrets", "", "orders-db")
	set.AddWithin("secrets", "", "never-a-key")
	set.AddWithin("secrets", "", "also-marked")
	set.Add("also-marked")
	set.AddWithin("passwords", "", "wintry-orchard")
	set.AddWithin("external_secrets", "chart", "some-chart")
	set.AddWithin("passwords", "repository", "summer-meadow")
	set.AddWithin("secrets", "queue", "autumn-forest")
	const text = "orders-db some-chart never-a-key also-marked wintry-orchard summer-meadow autumn-forest"
	for _, key := range []string{"orders-db", "also-marked", "wintry-orchard"} {
		set.NoteKey(key)
	}
	testbed.Equal(t, "shown", set.Clone().Scrub(text), "orders-db some-chart"+strings.Repeat(" "+Placeholder, 5))
	testbed.Equal(t, "digested", set.Widest().Scrub(text), Placeholder+strings.Repeat(" "+Placeholder, 6))
}

func TestSecretsThatStartAlike(t *testing.T) {
	set := &Set{}
	for length := range 60 {
		set.Add(fmt.Sprintf("prefix-%s!", strings.Repeat("x", length)))
	}
	for length := range 60 {
		testbed.Equal(t, fmt.Sprint(length), set.Scrub("a prefix-"+strings.Repeat("x", length)+"! prefix-x"), "a "+Placeholder+" prefix-x")
	}
}
