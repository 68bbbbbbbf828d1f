// Package hosts is the table of the hosts that doneyet knows.
package hosts

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/host/claude"
	"github.com/doneyet-dev/doneyet/internal/host/codex"
	"github.com/doneyet-dev/doneyet/internal/host/copilot"
	"github.com/doneyet-dev/doneyet/internal/host/cursor"
	"github.com/doneyet-dev/doneyet/internal/host/droid"
	"github.com/doneyet-dev/doneyet/internal/host/gemini"
	"github.com/doneyet-dev/doneyet/internal/host/opencode"
	"github.com/doneyet-dev/doneyet/internal/host/pi"
	"github.com/doneyet-dev/doneyet/internal/host/qwen"
	"github.com/doneyet-dev/doneyet/internal/host/vscode"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// All returns every host. One that imitates another's payload or transcript comes after it.
func All() []*host.Host {
	return []*host.Host{
		claude.Host(),
		codex.Host(),
		gemini.Host(),
		opencode.Host(),
		copilot.Host(),
		qwen.Host(),
		pi.Host(),
		cursor.Host(),
		droid.Host(),
		vscode.Host(),
	}
}

// Names returns every host's name.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host with the given name or title, in any letter case.
func Named(name string) (*host.Host, error) {
	for _, h := range All() {
		if strings.EqualFold(name, h.Name) || strings.EqualFold(strings.ReplaceAll(name, "-", " "), h.Title) {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q: want one of %s", name, strings.Join(Names(), ", "))
}

// Readers returns the readers of the hosts' transcripts, for transcript.Options.
func Readers() []transcript.Reader {
	var readers []transcript.Reader
	for _, h := range slices.Backward(All()) {
		readers = append(readers, h.Reader)
	}
	return readers
}

// Decode reads one payload from r. With a nil h the host is told from the
// payload, because several hosts run the hooks in Claude Code's settings.
func Decode(r io.Reader, h *host.Host, m host.Machine) (*host.Stop, error) {
	p, err := host.ReadPayload(r)
	if err != nil {
		return nil, err
	}
	if h != nil {
		return h.Stop(p, m), nil
	}
	for _, h := range slices.Backward(All()) {
		if h.Sent(p, m) {
			return h.Stop(p, m), nil
		}
	}
	return nil, errors.New("the hook's input is not from a host that doneyet knows")
}
