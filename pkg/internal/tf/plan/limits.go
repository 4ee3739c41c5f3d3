package plan

import (
	"fmt"
	"io"

	"github.com/plangate/plangate/pkg/internal/support/fail"
)

// The limits of a plan file. 100,000 resources that all change make about 600 MB,
// and the deepest rules of a firewall nest under 50 levels.
const (
	MaxSize  = 2 << 30
	maxDepth = 256
)

// ErrTooLarge is the refusal of a file above MaxSize.
var ErrTooLarge = fail.New(
	fmt.Sprintf("The plan is larger than %d GiB, which is the most that plangate reads.", MaxSize>>30),
	"Split the root module.")

var errTooDeep = fmt.Errorf("values nest more than %d levels deep", maxDepth)

// Limited fails with ErrTooLarge where a stream goes on past MaxSize.
func Limited(in io.Reader) io.Reader {
	return &limited{in, MaxSize}
}

type limited struct {
	in   io.Reader
	left int64
}

func (l *limited) Read(into []byte) (int, error) {
	n, err := l.in.Read(into)
	l.left -= int64(n)
	if l.left < 0 {
		return 0, ErrTooLarge
	}
	return n, err
}
