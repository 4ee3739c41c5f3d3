package azure

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/plangate/plangate/pkg/internal/run/backend"
)

// signIn picks the first way of signing in that is set up, in the engine's order.
func signIn(b backend.Backend, setting backend.Lookup, web backend.API, cloud addresses) (azcore.TokenCredential, error) {
	var failures []error
	valueOrFile := func(name string) string {
		variable := "ARM_" + strings.ToUpper(name)
		value, err := b.TextOrFile(setting(name, variable), setting(name+"_file_path", variable+"_FILE_PATH"))
		failures = append(failures, err)
		return value
	}
	tenant := setting("tenant_id", "ARM_TENANT_ID")
	client := valueOrFile("client_id")
	secret := valueOrFile("client_secret")
	assertion := valueOrFile("oidc_token")
	oidc := backend.IsTrue(setting("use_oidc", "ARM_USE_OIDC"))
	if backend.IsTrue(setting("use_aks_workload_identity", "ARM_USE_AKS_WORKLOAD_IDENTITY")) {
		token, err := b.TextOrFile(assertion, b.Getenv("AZURE_FEDERATED_TOKEN_FILE"))
		failures = append(failures, err)
		oidc = true
		assertion = token
		tenant = cmp.Or(tenant, b.Getenv("AZURE_TENANT_ID"))
		client = cmp.Or(client, b.Getenv("AZURE_CLIENT_ID"))
	}
	bundle, err := certificateBundle(b, setting)
	if err := errors.Join(append(failures, err)...); err != nil {
		return nil, err
	}
	requestURL := setting("oidc_request_url", "ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL")
	requestToken := setting("oidc_request_token", "ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN")
	options := clientOptions(web)
	options.Cloud.ActiveDirectoryAuthorityHost = cloud.login

	application := tenant != "" && client != ""
	// Instance discovery is off, as it would ask the public cloud whether a private one may be trusted.
	switch {
	case application && len(bundle) > 0:
		password := setting("client_certificate_password", "ARM_CLIENT_CERTIFICATE_PASSWORD")
		key, certificate, chain, err := pkcs12.DecodeChain(bundle, password)
		if err != nil {
			return nil, fmt.Errorf("reading the client certificate: %w", err)
		}
		chain = append([]*x509.Certificate{certificate}, chain...)
		return azidentity.NewClientCertificateCredential(tenant, client, chain, key,
			&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	case application && secret != "":
		return azidentity.NewClientSecretCredential(tenant, client, secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	case application && oidc && assertion+requestURL != "":
		return azidentity.NewClientAssertionCredential(tenant, client, func(ctx context.Context) (string, error) {
			if assertion != "" {
				return assertion, nil
			}
			return actionsIDToken(ctx, web.With("Authorization", "Bearer "+requestToken), requestURL)
		}, &azidentity.ClientAssertionCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	case backend.IsTrue(setting("use_msi", "ARM_USE_MSI")):
		if endpoint := setting("msi_endpoint", "ARM_MSI_ENDPOINT"); endpoint != "" {
			return identityEndpoint{web.With("Metadata", "true"), endpoint, client}, nil
		}
		managed := &azidentity.ManagedIdentityCredentialOptions{ClientOptions: options}
		if client != "" {
			managed.ID = azidentity.ClientID(client)
		}
		return azidentity.NewManagedIdentityCredential(managed)
	case backend.IsTrue(cmp.Or(setting("use_cli", "ARM_USE_CLI"), "true")):
		return azidentity.NewAzureCLICredential(&azidentity.AzureCLICredentialOptions{TenantID: tenant})
	}
	return nil, errors.New("no key, SAS or way of signing in is set")
}

func certificateBundle(b backend.Backend, setting backend.Lookup) ([]byte, error) {
	if encoded := setting("client_certificate", "ARM_CLIENT_CERTIFICATE"); encoded != "" {
		return base64.StdEncoding.DecodeString(encoded)
	}
	if file := setting("client_certificate_path", "ARM_CLIENT_CERTIFICATE_PATH"); file != "" {
		return os.ReadFile(b.Path(file))
	}
	return nil, nil
}

// actionsIDToken asks GitHub Actions for the job's identity.
func actionsIDToken(ctx context.Context, web backend.API, requestURL string) (string, error) {
	address, err := url.Parse(requestURL)
	if err != nil {
		return "", errors.New("oidc_request_url is not valid")
	}
	query := address.Query()
	query.Set("audience", cmp.Or(query.Get("audience"), "api://AzureADTokenExchange"))
	address.RawQuery = query.Encode()
	var token struct{ Value string }
	if err := web.Fetch(ctx, http.MethodGet, address.String(), nil, "the permission id-token: write", &token); err != nil {
		return "", fmt.Errorf("asking for the job's OIDC token: %w", err)
	}
	return token.Value, nil
}

// identityEndpoint is a managed identity at msi_endpoint, for which the SDK has no option.
type identityEndpoint struct {
	backend.API
	address, client string
}

func (e identityEndpoint) GetToken(ctx context.Context, request policy.TokenRequestOptions) (azcore.AccessToken, error) {
	query := url.Values{"api-version": {"2018-02-01"}, "resource": {strings.TrimSuffix(request.Scopes[0], "/.default")}}
	if e.client != "" {
		query.Set("client_id", e.client)
	}
	var granted struct {
		Token string `json:"access_token"`
	}
	err := e.Fetch(ctx, http.MethodGet, e.address+"?"+query.Encode(), nil, "a managed identity", &granted)
	if err != nil {
		return azcore.AccessToken{}, fmt.Errorf("asking msi_endpoint for a token: %w", err)
	}
	// Each client makes one request, so the real expiry does not matter.
	return azcore.AccessToken{Token: granted.Token, ExpiresOn: time.Now().Add(time.Minute)}, nil
}
