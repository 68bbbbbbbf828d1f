package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/drive"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/text"
)

type runOptions struct {
	judgeFlags
	host, transcript string
	rounds           int
	timeout          time.Duration
	json             bool
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:   "run [flags] -- AGENT [ARG...]",
		Short: "Drive a headless agent until the work is done",
		Long: `Run a headless agent, judge its stop, and resume its conversation with the next
step until the work is done. Nothing is installed into the agent's settings.

AGENT is claude, codex exec, gemini, opencode run, copilot, qwen or pi. Any other
command writes its conversation to $DONEYET_TRANSCRIPT, and is run again with
each next step on standard input.

The exit code is 0 when the work is done, 1 if doneyet gave up, 2 on an error,
3 if a person is needed, and 4 if doneyet cannot tell.`,
		Example: `  doneyet run --verify 'go test ./...' -- claude -p 'Fix the failing tests' --permission-mode acceptEdits
  doneyet run --timeout 30m --json -- codex exec -s workspace-write < task.md`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args, o) },
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	o.add(cmd)
	o.addVerify(cmd)
	flags.IntVar(&o.rounds, "max-rounds", 0, "the most `times` that the agent runs (default: until the nudges run out)")
	flags.DurationVar(&o.timeout, "timeout", 0, "the time limit for the whole run, such as 45m (default: none)")
	flags.StringVar(&o.host, "host", "", "the `name` of the host that AGENT wraps")
	flags.StringVar(&o.transcript, "transcript", "", "the `file` in which any other command keeps its conversation")
	flags.BoolVar(&o.json, "json", false, "print a summary as JSON, and send the agent's output to standard error")
	return cmd
}

func (a *app) run(ctx context.Context, argv []string, o runOptions) error {
	switch {
	case len(argv) == 0:
		return hintError{errors.New("no agent was given"), `put its command last, as in: doneyet run -- claude -p "Fix the tests"`}
	case o.rounds < 0 || o.timeout < 0:
		return errors.New("--max-rounds and --timeout cannot be negative")
	}
	driver, err := a.driver(o)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "doneyet-run-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	driver.Agent, err = drive.Open(drive.Spec{Argv: argv, Host: o.host, Transcript: o.transcript, Scratch: scratch, Machine: host.Local(a.getenv)})
	if err != nil {
		return err
	}
	signals, stop := catchSignals()
	defer stop()
	driver.Signals = signals
	return a.printSummary(driver.Run(ctx), o.json)
}

func (a *app) driver(o runOptions) (drive.Driver, error) {
	dir, err := os.Getwd()
	if err != nil {
		return drive.Driver{}, err
	}
	settings, err := a.settings(dir, o.judgeFlags)
	if err != nil {
		return drive.Driver{}, err
	}
	a.note(settings.Notes...)
	d := drive.Driver{
		ModelTimeout: settings.ModelTimeout, Rounds: o.rounds, Timeout: o.timeout, Observe: settings.Mode == "observe",
		Stdout: a.stdout, Stderr: a.stderr, Project: config.ProjectRoot(dir), Report: a.printRound,
	}
	if o.json {
		d.Stdout = a.stderr
	}
	// An agent that found a terminal there would start its interface.
	if !isTerminal(a.stdin) {
		d.Stdin = a.stdin
	}
	if state, err := config.StateDir(a.getenv); err != nil {
		a.note("decisions will not be logged: " + err.Error())
	} else {
		d.Log = file.New(state)
	}
	// A gate takes no remembered result from the verifier.
	d.Judge, err = a.judgeWithState(settings, dir, "")
	return d, err
}

// catchSignals leaves alone those that are ignored, as under nohup.
func catchSignals() (signals chan os.Signal, stop func()) {
	signals = make(chan os.Signal, 2)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	// A closed output must fail the write, not end doneyet before the agent.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	return signals, func() {
		signal.Stop(signals)
		signal.Stop(brokenPipes)
	}
}

func (a *app) printRound(r drive.Round) {
	v := r.Verdict
	a.status("round %d: %s: %s", r.Number, v.Status, v.Reason)
	for _, line := range [][2]string{{"warning", v.Warning}, {"note", v.Note}, {"next step", v.NextStep}} {
		if line[1] != "" {
			a.status("%s: %s", line[0], line[1])
		}
	}
}

func (a *app) printSummary(s drive.Summary, asJSON bool) error {
	rounds, session := "rounds", ""
	if len(s.Rounds) == 1 {
		rounds = "round"
	}
	if s.Session != "" {
		session = fmt.Sprintf(" (%s session %s)", s.Host, s.Session)
	}
	took := (time.Duration(s.Milliseconds) * time.Millisecond).Round(100 * time.Millisecond)
	a.status("%s after %d %s in %s%s", s.Status, len(s.Rounds), rounds, took, session)
	if asJSON {
		if err := a.printJSON(s); err != nil {
			return err
		}
	}
	return exitStatus(s.ExitCode)
}

// status keeps to one line, so that quoted text can't pose as a CI system's command.
func (a *app) status(format string, args ...any) {
	fmt.Fprintln(a.stderr, "doneyet:", strings.Join(strings.Fields(text.Printable(fmt.Sprintf(format, args...))), " "))
}
