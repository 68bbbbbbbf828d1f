package cli

import (
	"errors"
	"fmt"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/jsonedit"
	"github.com/doneyet-dev/doneyet/internal/text"
)

// wiringFlags are those of install and uninstall.
type wiringFlags struct{ project, dryRun bool }

func (f *wiringFlags) add(cmd *cobra.Command) {
	cmd.ValidArgs = hosts.Names()
	cmd.Flags().BoolVar(&f.project, "project", false, "change this project's settings instead of the user's")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the changes as a diff, and make none")
}

func (f wiringFlags) again(verb string, h *host.Host) string {
	if f.project {
		return "doneyet " + verb + " " + h.Name + " --project"
	}
	return "doneyet " + verb + " " + h.Name
}

// wiringTargets returns the hosts named, or all of them, and where to wire them.
func (a *app) wiringTargets(m host.Machine, names []string, f wiringFlags) (chosen []*host.Host, o host.Options, err error) {
	if chosen, err = hostsNamed(names); err != nil {
		return nil, o, err
	}
	if len(names) == 0 {
		if chosen = hosts.All(); m.Home() == "" && !f.project {
			return nil, o, explainWiring(host.ErrNoHome, "")
		}
	}
	if f.project {
		o.Project = config.ProjectRoot(".")
	}
	o.Program, err = program(m)
	return chosen, o, err
}

func hostsNamed(names []string) ([]*host.Host, error) {
	var chosen []*host.Host
	for _, name := range names {
		h, err := hosts.Named(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, h)
	}
	return chosen, nil
}

// change makes c and says so, or in a dry run shows it.
func (a *app) change(title string, c host.Change, keep, done string, f wiringFlags) error {
	if f.dryRun {
		a.say("%s: would change %s", title, c.Path)
		return a.print(text.Printable(udiff.Unified(c.Path, c.Path, string(text.UTF8(c.Old)), string(text.UTF8(c.New)))))
	}
	if err := c.Apply(keep); err != nil {
		return err
	}
	a.say("%s: %s %s", title, done, c.Path)
	return nil
}

func explainWiring(err error, command string) error {
	if errors.Is(err, host.ErrNoHome) {
		return hintError{err, "set HOME, or use --project"}
	}
	if errors.Is(err, host.ErrReadOnly) {
		return hintError{err, fmt.Sprintf("it was left alone; make it writable and run %q again, or add --dry-run to see the change and make it yourself", command)}
	}
	if _, ok := errors.AsType[*jsonedit.Error](err); ok {
		return hintError{err, fmt.Sprintf("fix the syntax, then run %q again", command)}
	}
	return hintError{err, fmt.Sprintf("the file is as it was; mend the cause, then run %q again", command)}
}

// say prints one line of a command's account of what it did.
func (a *app) say(format string, args ...any) {
	fmt.Fprintln(a.stdout, text.Printable(fmt.Sprintf(format, args...)))
}
