package setup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A login is how the job that plans gets into one service.
type login struct {
	// step comes before plangate's, and env and inputs go on it.
	step        string
	env, inputs []string
	oidc        bool
	// needs says what the user must set.
	needs []string
}

var (
	awsProviders    = []string{"aws", "awscc"}
	googleProviders = []string{"google", "google-beta"}
	azureProviders  = []string{"azurerm", "azuread", "azapi"}
	// These call programs, or read files, that the container lacks.
	hostProviders = []string{"external", "kubernetes", "helm", "kubectl", "docker"}
	// These need no credentials.
	offlineProviders = []string{
		"terraform", "random", "null", "local", "tls", "time", "archive", "cloudinit", "template", "http", "external",
	}
	// These get a login, or need none.
	knownBackends = []string{"", "local", "s3", "gcs", "azurerm", "cloud", "remote", "consul", "pg"}

	regionName  = regexp.MustCompile(`^[a-z]+(-[a-z]+)+-\d+$`)
	hostName    = regexp.MustCompile(`^[a-z0-9.-]+$`)
	hostAndPort = regexp.MustCompile(`^[a-z0-9.-]+(:\d+)?$`)
	// The runner or a login step sets these, and a secret that is not there would blank them.
	setByTheJob = regexp.MustCompile(`^((GITHUB|RUNNER|ACTIONS|AWS|GOOGLE|CLOUDSDK)_.*|CI|HOME|PATH|USER|\d.*)$`)
)

func (r *Repository) uses(providers []string, backends ...string) bool {
	return slices.ContainsFunc(r.providers, func(name string) bool { return slices.Contains(providers, name) }) ||
		slices.ContainsFunc(r.backends, func(b backend) bool { return slices.Contains(backends, b.kind) })
}

// values lists the different values of one setting, among the backends of some kinds.
func (r *Repository) values(setting, fallback string, kinds ...string) []string {
	var values []string
	for _, b := range r.backends {
		if slices.Contains(kinds, b.kind) {
			values = append(values, cmp.Or(b.settings[setting], fallback))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (r *Repository) hcpHosts() []string {
	return r.values("hostname", "app.terraform.io", "cloud", "remote")
}

func (r *Repository) logins() (logins []login) {
	if r.uses(awsProviders, "s3") || len(r.hosts(fromS3)) > 0 {
		logins = append(logins, awsLogin(r.values("region", "", "s3")))
	}
	if r.uses(googleProviders, "gcs") || len(r.hosts(fromGCS)) > 0 {
		logins = append(logins, googleLogin)
	}
	if r.uses(azureProviders, "azurerm") {
		logins = append(logins, r.azureLogin())
	}
	for _, host := range r.hcpHosts() {
		if hostName.MatchString(host) {
			name := "TF_TOKEN_" + strings.NewReplacer(".", "_", "-", "__").Replace(host)
			logins = append(logins, secretLogin(name, "a token for `"+host+"` that can plan"))
		}
	}
	if r.uses([]string{"consul"}, "consul") {
		logins = append(logins, secretLogin("CONSUL_HTTP_TOKEN", "a Consul token that can only read"))
	}
	connections := r.values("conn_str", "", "pg")
	if slices.Contains(connections, "") {
		logins = append(logins, secretLogin("PG_CONN_STR", "the connection string of the state's database"))
	}
	if slices.ContainsFunc(connections, func(text string) bool { return text != "" }) {
		logins = append(logins, secretLogin("PGPASSWORD", "the password of the state's database"))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(r.jobVariables))) {
		given := func(l login) bool {
			return slices.ContainsFunc(l.env, func(line string) bool { return strings.HasPrefix(line, name+":") })
		}
		if !setByTheJob.MatchString(name) && !slices.ContainsFunc(logins, given) {
			logins = append(logins, secretLogin(name, "the value of `{env:"+name+"}` in the settings"))
		}
	}
	return append(logins, r.moduleLogins()...)
}

// withoutLogin lists the providers and backends that may need credentials which no login gives.
func (r *Repository) withoutLogin() []string {
	known := slices.Concat(awsProviders, googleProviders, azureProviders, offlineProviders, []string{"consul"})
	names := slices.DeleteFunc(slices.Clone(r.providers), func(name string) bool { return slices.Contains(known, name) })
	for _, b := range r.backends {
		if !slices.Contains(knownBackends, b.kind) && !slices.Contains(names, b.kind) {
			names = append(names, b.kind)
		}
	}
	return names
}

func awsLogin(regions []string) login {
	l := login{oidc: true, needs: []string{
		"Variable `PLAN_ROLE_ARN`: an AWS role that can only read, and trusts this repository through GitHub's OIDC.",
	}}
	region := "${{ vars.AWS_REGION }}"
	if len(regions) == 1 && regionName.MatchString(regions[0]) {
		region = regions[0]
	} else {
		l.needs = append(l.needs, "Variable `AWS_REGION`: the default region.")
	}
	l.step = `      - uses: aws-actions/configure-aws-credentials@v6
        with:
          role-to-assume: ${{ vars.PLAN_ROLE_ARN }} # a role that can only read
          aws-region: ` + region + "\n"
	return l
}

var googleLogin = login{
	oidc: true,
	step: `      - uses: google-github-actions/auth@v3
        with:
          workload_identity_provider: ${{ vars.GCP_IDENTITY_PROVIDER }}
          service_account: ${{ vars.GCP_PLAN_ACCOUNT }} # one that can only read
`,
	needs: []string{
		"Variable `GCP_IDENTITY_PROVIDER`: the full name of a workload identity provider that trusts this repository.",
		"Variable `GCP_PLAN_ACCOUNT`: the address of a service account with the role Viewer, " +
			"and Storage Object Viewer on any bucket that has a state. The repository needs Workload Identity User on it.",
	},
}

func secretLogin(variable, meaning string) login {
	secret := strings.ToUpper(variable)
	return login{
		env:   []string{variable + ": ${{ secrets." + secret + " }}"},
		needs: []string{"Secret `" + secret + "`: " + meaning + "."},
	}
}
