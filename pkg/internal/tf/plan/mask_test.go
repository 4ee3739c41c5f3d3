package plan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func created(after string, fields ...string) string {
	return testbed.ChangeJSON("a.b", "create", append(fields, `"after":`+after)...)
}

func TestMasking(t *testing.T) {
	echo := created(`{"note":"is canary-9Xk2."}`)
	const hiddenEcho = `note >"is §."`
	for name, c := range map[string]struct{ plan, want string }{
		"an echo before its source": {testbed.PlanJSON(echo, testbed.ChangeJSON("a.c", "no-op", `"before":{"x":"canary-9Xk2"},"before_sensitive":{"x":true}`)), hiddenEcho},
		"from drift":                {testbed.WithFields(testbed.PlanJSON(echo), `"resource_drift":[`+testbed.ChangeJSON("a.c", "update", `"before":{"x":"canary-9Xk2"},"before_sensitive":true`)+`]`), hiddenEcho},
		"from a variable": {testbed.WithFields(testbed.PlanJSON(echo), `"variables":{"v":{"value":{"k":["canary-9Xk2"]}}}`,
			`"configuration":{"root_module":{"variables":{"v":{"sensitive":true}}}}`), hiddenEcho},
		"from a variable, configuration unreadable": {testbed.WithFields(testbed.PlanJSON(echo), `"variables":{"v":{"value":"canary-9Xk2"}}`, `"configuration":1`), hiddenEcho},
		"from a module's argument": {testbed.WithFields(testbed.PlanJSON(echo), `"configuration":{"root_module":{"module_calls":{"m":{"expressions":{"v":{"constant_value":"canary-9Xk2"}},`+
			`"module":{"variables":{"v":{"sensitive":true}}}}}}}`), hiddenEcho},
		"from a data source": {testbed.WithFields(testbed.PlanJSON(echo), `"prior_state":{"values":{"root_module":{"child_modules":[{"resources":[{"mode":"data",`+
			`"values":{"s":"{\"password\":\"canary-9Xk2\"}"},"sensitive_values":{"s":true}}]}]}}}`), hiddenEcho},
		"from another plan in the file": {testbed.PlanJSON(echo) + testbed.PlanJSON(created(`{"password":"canary-9Xk2"}`)), hiddenEcho},
		"in another case and encoding":  {testbed.PlanJSON(created(`{"password":"Can/ary<9Xk2","a":"can/ary<9xk2","b":"Can%2Fary%3C9Xk2","c":"Q2FuL2FyeTw5WGsy"}`)), "a >§\nb >§\nc >§\npassword >§"},
		"keys under a mark": {testbed.PlanJSON(testbed.ChangeJSON("a.b", "delete,create", `"before":{"tags":{"k":"1"},"all":{"k":"1"}},"after":{"tags":{"k":"2"},"all":{"k":"2"}}`,
			`"after_sensitive":{"tags":true},"replace_paths":[["tags","k"]]`)), "all[§] §>§\n*tags §>§"},
		"a mark on the whole object":     {testbed.PlanJSON(created(`{"x":"y"}`, `"after_sensitive":true`)), "x >§"},
		"a mark across a change of type": {testbed.PlanJSON(testbed.ChangeJSON("a.b", "update", `"before":{"x":"old"},"after":{"x":{"y":"new"}},"after_sensitive":{"x":{"y":true}}`)), "x §>§"},
		"an output before 0.15": {testbed.WithFields(testbed.PlanJSON(), `"output_changes":{"o":{"actions":["create"],"after":"abc"}}`,
			`"configuration":{"root_module":{"outputs":{"o":{"sensitive":true}}}}`), "value >§"},
		"flags, labels and manifests": {testbed.PlanJSON(created(`{"args":["--password","abc","-v"],"h":{"header_name":"X-Api-Key","header_value":"def"},"m":{"kind":"Secret","data":{"k":"YQ=="}}}`)),
			"args >[\"--password\",§,\"-v\"]\nh.header_name >\"X-Api-Key\"\nh.header_value >§\nm.data.k >§\nm.kind >\"Secret\""},
		"lookalikes of secrets": {testbed.PlanJSON(created(`{"authorization":"AWS_IAM","c":{"token.example.com:sub":"repo:a/b"},"secret_key_ref":{"secret":"orders-db"}}`)),
			"authorization >\"AWS_IAM\"\nc[\"token.example.com:sub\"] >\"repo:a/b\"\nsecret_key_ref.secret >\"orders-db\""},
		"a short secret": {testbed.PlanJSON(created(`{"x":"prod","y":"prod","z":"prod-db"}`, `"after_sensitive":{"x":true}`), created(`{"other":"prod"}`)),
			"x >§\ny >§\nz >\"prod-db\"\nother >\"prod\""},
		"names": {testbed.PlanJSON(created(`{"db_password":"abc","secret_id":"id-1","http_tokens":"required","password_length":16}`)),
			"db_password >§\nhttp_tokens >\"required\"\npassword_length >16\nsecret_id >\"id-1\""},
		"name and value in JSON": {testbed.PlanJSON(created(`{"c":"[{\"set\":[{\"name\":\"DB_PASS\",\"value\":\"abc\"}],\"image\":\"app\"}]"}`)),
			`c >[{"image":"app","set":[{"name":"DB_PASS","value":§}]}]`},
		"an environment block": {testbed.PlanJSON(created(`{"environment":[{"variables":{"LEVEL":"debug","STRIPE":"k-91zz"}}]}`)),
			"environment[0].variables.LEVEL >\"debug\"\nenvironment[0].variables.STRIPE >§"},
		"near misses in an environment block": {testbed.PlanJSON(created(`{"env":[{"name":"DB_HOST","value":"db.marked.internal"},{"name":"DB","value":"pg://u:wintry@db"},`+
			`{"name":"DB_PASSWORD","value":"wintry-orchard"},{"name":"COPY","value":"wintry-orchard"}]}`, `"after_sensitive":{"env":[{"value":true}]}`)),
			"env[0].name >\"DB_HOST\"\nenv[0].value >§\nenv[1].name >\"DB\"\nenv[1].value >§\nenv[2].name >\"DB_PASSWORD\"\nenv[2].value >§\nenv[3].name >\"COPY\"\nenv[3].value >§"},
		"a host in a secret's data": {testbed.PlanJSON(testbed.ChangeJSON("kubernetes_secret.a", "create", `"after":{"data":{"token_host":"db.internal"}}`),
			created(`{"m":{"kind":"Secret","stringData":{"a":"wintry-orchard"}}}`)), "data >§\nm.kind >\"Secret\"\nm.stringData.a >§"},
		"a host under a mark": {testbed.PlanJSON(created(`{"secrets":{"host":"db.internal"},"echo":"at db.internal"}`, `"after_sensitive":{"secrets":true}`)),
			"echo >\"at §\"\nsecrets >§"},
		"a block beside a sensitive one": {testbed.PlanJSON(created(`{"set":[{"name":"a"}],"set_sensitive":[{"name":"b"}]}`, `"after_sensitive":{"set_sensitive":true}`)),
			"set[0].name >\"a\"\nset_sensitive >§"},
		"a generated value in a header": {testbed.PlanJSON(created(`{"custom_header":[{"name":"X-Origin-Verify","value":"aB3dE5fG7hJ9kL1mN0pQ"}],` +
			`"allowed_headers":["X-Amz-Content-Sha256"],"headers":{"Accept":"application/json"},"response_headers_policy_id":"67f7725c-6f97-4210-82d7-5512b31e9d03"}`)),
			"allowed_headers >[\"X-Amz-Content-Sha256\"]\ncustom_header[0].name >\"X-Origin-Verify\"\ncustom_header[0].value >§\nheaders.Accept >\"application/json\"\n" +
				"response_headers_policy_id >\"67f7725c-6f97-4210-82d7-5512b31e9d03\""},
		"an attribute named environment": {testbed.PlanJSON(created(`{"environment":"prod-eu"}`)), `environment >"prod-eu"`},
		"user data and chart values":     {testbed.PlanJSON(created(`{"user_data":"login x y"}`), testbed.ChangeJSON("helm_release.a", "create", `"after":{"values":["a: b"]}`)), "user_data >§\nvalues >§"},
		"a marked document echoed in another": {testbed.PlanJSON(testbed.ChangeJSON("a.c", "no-op", `"before":{"x":"{\"a\":\"plain\"}"},"before_sensitive":{"x":true}`),
			created(`{"doc":"[{\"a\":\"plain\"}]"}`)), "doc >§"},
	} {
		t.Run(name, func(t *testing.T) { testbed.Equal(t, "diff", shown(parse(t, c.plan)), c.want) })
	}
}

