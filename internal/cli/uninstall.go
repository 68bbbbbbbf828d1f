package cli

import (
	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/host"
)

func (a *app) uninstallCommand() *cobra.Command {
	var f wiringFlags
	cmd := &cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Take the hook out of agent hosts",
		Long: `Remove doneyet's stop hook from the settings of each host named, or of every host.
Nothing else in a settings file changes, and the decision log stays.`,
		RunE: func(_ *cobra.Command, names []string) error { return a.uninstall(names, f) },
	}
	f.add(cmd)
	return cmd
}

func (a *app) uninstall(names []string, f wiringFlags) error {
	m := host.Local(a.getenv)
	hosts, o, err := a.wiringTargets(m, names, f)
	if err != nil {
		return err
	}
	anywhere, failed := false, false
	for _, h := range hosts {
		found, err := a.uninstallFrom(h, m, o, f)
		anywhere = anywhere || found
		if err != nil {
			failed = true
			a.exitCode(explainWiring(err, f.again("uninstall", h)))
		} else if !found && len(names) > 0 {
			a.say("%s: not installed", h.Title)
		}
	}
	switch {
	case failed:
		return exitStatus(exitFailure)
	case f.dryRun:
		a.say("\nNothing was changed.")
	case !anywhere && len(names) == 0:
		a.say("The hook is not installed in any host.")
	}
	return nil
}

func (a *app) uninstallFrom(h *host.Host, m host.Machine, o host.Options, f wiringFlags) (found bool, err error) {
	if o.Project == "" && h.HasPlugin(m) {
		found = true
		a.say("%s: has the doneyet plugin, which its own plugin command removes", h.Title)
	}
	changes, err := h.Uninstall(m, o)
	for _, c := range changes {
		if !c.Empty() && err == nil {
			found, err = true, a.change(h, c, h.Root(m, o), "removed the hook from", f)
		}
	}
	return found, err
}
