package testbed

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// StandInEngine is a program that only tells its version.
func StandInEngine(title, version string) string {
	return "#!/bin/sh\necho '" + title + " v" + version + "'\n"
}

// A Mirror serves signed releases in the layouts of both makers.
type Mirror struct {
	URL, Key string
	Files    map[string][]byte
	Close    func()
}

// StartMirror publishes the given versions of both engines. The program is asked for by the engine's title.
func StartMirror(t testing.TB, program func(title, version string) string, versions ...string) *Mirror {
	signer, err := openpgp.NewEntity("mirror", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	Must(t, err)
	var key bytes.Buffer
	armoured, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	Must(t, err)
	Must(t, signer.Serialize(armoured))
	Must(t, armoured.Close())

	m := &Mirror{Files: map[string][]byte{}}
	publish := func(dir, sums, signature, name string, archive []byte) {
		list := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name)
		var signed bytes.Buffer
		Must(t, openpgp.DetachSign(&signed, signer, bytes.NewReader(list), nil))
		m.Files[dir+name], m.Files[dir+sums], m.Files[dir+signature] = archive, list, signed.Bytes()
	}
	var terraformIndex, tofuIndex []string
	for _, v := range versions {
		platform := "_" + runtime.GOOS + "_" + runtime.GOARCH
		dir, stem := "/terraform/"+v+"/", "terraform_"+v
		publish(dir, stem+"_SHA256SUMS", stem+"_SHA256SUMS.sig", stem+platform+".zip", zipped(t, program("Terraform", v)))
		m.Files[dir+"index.json"] = fmt.Appendf(nil, `{"name":"terraform","version":%q,"shasums":"%[2]s_SHA256SUMS","shasums_signature":"%[2]s_SHA256SUMS.sig",`+
			`"builds":[{"os":%q,"arch":%q,"filename":"%[2]s%[5]s.zip","url":"%[6]s%[2]s%[5]s.zip"}]}`, v, stem, runtime.GOOS, runtime.GOARCH, platform, dir)
		terraformIndex = append(terraformIndex, fmt.Sprintf("%q:%s", v, m.Files[dir+"index.json"]))

		stem = "tofu_" + v
		publish("/tofu/v"+v+"/", stem+"_SHA256SUMS", stem+"_SHA256SUMS.gpgsig", stem+platform+".tar.gz", tarred(t, program("OpenTofu", v)))
		tofuIndex = append(tofuIndex, fmt.Sprintf(`{"id":%q,"files":["%[2]s_SHA256SUMS","%[2]s_SHA256SUMS.gpgsig","%[2]s%[3]s.tar.gz"]}`, v, stem, platform))
	}
	m.Files["/terraform/index.json"] = []byte(`{"versions":{` + strings.Join(terraformIndex, ",") + `}}`)
	m.Files["/tofu/api.json"] = []byte(`{"versions":[` + strings.Join(tofuIndex, ",") + `]}`)

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/"+strings.TrimPrefix(filepath.Ext(r.URL.Path), "."))
		w.Header().Set("Content-Length", strconv.Itoa(len(m.Files[r.URL.Path])))
		_, _ = w.Write(m.Files[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	m.URL, m.Key = server.URL+"/", key.String()
	m.Close = server.Close
	return m
}

func zipped(t testing.TB, program string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	file, err := archive.CreateHeader(&zip.FileHeader{Name: "terraform"})
	Must(t, err)
	_, err = file.Write([]byte(program))
	Must(t, err)
	Must(t, archive.Close())
	return out.Bytes()
}

func tarred(t testing.TB, program string) []byte {
	var out bytes.Buffer
	stored, err := gzip.NewWriterLevel(&out, gzip.NoCompression)
	Must(t, err)
	archive := tar.NewWriter(stored)
	Must(t, archive.WriteHeader(&tar.Header{Name: "tofu", Size: int64(len(program))}))
	_, err = archive.Write([]byte(program))
	Must(t, err)
	Must(t, archive.Close())
	Must(t, stored.Close())
	return out.Bytes()
}
