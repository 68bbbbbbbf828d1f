package drive

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// An Agent is a command whose conversation can be read and resumed.
type Agent interface {
	// command starts the conversation in round 1, and afterwards resumes it. If
	// its Stdout or Stderr is set, that gets a copy of the output.
	command(round int, message string) *exec.Cmd
	// conversation reads what the rounds so far have left.
	conversation(context.Context, transcript.Options) (*transcript.Conversation, error)
	place() place
}

// A place says where a conversation is kept, as far as that is known yet.
type place struct{ host, session, path string }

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
func Open(s Spec) (Agent, error) {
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
	h, err := host.Named(name)
	if err != nil && s.Host != "" {
		return nil, err
	}
	if err != nil || s.Transcript != "" {
		return openCustom(s)
	}
	return openHosted(h, s)
}

func newCommand(argv []string, env ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

// newSessionID returns a random UUID, which is what hosts insist on.
func newSessionID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// A stamp changes when a file is written.
type stamp struct{ size, modified int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}
