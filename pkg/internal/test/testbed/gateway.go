package testbed

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// StartGateway serves names below .test over TLS, for clients that insist on a host name.
// It is the machine's HTTPS proxy, and every tunnel through it ends at handler.
func (m *Machine) StartGateway(handler http.Handler) {
	m.T.Helper()
	if runtime.GOOS != "linux" {
		m.T.Skip("optional: only on Linux do the engines heed SSL_CERT_FILE")
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(m.T, err)
	certificate := SelfSigned(m.T, key, "*.azure.test", "*.blob.azure.test", "*.google.test", "*.example.test")
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate.Raw}, PrivateKey: key}}}
	server.StartTLS()
	m.T.Cleanup(server.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
	}))
	m.T.Cleanup(proxy.Close)
	dir := m.T.TempDir()
	WriteFiles(m.T, dir, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})))
	m.Env = append(m.Env, "HTTPS_PROXY="+proxy.URL, "NO_PROXY=localhost", "SSL_CERT_FILE="+filepath.Join(dir, "ca.pem"))
}

// SelfSigned makes a certificate for a key.
func SelfSigned(t testing.TB, key crypto.Signer, hosts ...string) *x509.Certificate {
	t.Helper()
	template := &x509.Certificate{DNSNames: hosts, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	Must(t, err)
	certificate, err := x509.ParseCertificate(der)
	Must(t, err)
	return certificate
}
