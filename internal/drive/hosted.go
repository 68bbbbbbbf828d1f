package drive

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A hosted agent is one of the known hosts, which keeps its transcripts as files.
type hosted struct {
	line
	host    *host.Host
	machine host.Machine
	at      place
	// request is the user's message, as the host recorded it.
	request string
	// before tells which transcripts the first round wrote.
	before map[string]stamp
	banner banner
}

func openHosted(h *host.Host, s Spec) (Agent, error) {
	d, ok := dialectOf(h.Name)
	if !ok {
		return nil, fmt.Errorf("doneyet cannot resume %s by itself: wrap it in a script that writes $DONEYET_TRANSCRIPT", h.Title)
	}
	l, err := readLine(d, s.Argv)
	if err != nil {
		return nil, err
	}
	if h.Name == "opencode" {
		return newOpenCode(l, s.Scratch), nil
	}
	return &hosted{line: l, host: h, machine: s.Machine, at: place{host: h.Name}}, nil
}

func (h *hosted) place() place { return h.at }

func (h *hosted) command(round int, _ string) *exec.Cmd {
	if round > 1 {
		return newCommand(h.resuming(h.at.session, h.request))
	}
	h.before = map[string]stamp{}
	for _, path := range h.host.Transcripts(h.machine) {
		h.before[path] = stampOf(path)
	}
	if h.naming != "" && h.fresh() {
		h.at.session = newSessionID()
		return newCommand(h.first(h.naming, h.at.session))
	}
	cmd := newCommand(h.first())
	// Codex can't be given an ID, but prints its own.
	if h.naming == "" && h.rest.has("--json") {
		cmd.Stdout = &h.banner
	} else if h.naming == "" {
		cmd.Stderr = &h.banner
	}
	return cmd
}

func (h *hosted) conversation(ctx context.Context, o transcript.Options) (*transcript.Conversation, error) {
	if h.at.path != "" {
		return transcript.ReadFile(ctx, h.at.path, o)
	}
	path, c, err := h.find(ctx, o)
	if err != nil {
		return nil, err
	}
	h.at.path, h.at.session, h.request = path, c.Session, lastRequest(c)
	return c, nil
}

// find picks the first round's conversation from the transcripts written
// meanwhile: by its ID, or else as the only one in this folder. It never
// guesses, for a wrong guess would send a nudge into someone else's session.
func (h *hosted) find(ctx context.Context, o transcript.Options) (string, *transcript.Conversation, error) {
	known := cmp.Or(h.at.session, h.banner.session())
	found := map[string]*transcript.Conversation{}
	missing := fmt.Errorf("%s left no transcript of this run", h.host.Title)
	for _, path := range h.host.Transcripts(h.machine) {
		if stampOf(path) == h.before[path] {
			continue
		}
		c, err := transcript.ReadFile(ctx, path, o)
		switch {
		case err != nil:
			missing = err
		case c.Session == "" || len(c.Events) == 0:
			// Nothing here could be resumed.
		case c.Session == cmp.Or(known, h.chosen()):
			return path, c, nil
		case known == "" && (c.Dir == "" || sameFile(c.Dir, ".")):
			found[path] = c
		}
	}
	if len(found) > 1 {
		return "", nil, errAmbiguous(h.host.Title)
	}
	for path, c := range found {
		return path, c, nil
	}
	return "", nil, missing
}

func errAmbiguous(title string) error {
	return fmt.Errorf("several %s sessions were at work in this folder: name the one to resume by its full ID", title)
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

func lastRequest(c *transcript.Conversation) string {
	for _, e := range slices.Backward(c.Events) {
		if e.Kind == transcript.User {
			return cmp.Or(e.Text, e.Command)
		}
	}
	return ""
}

// A banner keeps the start of Codex's output, which names the session.
type banner struct{ start []byte }

func (b *banner) Write(p []byte) (int, error) {
	const size = 64 << 10
	b.start = append(b.start, p[:min(len(p), size-len(b.start))]...)
	return len(p), nil
}

func (b *banner) session() string {
	const uuidLength = 36
	plain := text.Printable(string(b.start))
	for _, label := range []string{"\nsession id: ", `"thread_id":"`} {
		if _, rest, _ := strings.Cut(plain, label); len(rest) >= uuidLength {
			return rest[:uuidLength]
		}
	}
	return ""
}
