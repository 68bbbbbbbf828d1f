package host

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A hosted agent is one of the known hosts, which keeps its transcripts as files.
type hosted struct {
	Line
	host    *Host
	machine Machine
	at      Place
	// request is the user's message, as the host recorded it.
	request string
	// before tells which transcripts the first round wrote.
	before map[string]FileStamp
	banner banner
}

func (h *hosted) Place() Place { return h.at }

func (h *hosted) Command(round int, _ string) *exec.Cmd {
	if round > 1 {
		return NewCommand(h.Resuming(h.at.Session, h.request))
	}
	h.before = map[string]FileStamp{}
	for _, path := range h.host.Transcripts(h.machine) {
		h.before[path] = StampOf(path)
	}
	if h.Naming != "" && h.Fresh() {
		h.at.Session = NewSessionID()
		return NewCommand(h.First(h.Naming, h.at.Session))
	}
	cmd := NewCommand(h.First())
	if h.Watch != nil {
		h.Watch(h.Line, cmd, &h.banner)
	}
	return cmd
}

func (h *hosted) Conversation(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
	if h.at.Path != "" {
		return transcript.ReadFile(ctx, h.at.Path, o)
	}
	path, c, err := h.find(ctx, o)
	if err != nil {
		return nil, err
	}
	h.at.Path, h.at.Session, h.request = path, c.Session, LastRequest(c)
	return c, nil
}

// find picks the first round's conversation from the transcripts written
// meanwhile: by its ID, or else as the only one in this folder. It never
// guesses, for a wrong guess would send a nudge into someone else's session.
func (h *hosted) find(ctx context.Context, o transcript.Options) (string, *transcript.Conversation, error) {
	known := h.at.Session
	if h.SessionIn != nil {
		known = h.SessionIn(text.Printable(string(h.banner.start)))
	}
	found := map[string]*transcript.Conversation{}
	missing := fmt.Errorf("%s left no transcript of this run", h.host.Title)
	for _, path := range h.host.Transcripts(h.machine) {
		if StampOf(path) == h.before[path] {
			continue
		}
		c, err := transcript.ReadFile(ctx, path, o)
		switch {
		case err != nil:
			missing = err
		case c.Session == "" || len(c.Events) == 0:
			// Nothing here could be resumed.
		case c.Session == cmp.Or(known, h.Chosen()):
			return path, c, nil
		case known == "" && (c.Dir == "" || SameFile(c.Dir, ".")):
			found[path] = c
		}
	}
	if len(found) > 1 {
		return "", nil, AmbiguousSession(h.host.Title)
	}
	for path, c := range found {
		return path, c, nil
	}
	return "", nil, missing
}

// AmbiguousSession is the error for a run whose session cannot be told from another.
func AmbiguousSession(title string) error {
	return fmt.Errorf("several %s sessions were at work in this folder: name the one to resume by its full ID", title)
}

// LastRequest returns the user's latest words in c.
func LastRequest(c *transcript.Conversation) string {
	for _, e := range slices.Backward(c.Events) {
		if e.Kind == transcript.User {
			return cmp.Or(e.Text, e.Command)
		}
	}
	return ""
}

// A banner keeps the start of a host's output.
type banner struct{ start []byte }

func (b *banner) Write(p []byte) (int, error) {
	const size = 64 << 10
	b.start = append(b.start, p[:min(len(p), size-len(b.start))]...)
	return len(p), nil
}
