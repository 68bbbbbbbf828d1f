package drive

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A custom agent is any command that keeps its conversation in the file that
// DONEYET_TRANSCRIPT names. It is run again, unchanged, for each round.
type custom struct {
	argv          []string
	session, path string
	// lasting means that the file outlives the run.
	lasting bool
	before  stamp
}

func openCustom(s Spec) (Agent, error) {
	path, err := filepath.Abs(cmp.Or(s.Transcript, filepath.Join(s.Scratch, "transcript.json")))
	if err != nil {
		return nil, err
	}
	return &custom{argv: s.Argv, session: newSessionID(), path: path, lasting: s.Transcript != "", before: stampOf(path)}, nil
}

func (c *custom) place() place {
	at := place{host: "command", session: c.session}
	if c.lasting {
		at.path = c.path
	}
	return at
}

func (c *custom) command(round int, message string) *exec.Cmd {
	return newCommand(c.argv,
		"DONEYET_TRANSCRIPT="+c.path, "DONEYET_SESSION="+c.session,
		"DONEYET_ROUND="+strconv.Itoa(round), "DONEYET_NEXT_STEP="+message)
}

func (c *custom) conversation(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
	// What an earlier run left there must not pass for this one's work.
	if stampOf(c.path) == c.before {
		return nil, fmt.Errorf("%s wrote no transcript to $DONEYET_TRANSCRIPT (%s); if it wraps a known host, name that with --host", c.argv[0], c.path)
	}
	return transcript.ReadFile(ctx, c.path, o)
}
