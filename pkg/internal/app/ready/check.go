package ready

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/plangate/plangate/pkg/internal/repo/config"
	"github.com/plangate/plangate/pkg/internal/support/fail"
	"github.com/plangate/plangate/pkg/internal/support/prose"
	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/support/typed"
)

const defaultTimeout = 20 * time.Minute

// ParseTimeout reads the flag or input. Empty gives 0, which leaves it to the settings.
func ParseTimeout(text string) (time.Duration, error) {
	timeout, err := typed.Duration(text)
	if text != "" && (err != nil || timeout <= 0) {
		return 0, fail.New("`timeout` cannot be "+prose.Code(text)+".",
			"Give a duration with its unit, such as `90s` or `30m`.")
	}
	return timeout, nil
}

// Check is one wait for one root.
type Check struct {
	config.Ready
	State *State
	// Only has the addresses to check, or is nil for all.
	Only    []string
	Secrets *secret.Set
	// AWS is called once, and only if a resource needs it.
	AWS      func() (aws.Config, error)
	Getenv   func(name string) string
	Progress func(line string)
}

// A probe looks at one resource once.
type probe func(context.Context, subject) (Item, error)

var probes = map[string]probe{
	"aws_db_instance":             dbInstance,
	"aws_rds_cluster_instance":    dbInstance,
	"aws_rds_cluster":             dbCluster,
	"aws_cloudfront_distribution": distribution,
	"aws_acm_certificate":         certificate,
	"aws_lb":                      loadBalancer,
	"aws_alb":                     loadBalancer,
	"aws_lb_target_group":         targetGroup,
	"aws_alb_target_group":        targetGroup,
	"aws_ecs_service":             ecsService,
	"aws_lambda_function":         function,
	"aws_cloudwatch_event_rule":   eventRule,
	"aws_scheduler_schedule":      schedule,
}

// attributes are what the probes read from the state. Each type has only some.
type attributes struct {
	ID             string `json:"id"`
	ARN            string `json:"arn"`
	Region         string `json:"region"`
	Name           string `json:"name"`
	Identifier     string `json:"identifier"`
	DBCluster      string `json:"cluster_identifier"`
	Cluster        string `json:"cluster"`
	TaskDefinition string `json:"task_definition"`
	Function       string `json:"function_name"`
	Concurrency    *int   `json:"reserved_concurrent_executions"`
	EventBus       string `json:"event_bus_name"`
	Group          string `json:"group_name"`
	Desired        int    `json:"desired_count"`
	Strategy       string `json:"scheduling_strategy"`
	Enabled        bool   `json:"enabled"`
	Switch         string `json:"state"`
}

// A subject is one resource, with the means to ask about it.
type subject struct {
	attributes
	*client
	state *State
	// polled has the ARNs of all resources that are being checked.
	polled map[string]bool
}

// Run polls the resources, then the HTTP checks.
func (c Check) Run(ctx context.Context) (Result, error) {
	pages, err := c.pages()
	if err != nil {
		return Result{}, err
	}
	result := newResult()
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	p := newPoller(timeout, c.Progress)
	watches := c.watches(result.Unchecked)
	if len(watches)+len(pages) > 0 {
		c.Progress("waiting up to " + timeout.String() + " for " +
			prose.Count(len(watches), "resource") + " and " + prose.Count(len(pages), "HTTP check"))
	}
	result.Resources = p.poll(ctx, watches)
	result.Status = overall(result.Resources)
	if result.Status == Ready {
		result.HTTP = p.poll(ctx, pages)
		result.Status = overall(result.HTTP)
	} else {
		for _, page := range pages {
			skipped := Item{Name: page.name, Status: Skipped, Reason: "It runs once the resources are ready."}
			result.HTTP = append(result.HTTP, skipped)
		}
	}
	return result, ctx.Err()
}

func (c Check) watches(unchecked map[string]int) (watches []watch) {
	picked, missing := c.State.pick(c.Only)
	for _, address := range missing {
		watches = append(watches, lost(c.maskKeys(address),
			"The report has it, but the state does not. Check that the apply finished."))
	}
	shared := &client{config: sync.OnceValues(c.AWS), getenv: c.Getenv, secrets: c.Secrets}
	polled := map[string]bool{}
	for _, r := range picked {
		if r.Tainted {
			watches = append(watches, lost(c.maskKeys(r.Address),
				"It is tainted, so the next apply replaces it. Check that the apply finished."))
			continue
		}
		look := probes[r.Type]
		if look == nil {
			unchecked[r.Type]++
			continue
		}
		s := subject{client: shared, state: c.State, polled: polled}
		err := json.Unmarshal(r.Values, &s.attributes)
		if s.ARN == "" && strings.HasPrefix(s.ID, "arn:") {
			s.ARN = s.ID
		}
		polled[s.ARN] = true
		watches = append(watches, watch{c.maskKeys(r.Address), func(ctx context.Context) (Item, error) {
			if err != nil {
				return Item{}, errUnnamed
			}
			return look(ctx, s)
		}})
	}
	slices.SortStableFunc(watches, func(a, b watch) int { return strings.Compare(a.name, b.name) })
	return watches
}

// lost is a failure that the state shows by itself.
func lost(name, reason string) watch {
	return watch{name, func(context.Context) (Item, error) { return failed(reason) }}
}

// maskKeys leaves the start of an address alone: it is in the configuration for all to read.
func (c Check) maskKeys(address string) string {
	if block, rest, keyed := strings.Cut(address, "["); keyed {
		return block + "[" + c.Secrets.ScrubMessage(rest)
	}
	return address
}

func serving(reason string) (Item, error) { return Item{Status: Ready, Reason: reason}, nil }
func off(reason string) (Item, error)     { return Item{Status: NotActivated, Reason: reason}, nil }
func waiting(reason string) (Item, error) { return Item{Status: NotReady, Reason: reason}, nil }
func failed(reason string) (Item, error)  { return Item{Status: Failed, Reason: reason}, nil }
