package testbed

import (
	"bytes"
	"crypto/ed25519"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
	"golang.org/x/sync/errgroup"
)

// The tokens that a ModuleServer demands.
const (
	GitToken      = "canary-for-git-7Kq2"
	RegistryToken = "canary-for-the-registry-9Zx4"
)

// ModuleServer has one module, behind logins. It serves /module.git over HTTPS and SSH, and is a registry
// that has it as shop/module/aws. Below /moved/HOST/ it redirects to that host.
type ModuleServer struct {
	// Host and SSHHost have ports.
	Host, SSHHost string
	// SSHKey is the private key that it accepts, and KnownHosts the line with its own.
	SSHKey, KnownHosts string
	// Trust are the variables with which git and the engines accept its certificate.
	Trust []string

	machine *Machine
	mu      sync.Mutex
	logins  int
}

// StartModuleServer serves a module with the given configuration.
func (m *Machine) StartModuleServer(configuration string) *ModuleServer {
	m.T.Helper()
	own := *m
	own.Dir = m.T.TempDir()
	own.Write("module.git/main.tf", configuration)
	own.In("module.git").Commit()
	s := &ModuleServer{machine: &own}

	server := httptest.NewTLSServer(s)
	m.T.Cleanup(server.Close)
	s.Host = server.Listener.Addr().String()
	own.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	s.Trust = []string{"SSL_CERT_FILE=" + own.Path("ca.pem"), "GIT_SSL_CAINFO=" + own.Path("ca.pem")}
	s.startSSH()
	return s
}

// Logins counts the HTTPS requests that came with any credentials.
func (s *ModuleServer) Logins() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logins
}

func (s *ModuleServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	login := r.Header.Get("Authorization")
	if login != "" {
		s.mu.Lock()
		s.logins++
		s.mu.Unlock()
	}
	_, password, _ := r.BasicAuth()
	inRegistry := strings.HasPrefix(r.URL.Path, "/modules/")
	elsewhere, moved := strings.CutPrefix(r.URL.RequestURI(), "/moved/")
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.URL.Path == "/.well-known/terraform.json":
		fmt.Fprint(w, `{"modules.v1": "/modules/"}`)
	case inRegistry && login != "Bearer "+RegistryToken, !inRegistry && password != GitToken:
		w.Header().Set("WWW-Authenticate", `Basic realm="modules"`)
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/modules/shop/module/aws/versions":
		fmt.Fprint(w, `{"modules": [{"versions": [{"version": "1.0.0"}]}]}`)
	case r.URL.Path == "/modules/shop/module/aws/1.0.0/download":
		w.Header().Set("X-Terraform-Get", "git::https://"+s.Host+"/module.git")
		w.WriteHeader(http.StatusNoContent)
	case moved:
		http.Redirect(w, r, "https://"+elsewhere, http.StatusFound)
	default:
		w.Header().Del("Content-Type")
		backend := cgi.Handler{
			Path: filepath.Join(s.machine.Bin, "git"), Args: []string{"http-backend"},
			Env: []string{"GIT_PROJECT_ROOT=" + s.machine.Dir, "GIT_HTTP_EXPORT_ALL=1"},
		}
		backend.ServeHTTP(w, r)
	}
}

// NewSSHKey makes a private key in OpenSSH's format.
func (m *Machine) NewSSHKey() (string, ssh.Signer) {
	_, key, err := ed25519.GenerateKey(nil)
	Must(m.T, err)
	block, err := ssh.MarshalPrivateKey(key, "")
	Must(m.T, err)
	signer, err := ssh.NewSignerFromKey(key)
	Must(m.T, err)
	return string(pem.EncodeToMemory(block)), signer
}

func (s *ModuleServer) startSSH() {
	var user ssh.Signer
	s.SSHKey, user = s.machine.NewSSHKey()
	_, host := s.machine.NewSSHKey()
	config := &ssh.ServerConfig{}
	config.PublicKeyCallback = func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if !bytes.Equal(key.Marshal(), user.PublicKey().Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}
	config.AddHostKey(host)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(s.machine.T, err)
	s.SSHHost = listener.Addr().String()
	s.KnownHosts = knownhosts.Line([]string{s.SSHHost}, host.PublicKey())
	var serving errgroup.Group
	s.machine.T.Cleanup(func() {
		listener.Close()
		_ = serving.Wait() // some logins are meant to fail
	})
	serving.Go(func() error {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return err
			}
			serving.Go(func() error { return s.serveSSH(connection, config) })
		}
	})
}

// serveSSH answers any command with the one repository.
func (s *ModuleServer) serveSSH(connection net.Conn, config *ssh.ServerConfig) error {
	defer connection.Close()
	server, channels, _, err := ssh.NewServerConn(connection, config)
	if err != nil {
		return err
	}
	for opened := range channels {
		channel, requests, err := opened.Accept()
		if err != nil {
			return err
		}
		for request := range requests {
			_ = request.Reply(request.Type == "exec", nil) // the client reports a broken connection
			if request.Type == "exec" {
				s.uploadPack(channel)
			}
		}
	}
	return server.Wait()
}

func (s *ModuleServer) uploadPack(channel ssh.Channel) {
	defer channel.Close()
	git := exec.Command(filepath.Join(s.machine.Bin, "git"), "upload-pack", s.machine.Path("module.git"))
	git.Env, git.Stdout = s.machine.Env, channel
	// With the channel itself as its input, Run would wait for the client, which waits for us.
	input, _ := git.StdinPipe() // Run then fails too
	go func() {
		defer input.Close()
		_, _ = io.Copy(input, channel) // git reports what it lacks
	}()
	_ = git.Run() // the status tells
	status := struct{ Code uint32 }{uint32(git.ProcessState.ExitCode())}
	_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(status))
}
