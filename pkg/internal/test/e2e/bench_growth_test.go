package e2e

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// A shape is a kind of plan in which one part could be compared with each of the others.
type shape struct {
	name string
	// change and block give the JSON of the ith of n changes and of its configuration, or nothing.
	change, block func(i, n int) string
	// says is what the review of n changes must say.
	says func(n int) string
}

var shapes = []shape{
	{name: "pairs", change: pairChange, block: pairBlock, says: counting("They take %d more with them", 2)},
	{name: "chain", change: chainChange, block: chainBlock, says: counting("replaces all %d resources", 1)},
	{name: "secrets", change: secretChange, says: counting("%d instances of terraform_data.s\n!     input: (sensitive) → (sensitive)", 1)},
	{name: "wide", change: wideChange, says: saying("k0_value")},
	{name: "renames", change: renameChange, says: counting("%d destroys look like renames", 2)},
	{name: "shifted-list", change: shiftChange, says: counting("has shifted, so %d instances change", 1)},
	{name: "shifted-lists", change: shortShiftChange, says: saying("has shifted, so 2 instances change")},
	{name: "hazards", change: hazardChange, says: saying("shortens how long logs are kept, restarts a machine")},
	{name: "policies", change: policyChange, says: saying("granted by a wildcard")},
	{name: "one-odd", change: oddChange, says: saying("timeout: 30 → 1\n")},
	{name: "all-different", change: differentChange, says: counting("%d to update", 1)},
}

// BenchmarkGrowth reviews each shape with 10,000 and with 100,000 changes.
func BenchmarkGrowth(b *testing.B) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			m := testbed.NewMachine(b)
			sizes := []int{10_000, 100_000}
			for _, n := range sizes {
				s.write(b, m.Path(fmt.Sprint(n)), n)
			}
			syscall.Sync()
			var spent [2]sample
			for b.Loop() {
				for range 3 {
					for i, n := range sizes {
						spent[i].add(m, s.says(n), plangate, "review", "--format=markdown", "--plan", fmt.Sprint(n))
					}
				}
			}
			b.ReportMetric(spent[0].median(), "s/10000")
			b.ReportMetric(spent[0].memory, "MiB/10000")
			b.ReportMetric(spent[1].median()/spent[0].median(), "times-for-10x")
			b.ReportMetric(spent[1].cpu.Seconds()/spent[0].cpu.Seconds(), "cpu-for-10x")
			b.ReportMetric(spent[1].memory/spent[0].memory, "memory-for-10x")
		})
	}
}

// write streams the plan, because Linux counts a parent's peak memory into that of the programs that it starts.
func (s shape) write(t testing.TB, path string, n int) {
	file, err := os.Create(path)
	testbed.Must(t, err)
	out := bufio.NewWriter(file)
	list := func(item func(i, n int) string) {
		comma := ""
		for i := 0; i < n && item != nil; i++ {
			if text := item(i, n); text != "" {
				fmt.Fprint(out, comma, text)
				comma = ","
			}
		}
	}
	fmt.Fprint(out, `{"format_version":"1.2","planned_values":{},"resource_changes":[`)
	list(s.change)
	fmt.Fprint(out, `],"configuration":{"root_module":{"resources":[`)
	list(s.block)
	fmt.Fprint(out, `]}}}`)
	testbed.Must(t, out.Flush())
	testbed.Must(t, file.Close())
}

func saying(text string) func(int) string {
	return func(int) string { return text }
}

// counting fills in the number of changes, or that of the groups that they come in.
func counting(format string, group int) func(int) string {
	return func(n int) string { return fmt.Sprintf(format, n/group) }
}

func madeUpID(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, parts...)))[:32]
}

func updateJSON(address, before, after string, more ...string) string {
	return testbed.ChangeJSON(address, "update", append(more, `"before":`+before, `"after":`+after)...)
}

// triggeredJSON is replaced because the resource with the ID upstream is. Without one, it is a cause.
func triggeredJSON(address, id, upstream string) string {
	after := `"after":{},"after_unknown":{"id":true,"triggers_replace":true}`
	if upstream == "" {
		after = `"after":{"triggers_replace":"new"},"after_unknown":{"id":true}`
	}
	before := fmt.Sprintf(`"before":{"id":%q,"triggers_replace":%q}`, id, upstream)
	return testbed.ChangeJSON("terraform_data."+address, "delete,create", before, after, `"replace_paths":[["triggers_replace"]]`)
}

func triggeredBlockJSON(name, expression string) string {
	return fmt.Sprintf(`{"address":"terraform_data.%s","mode":"managed","type":"terraform_data","name":%[1]q,`+
		`"expressions":{"triggers_replace":{%s}}}`, name, expression)
}

// pairChange has each instance of one for_each follow an instance of another, with other keys.
func pairChange(i, n int) string {
	if i < n/2 {
		return triggeredJSON(fmt.Sprintf(`a["k%d"]`, i), madeUpID(i), "")
	}
	return triggeredJSON(fmt.Sprintf(`b["x%d"]`, i), madeUpID(i), madeUpID(i-n/2))
}

func pairBlock(i, _ int) string {
	switch i {
	case 0:
		return triggeredBlockJSON("a", `"constant_value":"new"`)
	case 1:
		return triggeredBlockJSON("b", `"references":["terraform_data.a"]`)
	}
	return ""
}

func chainChange(i, _ int) string {
	if i == 0 {
		return triggeredJSON("r0", madeUpID(0), "")
	}
	return triggeredJSON(fmt.Sprint("r", i), madeUpID(i), madeUpID(i-1))
}

