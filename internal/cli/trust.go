package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/text"
)

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Approve this project's " + config.ProjectFileName,
		Long: `Show this project's settings, and ask whether they may take effect. Any later
edit withdraws the approval. This needs a terminal, so that a script or an
agent's tool call doesn't approve for you.`,
		Args: atMost(0),
		RunE: func(*cobra.Command, []string) error { return a.trust(revoke) },
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw the approval")
	return cmd
}

func (a *app) trust(revoke bool) error {
	file, found := config.FindProjectFile(a.getenv, ".")
	if !found {
		return hintError{fmt.Errorf("this project has no %s", config.ProjectFileName), "create one at " + config.ProjectRoot(".")}
	}
	// Revoking needs a terminal too: it silences the note about a deleted file.
	if !isTerminal(a.stdin) {
		return hintError{errors.New("trust needs a person at a terminal"), "in CI, use flags or DONEYET_* variables instead"}
	}
	path := text.Printable(file.Path)
	switch {
	case revoke:
		if err := file.Revoke(); err != nil {
			return err
		}
		return a.print(path + " is not trusted.\n")
	case file.Standing == config.Deleted:
		return hintError{fmt.Errorf("%s is gone", path), `restore it, or run "doneyet trust --revoke"`}
	}
	return a.approve(file)
}

func (a *app) approve(file config.ProjectFile) error {
	entries, err := file.Entries()
	if err != nil {
		return hintError{err, `fix the file, then run "doneyet trust" again`}
	}
	if err := a.print(a.terminal().ProjectFile(file, entries)); err != nil {
		return err
	}
	if file.Standing == config.Trusted {
		return a.print("\nYou have already trusted it.\n")
	}
	if !a.confirm("\nTrust this file?") {
		fmt.Fprintln(a.stdout, "Not trusted.")
		return exitStatus(1)
	}
	if err := file.Trust(); err != nil {
		return err
	}
	return a.print("Trusted, until the file changes.\n")
}

// confirm asks a question whose default answer is no.
func (a *app) confirm(question string) bool {
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is a no
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
