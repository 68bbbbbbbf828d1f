package host

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// An Agent is a command whose conversation can be read and resumed.
type Agent interface {
	// Command starts the conversation in round 1, and afterwards resumes it. If
	// its Stdout or Stderr is set, that gets a copy of the output.
	Command(round int, message string) *exec.Cmd
	// Conversation reads what the rounds so far have left.
	Conversation(context.Context, transcript.Options) (*transcript.Conversation, error)
	Place() Place
}

// A Place says where a conversation is kept, as far as that is known yet.
type Place struct{ Host, Session, Path string }

// Drive returns the agent that a command line of h starts. Nothing is run yet.
// Scratch is a folder for the length of the run.
func (h *Host) Drive(argv []string, m Machine, scratch string) (Agent, error) {
	if h.Dialect == nil {
		return nil, fmt.Errorf("doneyet cannot resume %s by itself: wrap it in a script that writes $DONEYET_TRANSCRIPT", h.Title)
	}
	l, err := h.Dialect.ReadLine(argv)
	if err != nil {
		return nil, err
	}
	if h.Dialect.Open != nil {
		return h.Dialect.Open(l, scratch), nil
	}
	return &hosted{Line: l, host: h, machine: m, at: Place{Host: h.Name}}, nil
}

// NewCommand returns a command with this process's environment and env.
func NewCommand(argv []string, env ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

// NewSessionID returns a random UUID, which is what hosts insist on.
func NewSessionID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// A FileStamp changes when a file is written.
type FileStamp struct{ size, modified int64 }

// StampOf returns the zero FileStamp for a missing file.
func StampOf(path string) FileStamp {
	info, err := os.Stat(path)
	if err != nil {
		return FileStamp{}
	}
	return FileStamp{info.Size(), info.ModTime().UnixNano()}
}
