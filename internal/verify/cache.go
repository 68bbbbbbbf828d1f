package verify

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const cacheVersion = 1

// A failure can be mended from outside the tree, by starting a database say, so
// it is believed for less long than a pass.
const (
	passLifetime  = 24 * time.Hour
	otherLifetime = 5 * time.Minute
)

// A memory is the latest result of one command in one folder.
type memory struct {
	Version  int       `json:"version"`
	Expires  time.Time `json:"expires"`
	Tree     string    `json:"tree"`
	Observed string    `json:"observed"`
	Output   string    `json:"output,omitempty"`
	Failures int       `json:"failures,omitzero"`
}

func (c Command) cachePath() string {
	dir, _ := filepath.Abs(c.Dir) // the fingerprint tells folders apart in any case
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %d", dir, c.Line, c.Timeout))
	return filepath.Join(c.StateDir, "verify", fmt.Sprintf("%x.json", key[:16]))
}

func (c Command) recall(now treePrint) (verdict.Verification, bool) {
	var m memory
	data, err := os.ReadFile(c.cachePath())
	if err != nil || json.Unmarshal(data, &m) != nil || m.Version != cacheVersion || time.Now().After(m.Expires) {
		return verdict.Verification{}, false
	}
	return verdict.Verification{OracleExpected: true, Command: c.Line, Observed: m.Observed, Output: m.Output, Failures: m.Failures}, now.String() == m.Tree
}

// remember keeps a result only if no source changed during the run: whether the
// command or another session changed it cannot be told. Failing to remember
// costs only a rerun.
func (c Command) remember(ctx context.Context, v verdict.Verification, before treePrint) {
	if os.MkdirAll(c.StateDir, 0o700) != nil {
		return
	}
	after, ok := c.fingerprint(ctx)
	if !ok || after.sources != before.sources {
		return
	}
	lifetime := otherLifetime
	if v.Observed == verdict.Passed {
		lifetime = passLifetime
	}
	m := memory{cacheVersion, time.Now().Add(lifetime), after.String(), v.Observed, v.Output, v.Failures}
	if data, err := json.Marshal(m, jsontext.AllowInvalidUTF8(true)); err == nil {
		_ = atomicfile.Write(c.cachePath(), data)
	}
}
