//go:build e2e

// Package e2e runs the real agent hosts against a scripted model. Start it with
// .ci/hosts.sh, which installs them and builds doneyet.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"testing"
)

var (
	hostNames = flag.String("hosts", "claude codex gemini python", "the hosts to test, separated by spaces")
	binDir    = flag.String("bin", "../.cache/e2e/bin", "a folder that holds doneyet, node and tmux")
)

func TestMain(m *testing.M) {
	code, err := isolated(m.Run)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}
