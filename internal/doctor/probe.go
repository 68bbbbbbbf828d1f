package doctor

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/proc"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// madeUpStop is a claim of success over a failing test, which must be sent back.
//
//go:embed stop.json
var madeUpStop []byte

var errLetGo = errors.New("did not send back a stop that it should have")

// probe feeds the made-up stop through e, as h would. Its error completes the
// sentence "the entry ...".
func (x Exam) probe(ctx context.Context, h *host.Host, e host.Entry) error {
	if _, err := os.Stat(e.Program); err != nil && (e.Plugin || filepath.IsAbs(e.Program)) {
		return fmt.Errorf("names %s, which is not there", cmp.Or(e.Program, "doneyet"))
	}
	// A cloned repository must not get a command run by way of doctor.
	if e.Project != "" && !e.RunsOnly(x.Machine, x.Program) {
		return errors.New("does more than run this doneyet, and a project's command is not tried")
	}
	dir, err := os.MkdirTemp("", "doneyet-doctor-")
	if err != nil {
		return fmt.Errorf("could not be tried: %w", err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "stop.json")
	if err := os.WriteFile(path, madeUpStop, 0o600); err != nil {
		return fmt.Errorf("could not be tried: %w", err)
	}

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := e.Cmd()
	cmd.Env = append(slices.Clip(x.Environ), model.NestedEnv+"=")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(h.Probe(x.Project, path)), &stdout, &stderr
	err = proc.Run(ctx, cmd)
	reply := host.DecodeReply(stdout.String())
	said := text.Line(cmp.Or(reply.Note, stderr.String(), stdout.String(), "no output"), 400)
	switch {
	case err != nil:
		return fmt.Errorf("failed: %w: %s", err, said)
	case !strings.HasPrefix(reply.Nudge, transcript.NudgePrefix):
		return fmt.Errorf("%w: %s", errLetGo, said)
	}
	return nil
}
