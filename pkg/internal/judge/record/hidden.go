package record

import (
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	// limit is the most of a comment that a record takes.
	limit   = 32 << 10
	opening = "<!-- plangate-record 1 "
)

// Hidden is the record as the last line of a comment. To fit, it gives up detail, in the largest roots first.
func (r Record) Hidden() string {
	r.Roots = slices.Clone(r.Roots)
	steps := []func(*Root){func(*Root) {}} // the first try gives up nothing
	for _, most := range []int{1024, 64, 0} {
		steps = append(steps, func(root *Root) {
			if len(root.Touched.Digests) > most*digestSize {
				root.Touched = Set{}
			}
		})
	}
	for _, most := range []int{1024, 256, 16, 1} {
		steps = append(steps, func(root *Root) {
			for _, set := range []*Set{&root.Destroyed, &root.Risks, &root.Blocked, &root.Hazards} {
				if len(set.Digests) > most*digestSize {
					*set = set.exact()
				}
			}
		})
	}
	steps = append(steps, func(root *Root) { root.State = "" }, func(root *Root) { root.Values = nil })
	for _, step := range steps {
		size := 0
		for i := range r.Roots {
			root := &r.Roots[i]
			step(root)
			size += len(root.Touched.Digests) + len(root.Destroyed.Digests) + len(root.Risks.Digests) +
				len(root.Blocked.Digests) + len(root.Hazards.Digests)
		}
		// Like roots compress to nearly nothing, but the reader's limit holds for them too.
		if size > maxUnpacked/4 {
			continue
		}
		if text := r.withValuesThatFit(); text != "" {
			return text
		}
	}
	r.Roots, r.Cut = nil, true
	text, _ := r.encode()
	return text
}

func (r Record) encode() (text string, unpacked int) {
	var packed bytes.Buffer
	packer, _ := flate.NewWriter(&packed, flate.DefaultCompression) // the level is valid, and a buffer takes every write
	data, _ := json.Marshal(r)                                      // all of its types encode
	unpacked, _ = packer.Write(append(data, '\n'))
	_ = packer.Close()
	return opening + base64.StdEncoding.EncodeToString(packed.Bytes()) + " -->", unpacked
}

// Hash is what a commit status says of a hidden record.
func Hash(hidden string) string {
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(hidden)))
}

// Only the last line counts, as a plan's values can put any text further up.
var lastLine = regexp.MustCompile(`^` + opening + `([A-Za-z0-9+/=]+) -->$`)

const maxUnpacked = 4 << 20

// In reads the record of a comment, and gives its hash, which is empty if there is none.
// Anyone with write access could have edited it, so it counts only where a status has that hash.
func In(comment string) (record Record, hash string) {
	comment = strings.TrimSpace(comment)
	line := comment[strings.LastIndexByte(comment, '\n')+1:]
	match := lastLine.FindStringSubmatch(line)
	if match == nil {
		return record, ""
	}
	unpacked := flate.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(match[1])))
	if json.NewDecoder(io.LimitReader(unpacked, maxUnpacked)).Decode(&record) != nil {
		return Record{}, ""
	}
	return record, Hash(line)
}
