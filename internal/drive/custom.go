package drive

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A custom agent is any command that keeps its conversation in the file that
// DONEYET_TRANSCRIPT names. It is run again, unchanged, for each round.
type custom struct {
	argv          []string
	session, path string
	// lasting means that the file outlives the run.
	lasting bool
	before  host.FileStamp
}

func openCustom(s Spec) (host.Agent, error) {
	path, err := filepath.Abs(cmp.Or(s.Transcript, filepath.Join(s.Scratch, "transcript.json")))
	if err != nil {
		return nil, err
	}
	return &custom{argv: s.Argv, session: host.NewSessionID(), path: path, lasting: s.Transcript != "", before: host.StampOf(path)}, nil
}

func (c *custom) Place() host.Place {
	at := host.Place{Host: "command", Session: c.session}
	if c.lasting {
		at.Path = c.path
	}
	return at
}

func (c *custom) Command(round int, message string) *exec.Cmd {
	return host.NewCommand(c.argv,
		"DONEYET_TRANSCRIPT="+c.path, "DONEYET_SESSION="+c.session,
		"DONEYET_ROUND="+strconv.Itoa(round), "DONEYET_NEXT_STEP="+message)
}

func (c *custom) Conversation(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
	// What an earlier run left there must not pass for this one's work.
	if host.StampOf(c.path) == c.before {
		return nil, fmt.Errorf("%s wrote no transcript to $DONEYET_TRANSCRIPT (%s); if it wraps a known host, name that with --host", c.argv[0], c.path)
	}
	return transcript.ReadFile(ctx, c.path, o)
}
