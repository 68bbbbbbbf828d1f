package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
)

func (a *app) installCommand() *cobra.Command {
	var f wiringFlags
	var spec string
	cmd := &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Wire the hook into agent hosts",
		Long: `Add doneyet's stop hook to the settings of each host named, or of every host found
on this machine. Nothing else in a settings file changes. Run it again after moving
doneyet, and the entries follow.

At a terminal it also offers to switch on a model, if none is set.

Hosts: ` + strings.Join(hosts.Names(), ", ") + ".",
		Example: "  doneyet install\n  doneyet install claude codex --project\n  doneyet install --model cli:claude\n  doneyet install --dry-run",
		RunE:    func(_ *cobra.Command, names []string) error { return a.install(names, spec, f) },
	}
	f.add(cmd)
	cmd.Flags().StringVar(&spec, "model", "", "set the `spec` of a model to consult, such as cli:claude or off, without asking")
	return cmd
}

func (a *app) install(names []string, spec string, f wiringFlags) error {
	m := host.Local(a.getenv)
	chosen, o, err := a.wiringTargets(m, names, f)
	if err != nil {
		return err
	}
	if strings.Contains(filepath.ToSlash(o.Program), "/go-build") && filepath.Base(filepath.Dir(o.Program)) == "exe" {
		return hintError{errors.New(`this doneyet is a temporary file of "go run"`), `run "go install ./cmd/doneyet", then "doneyet install"`}
	}
	if len(names) == 0 {
		if chosen = slices.DeleteFunc(chosen, func(h *host.Host) bool { return !h.Present(m) }); len(chosen) == 0 {
			return hintError{errors.New("found no agent host on this machine"), `name one, as in "doneyet install claude": ` + strings.Join(hosts.Names(), ", ")}
		}
	}
	settings, err := a.settings(".", judgeFlags{})
	if err != nil {
		a.note("no stop will be judged until this is mended: " + err.Error())
	} else if spec == "" && settings.Origins["model"] == "" && !f.dryRun && isTerminal(a.stdin) {
		spec = a.offerModel(m)
	}
	if spec != "" {
		if err := a.setModel(spec, f); err != nil {
			return err
		}
		_ = settings.Set("model", spec, "--model") // It has been checked.
	}
	o.Subagents, o.Background = settings.Subagents, settings.Model != "" && settings.Model != config.Off

	failed := false
	for _, h := range chosen {
		if len(names) == 0 && h.HasPlugin(m) {
			a.say("%s: already has the doneyet plugin", h.Title)
		} else if err := a.installIn(h, m, o, f); err != nil {
			failed = true
			a.exitCode(explainWiring(err, f.again("install", h)))
		}
	}
	switch {
	case failed:
		return exitStatus(exitFailure)
	case f.dryRun:
		a.say("\nNothing was changed.")
	default:
		a.sayWhatNext(o)
	}
	return nil
}

func (a *app) installIn(h *host.Host, m host.Machine, o host.Options, f wiringFlags) error {
	changes, err := h.Install(m, o)
	if err != nil {
		return err
	}
	verb := "added the hook to"
	if before, _ := h.Entries(m, o); len(before) > 0 && !before[0].Plugin {
		verb = "updated the hook in"
	}
	if !slices.ContainsFunc(changes, func(c host.Change) bool { return !c.Empty() }) {
		a.say("%s: already installed in %s", h.Title, changes[0].Path)
		return nil
	}
	for _, c := range slices.DeleteFunc(changes, host.Change.Empty) {
		if err := a.change(h.Title, c, "", verb, f); err != nil {
			return err
		}
	}
	if !f.dryRun {
		for _, step := range h.AfterInstall(o) {
			a.say("  %s", step)
		}
	}
	return nil
}

func (a *app) sayWhatNext(o host.Options) {
	if o.Project != "" {
		a.say("\nThese entries name %s. Commit them only if that path suits everyone.", o.Program)
	}
	a.say(`
Next, try:
  doneyet doctor    check that each host is wired, trusted and answering
  doneyet audit     see what doneyet would have said of your past sessions
  doneyet log       see its decisions, once an agent has stopped

"doneyet pause" switches the nudges off.`)
	if path, err := config.UserFile(a.getenv); err == nil {
		a.say(`To have them logged and not sent, put mode = "observe" in %s`, path)
	}
}

// program is the path by which hosts should call this executable. One that is
// on the PATH is preferred, because a package manager keeps that link across upgrades.
func program(m host.Machine) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot tell where doneyet itself is: %w", err)
	}
	called, _ := filepath.Abs(os.Args[0]) // An empty path matches nothing.
	for _, path := range []string{m.LookPath("doneyet"), called} {
		if host.SameFile(path, self) {
			return path, nil
		}
	}
	return self, nil
}
