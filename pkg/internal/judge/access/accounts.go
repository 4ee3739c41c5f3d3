package access

import (
	"regexp"
	"strings"

	"github.com/plangate/plangate/pkg/internal/tf/plan"
)

// accountOf finds the AWS account in an ID or an ARN.
func accountOf(text string) string {
	if strings.HasPrefix(text, "arn:") {
		if fields := strings.SplitN(text, ":", 6); len(fields) == 6 {
			text = fields[4]
		}
	}
	if len(text) != 12 || strings.Trim(text, "0123456789") != "" {
		return ""
	}
	return text
}

// loadBalancerAccounts are AWS's own, from which load balancers write their logs in the regions opened before 2022.
var loadBalancerAccounts = []string{
	"009996457667", "027434742980", "033677994240", "037604701340", "048591011584", "054676820928", "076674570225",
	"098369216593", "114774131450", "127311923021", "156460612806", "190560391635", "383597477331", "507241528517",
	"582318560864", "589379963580", "600734575887", "635631232127", "638102146993", "652711504416", "718504428378",
	"754344448648", "783225319266", "797873946194", "897822967062", "985666609251",
}

// accounts is what a plan shows of whose it is.
type accounts struct {
	own map[string]bool
	// mentions counts the existing resources that name each account. It is only filled where own is empty.
	mentions map[string]int
	most     int
}

var accountInARN = regexp.MustCompile(`arn:aws[a-z-]*:[a-z0-9-]+:[a-z0-9-]*:(\d{12}):`)

func accountsOf(p *plan.Plan) *accounts {
	a := &accounts{own: map[string]bool{}, mentions: map[string]int{}}
	for _, caller := range p.Callers {
		a.own[caller.Plain()] = true
	}
	for _, r := range p.Resources {
		// An accepter stands for what another account owns.
		if strings.HasPrefix(r.Type, "aws_") && !strings.HasSuffix(r.Type, "_accepter") {
			a.own[accountOf(r.Before().Field("arn").Plain())] = true
			a.own[accountOf(r.Before().Field("owner_id").Plain())] = true
		}
	}
	delete(a.own, "")
	if len(a.own) == 0 {
		for _, r := range p.Resources {
			a.count(r.Before())
		}
	}
	return a
}

func (a *accounts) count(resource plan.Value) {
	seen := map[string]bool{}
	for _, text := range resource.Scalars() {
		for _, match := range accountInARN.FindAllStringSubmatch(text.Plain(), -1) {
			if account := match[1]; !seen[account] {
				seen[account] = true
				a.mentions[account]++
				a.most = max(a.most, a.mentions[account])
			}
		}
	}
}

// A kinship is how an account stands to the one that is planned.
type kinship uint8

const (
	unsure kinship = iota
	ours
	// unfamiliar is not the account that the state mostly names, where nothing says which one it is in.
	unfamiliar
	foreign
)

func (a *accounts) kinship(account string) kinship {
	switch {
	case a.own[account]:
		return ours
	case len(a.own) > 0:
		return foreign
	case a.most == 0:
		return unsure
	case a.mentions[account]*2 > a.most:
		return ours
	}
	return unfamiliar
}
