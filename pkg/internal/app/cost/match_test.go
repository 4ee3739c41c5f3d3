package cost

import (
	"testing"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
	"github.com/plangate/plangate/pkg/report"
)

func TestProjectsFindTheirRoots(t *testing.T) {
	roots := []report.Root{
		{Dir: "app", Workspace: "default"},
		{Dir: "app", Workspace: "blue"},
		{Dir: "db", Workspace: "default", Environment: "prod"},
		{Dir: "db", Workspace: "default", Environment: "preprod"},
		{Dir: "env/net", Workspace: "default"},
	}
	top := t.TempDir()
	for name, c := range map[string]struct {
		estimates []estimate
		want      map[int]int
	}{
		"no workspace":          {[]estimate{{path: "./app/"}}, map[int]int{0: 0}},
		"a workspace":           {[]estimate{{path: "app", workspace: "blue"}, {path: "app", workspace: "default"}}, map[int]int{1: 0, 0: 1}},
		"another workspace":     {[]estimate{{path: "app", workspace: "green"}}, map[int]int{}},
		"environments":          {[]estimate{{name: "db-preprod", path: "db"}, {name: "db-prod", path: "db"}}, map[int]int{3: 0, 2: 1}},
		"no environment":        {[]estimate{{name: "db", path: "db"}}, map[int]int{}},
		"two of one root":       {[]estimate{{name: "a", path: "env/net"}, {name: "b", path: "env/net"}}, map[int]int{}},
		"a plan's file":         {[]estimate{{path: "plan.json", fromTop: "env/net/plan.json", ofPlan: true}}, map[int]int{4: 0}},
		"a searched directory":  {[]estimate{{path: "env", module: "net"}}, map[int]int{4: 0}},
		"another machine":       {[]estimate{{path: "/github/workspace/env/net"}}, map[int]int{4: 0}},
		"Windows":               {[]estimate{{path: `env\net`}}, map[int]int{4: 0}},
		"a like name elsewhere": {[]estimate{{path: "old/app", module: "app"}}, map[int]int{}},
	} {
		testbed.Equal(t, name, Source{WorkDir: top, Top: top}.match(c.estimates, roots), c.want)
	}
}
