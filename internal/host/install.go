package host

import (
	"errors"
	"fmt"
	"slices"
)

// PluginPrefix begins the name under which a host lists the repository's plugin.
const PluginPrefix = "doneyet@"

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
	// Background adds an entry that asks a model without holding up the prompt, where a host can run one.
	Background bool
}

// A Wiring is one way of putting the hook into a host.
type Wiring interface {
	Install(Options) ([]Change, error)
	Uninstall(Options) ([]Change, error)
	Entries(Options) ([]Entry, error)
}

// Install works out what wires the hook into h. It writes nothing.
func (h *Host) Install(m Machine, o Options) ([]Change, error) {
	return h.Wiring(m, o.Project).Install(o)
}

// Uninstall works out what takes the hook out of h. It writes nothing.
func (h *Host) Uninstall(m Machine, o Options) ([]Change, error) {
	return h.Wiring(m, o.Project).Uninstall(o)
}

// Entries returns the calls of the hook that h has in one place. The user's
// include that of the repository's plugin.
func (h *Host) Entries(m Machine, o Options) ([]Entry, error) {
	entries, err := h.Wiring(m, o.Project).Entries(o)
	for i := range entries {
		entries[i].Project = o.Project
	}
	if o.Project == "" && h.HasPlugin(m) {
		program := m.LookPath("doneyet")
		entries = append(entries, Entry{
			Path: h.Folder(m), Plugin: true,
			Command: "doneyet hook", Program: program, Timeout: Timeout,
		})
	}
	return entries, err
}

// ReportsSubagents reports whether h can have its subagents' stops judged.
func (h *Host) ReportsSubagents(m Machine) bool {
	l, ok := h.Wiring(m, "").(HookList)
	return ok && l.SubagentEvent != ""
}

// JudgesInBackground reports whether h runs a background entry in project that
// will see each stop as every other entry does.
func (h *Host) JudgesInBackground(m Machine, program, project string) bool {
	own, _ := h.Entries(m, Options{Program: program}) // A file that can't be read has no entry that works.
	shared, _ := h.Entries(m, Options{Program: program, Project: project})
	entries := slices.DeleteFunc(append(own, shared...), func(e Entry) bool { return e.Subagent })
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Background && SameFile(e.Program, program) })
	return i >= 0 && !slices.ContainsFunc(entries, func(e Entry) bool { return e.additions != entries[i].additions })
}

// HasPlugin reports whether the repository's plugin is enabled in h.
func (h *Host) HasPlugin(m Machine) bool { return h.PluginEnabled != nil && h.PluginEnabled(m) }

// Obstacle says why h would not run e, or returns nil if nothing shows a reason.
func (h *Host) Obstacle(m Machine, e Entry) *Problem {
	if h.FindObstacle == nil {
		return nil
	}
	return h.FindObstacle(m, e)
}

// AfterInstall says what is left for the user to do.
func (h *Host) AfterInstall(o Options) []string {
	var steps []string
	if h.Advice != "" {
		steps = append(steps, h.Advice)
	}
	if o.Project != "" && h.ProjectAdvice != "" {
		steps = append(steps, h.ProjectAdvice)
	}
	return steps
}

// Place is the path of a file in a project's folder, or else in the user's.
func (m Machine) Place(project, projectFolder, userFolder, name string) string {
	if project != "" {
		return m.Join(project, projectFolder+"/"+name)
	}
	return m.Join(userFolder, name)
}

// SwitchedOff is the obstacle of a setting that turns all hooks off.
func SwitchedOff(setting string) func(Machine, Entry) *Problem {
	return func(_ Machine, e Entry) *Problem {
		if !ReadSettings(e.Path).Flag(setting) {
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
	return h.Folder(m)
}
