package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const exitContinue exitStatus = 1

type checkOptions struct {
	judgeFlags
	unattended, json, showPrompt bool
}

func (a *app) checkCommand() *cobra.Command {
	var o checkOptions
	cmd := &cobra.Command{
		Use:   "check [FILE|-]",
		Short: "Judge the stop at the end of a transcript, and show why",
		Long: `Judge the stop at the end of a transcript, and show the evidence. The format is
detected. Nothing is changed on disk, except by a verifier that you name.

The exit code is 0 if the agent may stop, 1 if it should continue, and 2 on an error.`,
		Example: `  doneyet check examples/transcripts/false-claim.jsonl
  doneyet check --json --unattended - < messages.json
  doneyet check --verify 'go test ./...' session.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.check(cmd.Context(), args, o) },
	}
	o.add(cmd)
	o.addVerify(cmd)
	cmd.Flags().BoolVar(&o.unattended, "unattended", false, "nobody is there to answer the agent's questions")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the verdict as JSON")
	cmd.Flags().BoolVar(&o.showPrompt, "show-prompt", false, "print what a model would be sent, and send nothing")
	return cmd
}

func (a *app) check(ctx context.Context, args []string, o checkOptions) error {
	if len(args) == 0 && isTerminal(a.stdin) {
		return hintError{errors.New("no transcript was given"), `run "doneyet check FILE", or pipe one in; "doneyet audit" finds your past sessions`}
	}
	settings, err := a.settings(".", o.judgeFlags)
	if err != nil {
		return err
	}
	a.note(settings.Notes...)
	judge, err := a.judgeWithState(settings, ".", "")
	if err != nil {
		return err
	}
	judge.Unattended = o.unattended
	conversation, err := a.readTranscript(ctx, args, judge.ReadOptions())
	if err != nil {
		return err
	}
	if judge.Model != nil || judge.Verifier != nil {
		// Their process groups don't get the terminal's signals.
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	v := judge.Decide(ctx, conversation).Verdict
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return a.printVerdict(v, o.json)
}

func (a *app) readTranscript(ctx context.Context, args []string, o transcript.Options) (*transcript.Conversation, error) {
	if len(args) > 0 && args[0] != "-" {
		return transcript.ReadFile(ctx, args[0], o)
	}
	c, err := transcript.Read(ctx, a.stdin, o)
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return c, nil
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