func TestSecretInstanceKeys(t *testing.T) {
	p := parse(t, testbed.PlanJSON(testbed.WithFields(
		testbed.ChangeJSON(`module.m["x-canary\"9Xk2"].a.canary["plain"]`, "delete", `"before":{"token":"canary\"9Xk2"}`), `"previous_address":"a.b[\"canary\\\"9Xk2\"]"`)))
	testbed.Equal(t, "addresses", fmt.Sprint(p.Changes()[0].Address, " ", p.Changes()[0].MovedFrom), `module.m["x-(sensitive)"].a.canary["plain"] a.b["(sensitive)"]`)
}

func TestASecretIdentifiesNoElement(t *testing.T) {
	p := parse(t, testbed.PlanJSON(testbed.ChangeJSON("a.b", "update",
		`"before":{"u":[{"name":"abc","n":1},{"name":"x"}],"l":["abc","x"]},"after":{"u":[{"name":"abc","n":2},{"name":"x"}],"l":["x"]}`,
		`"before_sensitive":{"u":[{"name":true}]}`)))
	all := fmt.Sprint(p.Changes())
	testbed.Equal(t, all, strings.Contains(all, "abc"), false)
	testbed.Equal(t, "went", p.Changes()[0].Attributes[0].Went, secret.Placeholder)
}

func TestHiddenValuesLeaveNames(t *testing.T) {
	plans, err := Parse(strings.NewReader(testbed.PlanJSON(created(`{"name":"x"}`))), Options{Secrets: &secret.Set{}, HideValues: true})
	testbed.Must(t, err)
	testbed.Equal(t, "diff", shown(plans[0]), "name >")
}

func TestARemarkHidesTheKeysOfASensitiveMap(t *testing.T) {
	secrets := &secret.Set{}
	plans, err := Parse(strings.NewReader(testbed.WithFields(
		testbed.PlanJSON(created(`{"users":{"alice":"x","owner":"y"}}`, `"after_sensitive":{"users":true}`)),
		`"variables":{"v":{"value":{"acme-corp":"z"}}}`, `"configuration":{"root_module":{"variables":{"v":{"sensitive":true}}}}`,
	)), Options{Secrets: secrets})
	testbed.Must(t, err)
	remarks := plans[0].Remarks(secrets, func(text string) bool { return text == "owner" })
	testbed.Equal(t, "remark", remarks.Mask("alice of acme-corp is no owner"), "(sensitive) of (sensitive) is no owner")
	testbed.Equal(t, "other text", secrets.Scrub("acme-corp"), "acme-corp")
}
