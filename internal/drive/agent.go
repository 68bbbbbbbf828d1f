package drive

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
)

// A Spec is the user's description of an agent.
type Spec struct {
	Argv []string
	// Host names the host whose flags the command takes, where its own name doesn't say.
	Host string
	// Transcript is the file in which a command that is no host keeps its conversation.
	Transcript string
	// Scratch is a folder for the length of the run.
	Scratch string
	Machine host.Machine
}

// Open checks that the command can be driven. Nothing is run yet.
func Open(s Spec) (host.Agent, error) {
	if s.Host != "" && s.Transcript != "" {
		return nil, errors.New("give --host or --transcript, not both: a host decides where its transcript goes")
	}
	if _, err := exec.LookPath(s.Argv[0]); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", s.Argv[0], errors.Unwrap(err))
	}
	name := strings.TrimSuffix(filepath.Base(s.Argv[0]), filepath.Ext(s.Argv[0]))
	if s.Host != "" {
		name = s.Host
	}
	h, err := hosts.Named(name)
	if err != nil && s.Host != "" {
		return nil, err
	}
	if err != nil || s.Transcript != "" {
		return openCustom(s)
	}
	return h.Drive(s.Argv, s.Machine, s.Scratch)
}
