package holder

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/plangate/plangate/pkg/report"
)

var engineName = regexp.MustCompile(`^(terraform|tofu)(-bin)?$`)

// engineAt looks on this machine for engines that are older than the lock: for one in the root,
// and for one in another checkout of it. Only Linux can tell.
func (j Judge) engineAt(held report.Lock, now time.Time) (pid string, elsewhere bool) {
	if host, err := os.Hostname(); err != nil || !strings.HasSuffix(held.Who, "@"+host) {
		return "", false
	}
	uptime, _ := os.ReadFile("/proc/uptime")
	seconds, _, _ := strings.Cut(string(uptime), " ")
	sinceBoot, _ := time.ParseDuration(seconds + "s")
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range stats {
		stat, _ := os.ReadFile(file) // the process may have ended
		fields := strings.Fields(string(stat))
		const name, startTicks, tick = 1, 21, 10 * time.Millisecond
		if len(fields) <= startTicks || !engineName.MatchString(strings.Trim(fields[name], "()")) {
			continue
		}
		ticks, _ := strconv.Atoi(fields[startTicks])
		started := now.Add(time.Duration(ticks)*tick - sinceBoot)
		if started.After(held.Created.Add(time.Second)) {
			continue // it is only waiting for the lock
		}
		cwd, err := os.Readlink(filepath.Join(filepath.Dir(file), "cwd"))
		if err != nil {
			continue // it has ended, or is another user's
		}
		if cwd == j.Dir || strings.HasPrefix(cwd, j.Dir+"/.terragrunt-cache/") {
			return fields[0], true
		}
		elsewhere = elsewhere || j.SameState != nil && j.SameState(cwd)
	}
	return "", elsewhere
}
