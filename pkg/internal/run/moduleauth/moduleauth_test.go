package moduleauth

import (
	"fmt"
	"testing"

	"github.com/plangate/plangate/pkg/internal/support/secret"
	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

func TestGitGetsEachTokenOnlyForItsOwnHost(t *testing.T) {
	t.Parallel()
	const tokens = "git.test/team=of-the-team\r\n own== \nhttps://Git.test/ = of-the-host\n" +
		"other.test:8443=kim:with=sign\nunset.test="
	m := testbed.NewMachine(t).With(GitTokenVariable+"="+tokens,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=user.name", "GIT_CONFIG_VALUE_0=kept", "GIT_TERMINAL_PROMPT=0")
	variables, err := Read(m.Env, "https://own.test").Variables(m.Temp + "/unused")
	testbed.Must(t, err)
	m = m.With(variables...)
	for address, want := range map[string]string{
		"https://own.test/a/b":          "username=x-access-token\npassword=own==\n",
		"https://git.test/a/b":          "password=of-the-host\n",
		"https://git.test/team/b":       "password=of-the-team\n",
		"https://git.test/teamwork/b":   "password=of-the-host\n",
		"https://other.test:8443/a":     "username=kim\npassword=with=sign\n",
		"https://other.test/a":          "could not read Username",
		"http://git.test/a":             "could not read Username",
		"https://sub.git.test/a":        "could not read Username",
		"https://git.test.example/team": "could not read Username",
		"https://unset.test/a":          "could not read Username",
	} {
		// This only asks the helpers, and connects to nothing.
		answer := m.Start("sh", "-c", `echo "url=$0" | git credential fill`, address).Finish()
		testbed.Contains(t, answer.Output(), want)
	}
	testbed.Equal(t, "the user's own setting", m.Run("git", "config", "user.name"), "kept")
}

func TestInvalidCredentialsAreNotQuoted(t *testing.T) {
	for variable, want := range map[string]string{
		GitTokenVariable + "=canary":                    "Line 1 of `git-token`",
		GitTokenVariable + "=a.test=b\n*.test=canary":   "Line 2 of `git-token`",
		GitTokenVariable + "=a.test: canary":            "Line 1 of `git-token`",
		SSHKeyVariable + "=ssh-ed25519 canary a@b.test": "holds no private key",
	} {
		_, err := Read([]string{variable}, "").Variables(t.TempDir() + "/new")
		testbed.Contains(t, fmt.Sprint(err), want)
		testbed.Lacks(t, fmt.Sprint(err), "canary")
	}
}

func TestRegistryVariables(t *testing.T) {
	got, err := RegistryVariables("app.terraform.io=a.b\nmy-registry.test=c==\nunset.test=\nno-host")
	testbed.Equal(t, "variables", got, []string{"TF_TOKEN_app_terraform_io=a.b", "TF_TOKEN_my__registry_test=c=="})
	testbed.Contains(t, fmt.Sprint(err), "Line 4 of `registry-tokens`")
}

func TestOnlyARefusalIsPutDownToCredentials(t *testing.T) {
	c := Read([]string{GitTokenVariable + "=git.test=token"}, "")
	for message, want := range map[string]string{
		"fatal: repository\n'https://git.test/a/b/' not found":                          "`git.test` did not accept",
		"unable to access 'https://git.test/a/': The requested URL returned error: 403": "`git.test` did not accept",
		"unable to access 'https://git.test/a/': The requested URL returned error: 502": "",
		"unable to access 'https://git.test/a/': Could not resolve host: git.test":      "",
		`Module "a" cannot be found in the module registry at app.terraform.io.`:        "`app.terraform.io` may need",
		`Module "a" cannot be found in the module registry at registry.terraform.io.`:   "",
		"host r.test requires authentication credentials":                               "`r.test` may need",
	} {
		cause, _ := c.Explain(message)
		testbed.Contains(t, cause, want)
		testbed.Equal(t, message, cause == "", want == "")
	}
}

func TestATokenIsMaskedOnEitherSideOfTheColon(t *testing.T) {
	secrets := &secret.Set{}
	tokens := "a.test=deploy-bot:first-canary\nb.test=second-canary:x-oauth-basic\nc.test=third-canary:"
	Read([]string{GitTokenVariable + "=" + tokens}, "").LearnSecrets(secrets)
	masked := secrets.Scrub("deploy-bot first-canary second-canary third-canary")
	testbed.Equal(t, "masked", masked, "deploy-bot (sensitive) (sensitive) (sensitive)")
}
