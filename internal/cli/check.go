package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/consult"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

const (
	exitContinue exitStatus = 1
	stdinPath               = "-"
)

var errInterrupted = errors.New("interrupted")

type checkOptions struct {
	judgeFlags
	unattended, json, showPrompt bool
	workspace                    string
}

func (a *app) checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [FILE|-]",
		Short: "Judge the stop at the end of a transcript, and show why",
		Long: `Judge the stop at the end of a transcript, and show the evidence. The format is
detected. Nothing is changed on disk, except by a verifier or rule that you name.

The exit code is 0 if the agent may stop, 1 if it should continue, and 2 on an error.`,
		Example: `  doneyet check examples/transcripts/false-claim.jsonl
  doneyet check --json --unattended - < messages.json
  doneyet check --verify 'go test ./...' session.jsonl`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.check(cmd.Context(), args, o) },
	}
	o.add(cmd)
	o.addVerify(cmd)
	cmd.Flags().BoolVar(&o.unattended, "unattended", false, "nobody is there to answer the agent's questions")
	cmd.Flags().StringVar(&o.workspace, "workspace", "", "look at the agent's project in this `folder`, and take its settings")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the verdict as JSON")
	cmd.Flags().BoolVar(&o.showPrompt, "show-prompt", false, "print what a model would be sent, and send nothing")
	return cmd
}

func (a *app) check(ctx context.Context, args []string, o checkOptions) error {
	if len(args) == 0 && isTerminal(a.stdin) {
		return hintError{errors.New("no transcript was given"), `run "doneyet check FILE", or pipe one in; "doneyet audit" finds your past sessions`}
	}
	dir := cmp.Or(o.workspace, ".")
	settings, err := a.settings(dir, o.judgeFlags)
	if err != nil {
		return err
	}
	a.note(settings.Notes...)
	judge, err := a.judgeWithState(settings, dir, "")
	if err != nil {
		return err
	}
	judge.Unattended = o.unattended
	if o.workspace != "" {
		if judge.Workspace, err = workspace.At(o.workspace); err != nil {
			return fmt.Errorf("--workspace: %w", err)
		}
	}
	path := stdinPath
	if len(args) > 0 {
		path = args[0]
	}
	ctx, stop := interruptible(ctx, judge)
	defer stop()
	if o.showPrompt {
		return a.showPrompt(ctx, judge, path)
	}
	if judge.Model != nil {
		limit := settings.ModelTimeout
		if judge.Verifier != nil {
			limit += settings.VerifyTimeout
		}
		limit += judge.Rules.Timeout
		ctx, stop = context.WithTimeout(ctx, limit)
		defer stop()
	}
	c, err := a.readTranscript(ctx, judge, path)
	var v verdict.Verdict
	if err == nil {
		v = judge.Decide(ctx, c).Verdict
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return errInterrupted
	}
	if err != nil {
		return err
	}
	return a.printVerdict(v, o.json)
}

func (a *app) readTranscript(ctx context.Context, judge pipeline.Judge, path string) (*transcript.Conversation, error) {
	if path != stdinPath {
		return transcript.ReadFile(ctx, path, judge.ReadOptions())
	}
	c, err := transcript.Read(ctx, a.stdin, judge.ReadOptions())
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return c, nil
}

// interruptible ends ctx at Ctrl-C, if judge may start commands: their process
// groups don't get the terminal's signals.
func interruptible(ctx context.Context, judge pipeline.Judge) (context.Context, context.CancelFunc) {
	if judge.IsQuick() {
		return ctx, func() {}
	}
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// unasked stands in for a model, so that as much is read as one would be given.
type unasked struct{ model.Model }

func (a *app) showPrompt(ctx context.Context, judge pipeline.Judge, path string) error {
	judge.Model = unasked{}
	c, err := a.readTranscript(ctx, judge, path)
	if err != nil {
		return err
	}
	judge.Model = nil
	r := judge.Decide(ctx, c)
	if !r.Open {
		a.note(fmt.Sprintf("this prompt would not be sent, since the checks settle the stop as %s", r.Verdict.Status))
	}
	return a.print(consult.Question(r.Ledger, r.Ruling, judge.ContextBytes).String())
}

func (a *app) printVerdict(v verdict.Verdict, asJSON bool) (err error) {
	if asJSON {
		err = a.printJSON(v)
	} else {
		err = a.print(a.terminal().Verdict(v))
	}
	if err == nil && v.Decision == verdict.Continue {
		return exitContinue
	}
	return err
}
