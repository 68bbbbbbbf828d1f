package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/hook"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
)

type hookFlags struct {
	judgeFlags
	host                   string
	unattended, background bool
}

// hookCommand is there for help and completion: Main calls hook itself.
func (a *app) hookCommand() *cobra.Command { return a.hookCommandWith(new(hookFlags)) }

func (a *app) hookCommandWith(f *hookFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer a host whose agent has stopped",
		Long: `Hosts call this command; "doneyet install" tells them to. It reads the host's
payload on standard input and writes the reply on standard output.

It always exits with 0, but for 75 when --background wakes the agent. If anything
goes wrong, the agent may stop, and the user is shown a note.
To judge a transcript yourself, use "doneyet check".`,
		Run: func(*cobra.Command, []string) { a.answer(f, nil) },
	}
	f.add(cmd)
	f.addVerify(cmd)
	cmd.Flags().StringVar(&f.host, "host", "", "the caller's `name`, if its payload is not to tell: "+strings.Join(hosts.Names(), ", "))
	cmd.Flags().BoolVar(&f.unattended, "unattended", false, "nobody is there to answer a question")
	cmd.Flags().BoolVar(&f.background, "background", false, "be the entry that Claude Code does not wait for")
	return cmd
}

func (a *app) hook(args []string) (exitCode int) {
	// A crash that cannot be recovered would exit with 2, which hosts take for a block.
	debug.SetTraceback("crash")
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") || len(args) == 0 && isTerminal(a.stdin) {
		root := a.rootCommand()
		root.SetArgs([]string{"help", "hook"})
		_ = root.Execute() // The command exists.
		return 0
	}
	if a.getenv(model.NestedEnv) == "1" {
		hook.Dismiss(a.stdin)
		return 0
	}
	var f hookFlags
	var err error
	if len(args) > 0 {
		cmd := a.hookCommandWith(&f)
		if err = cmd.ParseFlags(args); err == nil && cmd.Flags().NArg() > 0 {
			err = fmt.Errorf("unexpected argument %q", cmd.Flags().Arg(0))
		}
	}
	return a.answer(&f, err)
}

// answer runs the hook. A mistake in the flags is reported like any other
// failure, so that the note takes the form that the calling host shows.
func (a *app) answer(f *hookFlags, mistake error) (exitCode int) {
	// Caught, SIGPIPE cannot end the hook; ignored, it would be so for a verifier too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	h := hook.Hook{
		Machine: host.Local(a.getenv),
		Settings: func(dir string) (config.Settings, error) {
			s, err := a.settings(dir, f.judgeFlags)
			return s, cmp.Or(mistake, err)
		},
		Judge: func(s config.Settings, dir string) (pipeline.Judge, error) {
			j, err := a.judge(s, dir)
			j.Unattended = f.unattended
			return j, err
		},
	}
	if f.host != "" && mistake == nil {
		h.Host, mistake = hosts.Named(f.host)
	}
	h.Program, _ = os.Executable() // Without it, no stop is left to the background.
	if f.background {
		nudge := h.AnswerInBackground(ctx, a.stdin)
		if nudge == "" {
			return 0
		}
		_, _ = io.WriteString(a.stderr, nudge)
		return host.WakeCode
	}
	stdout, stderr := h.Answer(ctx, a.stdin)
	_, _ = io.WriteString(a.stderr, stderr)
	_, _ = io.WriteString(a.stdout, stdout)
	return 0
}
