package setup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangate/plangate/pkg/internal/support/prose"
)

// An origin is the server that a module comes from.
type origin struct {
	// way is how the engine reaches it.
	way way
	// owner is the first name of the path, which on a git host is the account.
	host, owner string
}

type way int

const (
	otherWay way = iota
	overHTTPS
	overSSH
	fromRegistry
	fromS3
	fromGCS
)

var (
	publicRegistries = []string{"", "registry.terraform.io", "registry.opentofu.org"}
	publicGitHosts   = []string{"github.com", "gitlab.com", "bitbucket.org"}
	// These run Python to plan.
	pythonModules = regexp.MustCompile(`(?i)terraform-aws-modules/(terraform-aws-)?(lambda|notify-slack)(\.git)?(/|\?|$)`)
	scpAddress    = regexp.MustCompile(`^[\w.-]+@([\w.-]+)[:/](.*)`)
)

// originOf reads a module's source as the engine and Terragrunt do. It keeps no user name or password.
func originOf(source string) origin {
	getter, address, forced := strings.Cut(source, "::")
	if !forced {
		getter, address = "", source
	}
	address, _, _ = strings.Cut(address, "?")
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		scheme, rest = "", address
	}
	if match := scpAddress.FindStringSubmatch(address); match != nil {
		scheme, rest = "ssh", match[1]+"/"+match[2]
	}
	rest, _, _ = strings.Cut(rest, "//")
	parts := strings.Split(rest, "/")
	found := origin{host: strings.ToLower(parts[0][strings.LastIndexByte(parts[0], '@')+1:])}
	if len(parts) > 1 {
		found.owner = strings.ToLower(parts[1])
	}
	switch {
	case getter == "s3", getter == "" && strings.HasSuffix(found.host, ".amazonaws.com"):
		found.way = fromS3
	case getter == "gcs", getter == "" && found.host == "www.googleapis.com":
		found.way = fromGCS
	case scheme == "ssh", scheme == "git+ssh":
		found.way = overSSH
	case getter == "git" && scheme == "https", scheme == "" && slices.Contains(publicGitHosts, found.host):
		found.way = overHTTPS
	case getter == "" && (scheme == "tfr" || scheme == "" && len(parts) == 4):
		found.way = fromRegistry
	}
	return found
}

// addDownloads notes what the modules from elsewhere need.
func (r *Repository) addDownloads(sources []string) {
	for _, source := range sources {
		r.python = r.python || pythonModules.MatchString(source)
		found := originOf(source)
		if hostAndPort.MatchString(found.host) && !slices.Contains(r.origins, found) {
			r.origins = append(r.origins, found)
		}
	}
}

// hosts lists those of the origins that are reached in one way and may be private.
func (r *Repository) hosts(by way) (hosts []string) {
	for _, o := range r.origins {
		// On a public host, another account's module is taken for a public one.
		ours := slices.ContainsFunc(r.remotes, func(remote origin) bool {
			return remote.host == o.host && remote.owner == o.owner
		})
		public := by == overHTTPS && slices.Contains(publicGitHosts, o.host) && !ours ||
			by == fromRegistry && slices.Contains(publicRegistries, o.host)
		if o.way == by && !public {
			hosts = append(hosts, o.host)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// moduleLogins give the step's inputs for the modules that may be private.
func (r *Repository) moduleLogins() []login {
	// The backend's token serves that host's registry too.
	backendHosts := r.hcpHosts()
	registries := slices.DeleteFunc(r.hosts(fromRegistry), func(host string) bool {
		return slices.Contains(backendHosts, host)
	})
	return []login{
		tokenLogin("git-token", "GIT_TOKEN_", r.hosts(overHTTPS)),
		sshLogin(r.hosts(overSSH)),
		tokenLogin("registry-tokens", "REGISTRY_TOKEN_", registries),
	}
}

// tokenLogin gives each host a secret of its own, so that none sees another's token.
func tokenLogin(input, prefix string, hosts []string) (l login) {
	if len(hosts) > 0 {
		l.inputs = []string{input + ": |"}
	}
	for _, host := range hosts {
		secret := prefix + variableName(host)
		l.inputs = append(l.inputs, "  "+host+"=${{ secrets."+secret+" }}")
		l.needs = append(l.needs, "Secret `"+secret+"`: a token that can only read the modules on `"+host+"`. "+
			"Leave it unset if they are public.")
	}
	return l
}

func sshLogin(hosts []string) (l login) {
	if len(hosts) == 0 {
		return l
	}
	l.inputs = []string{"ssh-key: ${{ secrets.MODULES_SSH_KEY }}"}
	l.needs = []string{
		"Secret `MODULES_SSH_KEY`: a private key that can only read the modules on " + prose.Codes(hosts, 5) + ".",
	}
	// plangate knows GitHub's keys.
	if others := slices.DeleteFunc(hosts, func(host string) bool { return host == "github.com" }); len(others) > 0 {
		l.inputs = append(l.inputs, "ssh-known-hosts: ${{ vars.MODULES_KNOWN_HOSTS }}")
		l.needs = append(l.needs,
			"Variable `MODULES_KNOWN_HOSTS`: the lines of `known_hosts` for "+prose.Codes(others, 5)+".")
	}
	return l
}

// onEnterpriseServer goes by the repository's remotes. A host without a dot is an alias of SSH's, and tells nothing.
func (r *Repository) onEnterpriseServer() bool {
	named := slices.DeleteFunc(slices.Clone(r.remotes), func(o origin) bool {
		return !hostAndPort.MatchString(o.host) || !strings.Contains(strings.Trim(o.host, "."), ".")
	})
	return len(named) > 0 && !slices.ContainsFunc(named, func(o origin) bool {
		return strings.Contains(o.host, "github.com") || strings.HasSuffix(o.host, ".ghe.com") ||
			slices.Contains(publicGitHosts, o.host)
	})
}
