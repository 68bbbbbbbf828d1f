// Package cli is the doneyet command line. Nothing below it prints or exits.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/version"
)

const exitFailure = 2

// app is what the commands know of the outside.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
}

// exitStatus ends the program with a code and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// hintError is an error with the step that fixes it.
type hintError struct {
	error
	hint string
}

func (e hintError) Unwrap() error { return e.error }

// Main runs the command line and returns the exit code.
func Main() int {
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}
	args := os.Args[1:]
	// Hosts read exit code 2 as "block", so the hook never meets cobra's errors.
	if len(args) > 0 && args[0] == "hook" {
		return a.hook(args[1:])
	}
	root := a.rootCommand()
	root.SetArgs(args)
	return a.exitCode(root.ExecuteContext(context.Background()))
}

func (a *app) rootCommand() *cobra.Command {
	cobra.MousetrapHelpText = ""
	root := &cobra.Command{
		Use:   "doneyet",
		Short: "Send an AI agent back to work when it stops too early",
		Example: `  doneyet audit      see where your agents stopped early, changing nothing
  doneyet install    have them sent back from now on`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(usageError)
	cobra.EnableCommandSorting = false
	addGroup(root, "Judge transcripts:", a.auditCommand(), a.checkCommand(), a.evalCommand())
	addGroup(root, "Keep agents at work:", a.installCommand(), a.uninstallCommand(), a.runCommand(), a.proxyCommand(), a.pauseCommand(), a.resumeCommand(), a.trustCommand())
	addGroup(root, "See what it does:", a.doctorCommand(), a.logCommand(), a.explainCommand())
	addGroup(root, "Correct it:", a.wrongCommand(), a.missedCommand())
	root.AddCommand(a.hookCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

func usageError(cmd *cobra.Command, err error) error {
	return hintError{err, fmt.Sprintf("see %q", cmd.CommandPath()+" --help")}
}

// atMost names the first argument too many.
func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > n {
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[n]))
		}
		return nil
	}
}

func (a *app) exitCode(err error) int {
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintf(a.stderr, "doneyet: error: %s\n", text.Printable(err.Error()))
	if hinted, ok := errors.AsType[hintError](err); ok {
		fmt.Fprintf(a.stderr, "doneyet: hint: %s\n", text.Printable(hinted.hint))
	}
	return exitFailure
}
