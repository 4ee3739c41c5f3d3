package unlock

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/lease"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/plangate/plangate/pkg/internal/test/testbed"
)

// A store is one state on a running server. Its functions go straight to the server.
type store struct {
	block string
	// viaFront are the variables that lead plangate's own calls through the front.
	viaFront []string
	// lock takes the lock as a run that then died, and gives the ID by which to release it.
	lock   func(*testing.T) string
	locked func(*testing.T) bool
	// fetch gives the state, or with a suffix its backup.
	fetch func(t *testing.T, suffix string) string
}

const holderID = "0b7f3a52-6c1d-4e0a-9f27-5d8c41e6b903"

func holderInfo(id string) string {
	return fmt.Sprintf(`{"ID":%q,"Operation":"OperationTypeApply","Who":"runner@elsewhere","Created":"1999-12-31T23:00:00Z"}`, id)
}

func drain(t *testing.T, body io.ReadCloser) string {
	defer body.Close()
	data, err := io.ReadAll(body)
	testbed.Must(t, err)
	return string(data)
}

func s3Store(m *testbed.Machine, front *testbed.Front, locking string) (store, *testbed.Moto) {
	moto := m.StartMoto()
	return store{
		block: testbed.S3Backend("app", locking), viaFront: []string{"AWS_ENDPOINT_URL=" + front.Before(m.T, moto.URL)},
		fetch: func(t *testing.T, suffix string) string {
			out, err := moto.S3.GetObject(t.Context(), &s3.GetObjectInput{Bucket: new("states"), Key: new("app" + suffix)})
			testbed.Must(t, err)
			return drain(t, out.Body)
		},
	}, moto
}

func s3WithFile(m *testbed.Machine, front *testbed.Front) store {
	s, moto := s3Store(m, front, "use_lockfile = true")
	s.lock = func(t *testing.T) string {
		_, err := moto.S3.PutObject(t.Context(), &s3.PutObjectInput{Bucket: new("states"), Key: new("app.tflock"), Body: strings.NewReader(holderInfo(holderID))})
		testbed.Must(t, err)
		return holderID
	}
	return s
}

func s3WithTable(m *testbed.Machine, front *testbed.Front) store {
	s, moto := s3Store(m, front, `dynamodb_table = "locks"`)
	type item = map[string]types.AttributeValue
	key := &types.AttributeValueMemberS{Value: "states/app"}
	s.lock = func(t *testing.T) string {
		info := &types.AttributeValueMemberS{Value: holderInfo(holderID)}
		_, err := moto.DynamoDB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: new("locks"), Item: item{"LockID": key, "Info": info}})
		testbed.Must(t, err)
		return holderID
	}
	s.locked = func(t *testing.T) bool {
		out, err := moto.DynamoDB.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: new("locks"), Key: item{"LockID": key}})
		testbed.Must(t, err)
		return len(out.Item) > 0
	}
	return s
}

func gcs(m *testbed.Machine, front *testbed.Front) store {
	server := m.StartGCS()
	return store{
		block:    testbed.GCSBackend("", ""),
		viaFront: []string{"GOOGLE_STORAGE_CUSTOM_ENDPOINT=" + front.Before(m.T, server.URL) + "/storage/v1/"},
		lock: func(t *testing.T) string {
			var object struct{ Generation json.Number }
			answer := server.Call("POST", "/upload/storage/v1/b/states/o?uploadType=media&name=default.tflock", holderInfo(holderID))
			testbed.Must(t, json.Unmarshal([]byte(answer), &object))
			return object.Generation.String()
		},
		locked: func(*testing.T) bool {
			return strings.Contains(server.Call("GET", "/storage/v1/b/states/o?prefix=default.tflock", ""), "default.tflock")
		},
		fetch: func(_ *testing.T, suffix string) string {
			return server.Call("GET", "/storage/v1/b/states/o/default.tfstate"+suffix+"?alt=media", "")
		},
	}
}

func azure(m *testbed.Machine, front *testbed.Front) store {
	server := m.StartAzurite()
	m.StartGateway(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { front.Serve(w, r, server.Cloud) }))
	m.Write(".plangate.yml", m.TrustGateway())
	state := server.Container.NewBlobClient("app")
	return store{
		block: testbed.AzureBackend("app", ""),
		lock: func(t *testing.T) string {
			info := base64.StdEncoding.EncodeToString([]byte(holderInfo(holderID)))
			_, err := state.SetMetadata(t.Context(), map[string]*string{"terraformlockid": &info}, nil)
			testbed.Must(t, err)
			leases, err := lease.NewBlobClient(state, &lease.BlobClientOptions{LeaseID: new(holderID)})
			testbed.Must(t, err)
			_, err = leases.AcquireLease(t.Context(), -1, nil)
			testbed.Must(t, err)
			return holderID
		},
		locked: func(t *testing.T) bool {
			properties, err := state.GetProperties(t.Context(), nil)
			testbed.Must(t, err)
			return *properties.LeaseStatus == lease.StatusTypeLocked
		},
		fetch: func(t *testing.T, suffix string) string {
			out, err := server.Container.NewBlobClient("app"+suffix).DownloadStream(t.Context(), nil)
			testbed.Must(t, err)
			return drain(t, out.Body)
		},
	}
}

func consul(m *testbed.Machine, front *testbed.Front) store {
	server := m.StartConsul()
	return store{
		block: testbed.ConsulBackend("app", ""), viaFront: []string{"CONSUL_HTTP_ADDR=" + front.Before(m.T, server.URL)},
		lock: func(t *testing.T) string {
			// Without a time to live, the session lasts until it is ended.
			var session struct{ ID string }
			testbed.Must(t, json.Unmarshal([]byte(server.Call("PUT", "session/create", `{"LockDelay": "0s"}`)), &session))
			testbed.Contains(t, server.Call("PUT", "kv/app/.lock?acquire="+session.ID, ""), "true")
			server.Call("PUT", "kv/app/.lockinfo", holderInfo(session.ID))
			return session.ID
		},
		locked: func(*testing.T) bool { return strings.Contains(server.Call("GET", "kv/app/.lock", ""), `"Session"`) },
		fetch: func(_ *testing.T, suffix string) string {
			return server.Call("GET", strings.TrimSuffix("kv/app/"+suffix, "/")+"?raw", "")
		},
	}
}