func chainBlock(i, _ int) string {
	if i == 0 {
		return triggeredBlockJSON("r0", `"constant_value":"new"`)
	}
	return triggeredBlockJSON(fmt.Sprint("r", i), fmt.Sprintf(`"references":["terraform_data.r%d.id","terraform_data.r%[1]d"]`, i-1))
}

// secretChange has secrets that all start alike, and open values that start as they do.
func secretChange(i, _ int) string {
	side := func(version int) string {
		return fmt.Sprintf(`{"input":"postgres://u:%s@db/x","tag":"postgres%d"}`, madeUpID(i, version), version)
	}
	return updateJSON(fmt.Sprintf(`terraform_data.s["k%d"]`, i), side(15), side(16),
		`"before_sensitive":{"input":true}`, `"after_sensitive":{"input":true}`)
}

// wideChange is one update of a map with n keys, each of which could be the value of a name beside it.
func wideChange(i, n int) string {
	if i > 0 {
		return ""
	}
	side := func(step int) string {
		text := []byte(`{"input":{`)
		for key := range n {
			text = fmt.Appendf(text, `"k%d_value":%q,`, key, madeUpID(key+step))
		}
		return string(text[:len(text)-1]) + "}}"
	}
	return updateJSON("terraform_data.s", side(0), side(1))
}

func renameChange(i, _ int) string {
	values := fmt.Sprintf(`{"name":"r%d"}`, i/2)
	if i%2 == 0 {
		return testbed.ChangeJSON(fmt.Sprintf("module.old[%d].a.b", i/2), "delete", `"before":`+values)
	}
	return testbed.ChangeJSON(fmt.Sprintf(`module.new["k%d"].a.b`, i/2), "create", `"after":`+values)
}

// shiftedJSON is an instance of a list that has lost its first element.
func shiftedJSON(list string, i, length int) string {
	address, before := fmt.Sprintf("%s[%d]", list, i), fmt.Sprintf(`"before":{"name":"n%d"}`, i)
	if i == length-1 {
		return testbed.ChangeJSON(address, "delete", before)
	}
	return testbed.ChangeJSON(address, "delete,create", before, fmt.Sprintf(`"after":{"name":"n%d"}`, i+1), `"replace_paths":[["name"]]`)
}

func shiftChange(i, n int) string { return shiftedJSON("c.list", i, n) }

func shortShiftChange(i, _ int) string { return shiftedJSON(fmt.Sprint("c.list", i/2), i%2, 2) }

// hazardChange raises one of three hazards. Half are instances of one block, and half have a block each.
func hazardChange(i, _ int) string {
	name := fmt.Sprintf("all[%d]", i)
	if i%2 == 0 {
		name = fmt.Sprint("own", i)
	}
	kind := []struct{ resourceType, attribute, before, after string }{
		{"aws_instance", "instance_type", `"t3.small"`, `"t3.large"`},
		{"aws_cloudwatch_log_group", "retention_in_days", "400", "7"},
		{"aws_db_instance", "deletion_protection", "true", "false"},
	}[i%3]
	side := func(value string) string { return fmt.Sprintf(`{"id":%q,%q:%s}`, madeUpID(i), kind.attribute, value) }
	return updateJSON(kind.resourceType+"."+name, side(kind.before), side(kind.after))
}

// policyChange gives a policy of three statements one more action. Every hundredth gains a wildcard.
func policyChange(i, _ int) string {
	name, added := fmt.Sprintf("svc%05d", i), "s3:ListBucket"
	if i%100 == 0 {
		added = "s3:*"
	}
	side := func(action string) string {
		policy := fmt.Sprintf(`{"Version":"2012-10-17","Statement":[`+
			`{"Effect":"Allow","Action":["s3:GetObject","s3:PutObject",%q],"Resource":["arn:aws:s3:::%s","arn:aws:s3:::%[2]s/*"]},`+
			`{"Effect":"Allow","Action":["sqs:ReceiveMessage","sqs:DeleteMessage"],"Resource":"arn:aws:sqs:us-east-1:111111111111:%[2]s"},`+
			`{"Effect":"Deny","Action":"s3:*","Resource":"*","Condition":{"Bool":{"aws:SecureTransport":"false"}}}]}`, action, name)
		return fmt.Sprintf(`{"arn":%q,"id":%[1]q,"name":%q,"path":"/","policy":%q}`, "arn:aws:iam::111111111111:policy/"+name, name, policy)
	}
	return updateJSON(fmt.Sprintf("aws_iam_policy.service[%q]", name), side("s3:GetObjectTagging"), side(added))
}

// oddChange is a deploy of many functions, of which the one in the middle also gets another timeout.
func oddChange(i, n int) string {
	side := func(release, timeout int) string {
		return fmt.Sprintf(`{"function_name":"f%d","source_code_hash":%q,"tags":{"release":"%d"},"timeout":%d}`,
			i, madeUpID(i, release), release, timeout)
	}
	timeout := 30
	if i == n/2 {
		timeout = 1
	}
	return updateJSON(fmt.Sprintf("module.f%d.aws_lambda_function.this", i), side(1, 30), side(2, timeout))
}

// differentChange shares neither its block nor its changed attribute with another.
func differentChange(i, _ int) string {
	side := func(size int) string { return fmt.Sprintf(`{"input":{"size%d":%d}}`, i, size) }
	return updateJSON(fmt.Sprint("terraform_data.r", i), side(i), side(i+1))
}
