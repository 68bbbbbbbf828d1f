package host

import (
	"errors"
	"fmt"
)

// pluginPrefix begins the name under which a host lists the repository's plugin.
const pluginPrefix = "doneyet@"

// ErrNoHome means that the user's settings cannot be found.
var ErrNoHome = errors.New("there is no home folder")

// Options say what to wire in, and where.
type Options struct {
	// Program is the absolute path of doneyet.
	Program string
	// Project is the root of a project, or "" for the user's own settings.
	Project string
	// Subagents adds an entry for subagents' stops, where a host reports them.
	Subagents bool
}

// A wiring is one way of putting the hook into a host.
type wiring interface {
	install(Options) ([]Change, error)
	uninstall(Options) ([]Change, error)
	entries(Options) ([]Entry, error)
}

// Install works out what wires the hook into h. It writes nothing.
func (h *Host) Install(m Machine, o Options) ([]Change, error) {
	return h.wiring(m, o.Project).install(o)
}

// Uninstall works out what takes the hook out of h. It writes nothing.
func (h *Host) Uninstall(m Machine, o Options) ([]Change, error) {
	return h.wiring(m, o.Project).uninstall(o)
}

// Entries returns the calls of the hook that h has in one place. The user's
// include that of the repository's plugin.
func (h *Host) Entries(m Machine, o Options) ([]Entry, error) {
	entries, err := h.wiring(m, o.Project).entries(o)
	for i := range entries {
		entries[i].Project = o.Project
	}
	if o.Project == "" && h.HasPlugin(m) {
		program := m.LookPath("doneyet")
		entries = append(entries, Entry{
			Path: h.folder(m), Plugin: true,
			Command: "doneyet hook", Program: program, Timeout: Timeout,
		})
	}
	return entries, err
}

// ReportsSubagents reports whether h can have its subagents' stops judged.
func (h *Host) ReportsSubagents(m Machine) bool {
	l, ok := h.wiring(m, "").(hookList)
	return ok && l.subagentEvent != ""
}

// HasPlugin reports whether the repository's plugin is enabled in h.
func (h *Host) HasPlugin(m Machine) bool { return h.hasPlugin != nil && h.hasPlugin(m) }

// Obstacle says why h would not run e, or returns nil if nothing shows a reason.
func (h *Host) Obstacle(m Machine, e Entry) *Problem {
	if h.obstacle == nil {
		return nil
	}
	return h.obstacle(m, e)
}

// AfterInstall says what is left for the user to do.
func (h *Host) AfterInstall(o Options) []string {
	var steps []string
	if h.afterInstall != "" {
		steps = append(steps, h.afterInstall)
	}
	if o.Project != "" && h.afterProjectInstall != "" {
		steps = append(steps, h.afterProjectInstall)
	}
	return steps
}

// place is the path of a file in a project's folder, or else in the user's.
func (m Machine) place(project, projectFolder, userFolder, name string) string {
	if project != "" {
		return m.join(project, projectFolder+"/"+name)
	}
	return m.join(userFolder, name)
}

// switchedOff is the obstacle of a setting that turns all hooks off.
func switchedOff(setting string) func(Machine, Entry) *Problem {
	return func(_ Machine, e Entry) *Problem {
		if !readSettings(e.Path).flag(setting) {
			return nil
		}
		return &Problem{"hooks are switched off in " + e.Path, fmt.Sprintf("remove %q from it", setting)}
	}
}

// Root is the folder that h's files for o lie in, which uninstalling leaves.
func (h *Host) Root(m Machine, o Options) string {
	if o.Project != "" {
		return o.Project
	}
	return h.folder(m)
}
