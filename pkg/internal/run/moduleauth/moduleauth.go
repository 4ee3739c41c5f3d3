// Package moduleauth hands the credentials for private modules to git, ssh and the engine,
// and says which of them a failed download lacked.
package moduleauth

import (
	"errors"
	"slices"

	"github.com/plangate/plangate/pkg/internal/support/environ"
	"github.com/plangate/plangate/pkg/internal/support/secret"
)

// The variables that hold the credentials. Those for registries are the engine's own.
const (
	GitTokenVariable   = "PLANGATE_GIT_TOKEN"
	SSHKeyVariable     = "PLANGATE_SSH_KEY"
	KnownHostsVariable = "PLANGATE_SSH_KNOWN_HOSTS"
)

// Credentials are those in one environment.
type Credentials struct {
	env        []string
	gitTokens  []token
	sshKeys    [][]byte
	knownHosts string
	// invalid is what could not be read. It matters only once an engine is to run.
	invalid error
}

// Read takes the credentials from an environment. A git token that names no host is for the server at serverURL.
func Read(env []string, serverURL string) Credentials {
	c := Credentials{env: env, knownHosts: environ.Get(env, KnownHostsVariable)}
	var badTokens, badKeys error
	c.gitTokens, badTokens = readGitTokens(environ.Get(env, GitTokenVariable), serverURL)
	c.sshKeys, badKeys = readKeys(environ.Get(env, SSHKeyVariable))
	c.invalid = errors.Join(badTokens, badKeys)
	return c
}

// LearnSecrets adds the credentials to what is hidden from every output.
func (c Credentials) LearnSecrets(secrets *secret.Set) {
	for _, token := range c.gitTokens {
		secrets.Add(token.value)
		// Some servers take the token as the user's name, with a fixed word or nothing as the password.
		if token.value == "" || token.value == "x-oauth-basic" {
			secrets.Add(token.user)
		}
	}
	if key := environ.Get(c.env, SSHKeyVariable); key != "" {
		secrets.Add(key)
	}
}

// Variables are to be added to the engine's environment. The files that ssh needs are written into dir,
// which must not exist yet, and which the caller removes.
func (c Credentials) Variables(dir string) ([]string, error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	forSSH, err := c.sshVariables(dir)
	return slices.Concat(c.gitVariables(), forSSH), err
}
