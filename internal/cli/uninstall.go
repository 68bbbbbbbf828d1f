package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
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
	chosen, o, err := a.wiringTargets(m, names, f)
	if err != nil {
		return err
	}
	anywhere, failed := false, false
	for _, h := range chosen {
		found, err := a.uninstallFrom(h, m, o, f)
		anywhere = anywhere || found
		if err != nil {
			failed = true
			a.exitCode(explainWiring(err, f.again("uninstall", h)))
		} else if !found && len(names) > 0 {
			a.say("%s: not installed", h.Title)
		}
		anywhere = a.sayWhatRemains(h, m, o) || anywhere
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
			found, err = true, a.change(h.Title, c, h.Root(m, o), "removed the hook from", f)
		}
	}
	return found, err
}

// sayWhatRemains tells of an entry in this project, which outlasts the user's own.
func (a *app) sayWhatRemains(h *host.Host, m host.Machine, o host.Options) bool {
	project := config.ProjectRoot(".")
	if o.Project != "" || host.SameFile(project, m.Home()) {
		return false
	}
	o.Project = project
	entries, _ := h.Entries(m, o) // A file that can't be read has no entry that works.
	i := slices.IndexFunc(entries, func(e host.Entry) bool { return !e.Plugin })
	if i >= 0 {
		a.say("%s: still has the hook in %s; %q removes that", h.Title, entries[i].Path, wiringFlags{project: true}.again("uninstall", h))
	}
	return i >= 0
}
