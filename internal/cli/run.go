package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/drive"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/report"
	"github.com/doneyet-dev/doneyet/internal/store/file"
	"github.com/doneyet-dev/doneyet/internal/text"
)

type runOptions struct {
	judgeFlags
	host, transcript  string
	checklist, report string
	limits            budget.Limits
	rounds            int
	timeout           time.Duration
	json              bool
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
  doneyet run --checklist tasks.md --timeout 8h --report report.md -- claude -p 'Work through tasks.md'
  doneyet run --timeout 30m --json -- codex exec -s workspace-write < task.md`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args, o) },
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	o.add(cmd)
	o.addVerify(cmd)
	flags.IntVar(&o.rounds, "max-rounds", 0, "the most `times` that the agent runs (default: until the nudges run out)")
	flags.IntVar(&o.limits.PerObjective, "max-nudges", 0, "the most `times` that it is sent back, besides those that it earns (default: the max_nudges setting)")
	flags.IntVar(&o.limits.PerGap, "max-per-gap", 0, "the most `times` that it is sent back for the same thing (default: the max_per_gap setting)")
	flags.StringVar(&o.checklist, "checklist", "", "a Markdown `file` of tasks: go on until they are done")
	flags.StringVar(&o.report, "report", "", "a `file` to write the summary to, as Markdown")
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
	case o.limits.PerObjective < 0 || o.limits.PerGap < 0:
		return errors.New("--max-nudges and --max-per-gap cannot be negative")
	case o.report != "" && host.SameFile(o.report, o.checklist):
		return errors.New("the report would overwrite the checklist")
	}
	if err := probeReport(o.report); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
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
	return a.printSummary(driver.Run(ctx), o)
}

// probeReport finds out now what would otherwise fail in the morning, and leaves no trace.
func probeReport(path string) error {
	if path == "" {
		return nil
	}
	_, missing := os.Lstat(path)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, reportMode)
	if err != nil {
		return err
	}
	if missing != nil {
		defer os.Remove(path)
	}
	return f.Close()
}

const reportMode = 0o666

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
		VerifyCommand: settings.Verify, VerifyDir: cmp.Or(settings.VerifyDir, dir), Except: []string{o.transcript, o.report},
	}
	if o.checklist != "" {
		if d.Checklist, err = drive.ReadChecklist(o.checklist); err != nil {
			return d, err
		}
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
		d.Log, d.Except = file.New(state), append(d.Except, state)
	}
	// A gate takes no remembered result from the verifier.
	d.Judge, err = a.judgeWithState(settings, dir, "")
	d.Judge.Limits = budget.Limits{PerGap: cmp.Or(o.limits.PerGap, settings.MaxPerGap), PerObjective: cmp.Or(o.limits.PerObjective, settings.MaxNudges)}
	d.Judge = a.inProject(d.Judge, settings, dir)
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
	if r.WaitMilliseconds > 0 {
		a.status("waiting %s, and then resuming the session", (time.Duration(r.WaitMilliseconds) * time.Millisecond).Round(time.Second))
	}
}

func (a *app) printSummary(s drive.Summary, o runOptions) error {
	fmt.Fprintf(a.stderr, "\n%s\n", a.terminalOf(a.stderr).Run(s))
	rounds, session := "rounds", ""
	if len(s.Rounds) == 1 {
		rounds = "round"
	}
	if s.Session != "" {
		session = fmt.Sprintf(" (%s session %s)", s.Host, s.Session)
	}
	took := (time.Duration(s.Milliseconds) * time.Millisecond).Round(100 * time.Millisecond)
	a.status("%s after %d %s in %s%s", s.Status, len(s.Rounds), rounds, took, session)
	var reportErr, jsonErr error
	if o.report != "" {
		reportErr = os.WriteFile(o.report, []byte(report.RunMarkdown(s)), reportMode)
	}
	if o.json {
		jsonErr = a.printJSON(s)
	}
	if err := errors.Join(reportErr, jsonErr); err != nil {
		return err
	}
	return exitStatus(s.ExitCode)
}

// status puts its own words first on every line, so that quoted text can't pose as a CI system's command.
func (a *app) status(format string, args ...any) {
	lines := strings.TrimSpace(text.Printable(fmt.Sprintf(format, args...)))
	fmt.Fprintln(a.stderr, "doneyet:", strings.ReplaceAll(lines, "\n", "\ndoneyet: │ "))
}
