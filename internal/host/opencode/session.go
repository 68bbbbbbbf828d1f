package opencode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/proc"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

const queryTimeout = 2 * time.Minute

// An agent of OpenCode keeps its sessions in a database, and is asked for them.
type agent struct {
	host.Line
	session, request, scratch string
	// title finds a new session again, since OpenCode can't be given an ID.
	title   string
	started time.Time
}

func open(l host.Line, scratch string) host.Agent {
	title, _ := l.Flag("--title")
	return &agent{Line: l, session: l.Chosen(), title: title, scratch: scratch}
}

func (o *agent) Place() host.Place { return host.Place{Host: "opencode", Session: o.session} }

func (o *agent) Command(round int, _ string) *exec.Cmd {
	if round > 1 {
		return host.NewCommand(o.Resuming(o.session, o.request))
	}
	o.started = time.Now()
	if o.title != "" || !o.Fresh() {
		return host.NewCommand(o.First())
	}
	o.title = "doneyet run " + host.NewSessionID()[:8]
	return host.NewCommand(o.First("--title", o.title))
}

func (o *agent) Conversation(ctx context.Context, options transcript.Options) (c *transcript.Conversation, err error) {
	if o.session == "" {
		if o.session, err = o.find(ctx); err != nil {
			return nil, err
		}
	}
	path, err := o.query(ctx, "export", o.session)
	if err != nil {
		return nil, err
	}
	if c, err = transcript.ReadFile(ctx, path, options); err == nil {
		o.request = host.LastRequest(c)
	}
	return c, err
}

func (o *agent) find(ctx context.Context) (string, error) {
	path, err := o.query(ctx, "session", "list", "--format", "json")
	if err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	type session struct {
		ID        string `json:"id"`
		Title     string `json:"title"`
		Directory string `json:"directory"`
		Updated   int64  `json:"updated"`
	}
	var sessions []session
	if err := json.Unmarshal(data, &sessions); err != nil && len(data) > 0 {
		return "", fmt.Errorf("read OpenCode's list of sessions: %w", err)
	}
	sessions = slices.DeleteFunc(sessions, func(s session) bool {
		return s.Updated < o.started.UnixMilli() || !host.SameFile(s.Directory, o.dir()) || o.Fresh() && s.Title != o.title
	})
	switch len(sessions) {
	case 0:
		return "", errors.New("OpenCode left no session of this run")
	case 1:
		return sessions[0].ID, nil
	}
	return "", host.AmbiguousSession("OpenCode")
}

func (o *agent) dir() string {
	dir, _ := o.Flag("--dir")
	return filepath.Clean(dir)
}

// query runs a subcommand into a file, because OpenCode can exit before a pipe
// has taken all of a long output.
func (o *agent) query(ctx context.Context, words ...string) (path string, err error) {
	out, err := os.Create(filepath.Join(o.scratch, "opencode.json"))
	if err != nil {
		return "", err
	}
	defer out.Close()
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var complaint strings.Builder
	cmd := host.NewCommand(slices.Concat(o.Head[:1], words, []string{"--pure"}))
	cmd.Dir, cmd.Stdout, cmd.Stderr = o.dir(), out, &complaint
	if err := proc.Run(ctx, cmd); err != nil {
		return "", fmt.Errorf("opencode %s: %w: %s", words[0], err, text.Line(complaint.String(), 300))
	}
	return out.Name(), nil
}
