package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
	"github.com/doneyet-dev/doneyet/internal/jsonedit"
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

// An Entry is one installed call of the hook.
type Entry struct {
	// Path is the file that holds it. A Plugin's entry has nothing else.
	Path   string
	Plugin bool
	// Command is what the host runs, and Program the file which that names.
	Command, Program string
	// Argv runs Command as the host would.
	Argv []string
	// Timeout is 0 where the host's default applies.
	Timeout  time.Duration
	Subagent bool
	// Customised means that the user has added variables or flags.
	Customised bool

	// group and index place the entry in its event's list.
	group, index int
}

// A Problem is something that keeps the hook from working, with its fix.
type Problem struct {
	What string `json:"problem"`
	Fix  string `json:"fix"`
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
	if o.Project == "" && h.HasPlugin(m) {
		entries = append(entries, Entry{Path: h.folder(m), Plugin: true})
	}
	return entries, err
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

// A Change is one file's content before and after. Nil means no file.
type Change struct {
	Path     string
	Old, New []byte
}

// Empty reports whether c leaves the file as it is.
func (c Change) Empty() bool { return bytes.Equal(c.Old, c.New) && (c.Old == nil) == (c.New == nil) }

// Apply makes the change at one stroke, unless the file has changed meanwhile.
// Below keep, it removes the folders that a removed file leaves empty.
func (c Change) Apply(keep string) error {
	if c.Empty() {
		return nil
	}
	now, err := readIfExists(c.Path)
	switch {
	case err != nil:
		return err
	case Change{Old: now, New: c.New}.Empty():
		return nil
	case !Change{Old: now, New: c.Old}.Empty():
		return fmt.Errorf("%s was changed by another program meanwhile", c.Path)
	case c.New != nil:
		return atomicfile.Replace(c.Path, c.New)
	}
	// A symbolic link was there before its target, and stays.
	target, err := filepath.EvalSymlinks(c.Path)
	if err == nil {
		err = os.Remove(target)
	}
	for dir := filepath.Dir(c.Path); err == nil && keep != "" && len(dir) > len(keep); dir = filepath.Dir(dir) {
		if info, statErr := os.Lstat(dir); statErr != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return err
}

// Root is the folder that h's files for o lie in, which uninstalling leaves.
func (h *Host) Root(m Machine, o Options) string {
	if o.Project != "" {
		return o.Project
	}
	return h.folder(m)
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > jsonedit.MaxBytes:
		return nil, fmt.Errorf("%s is larger than %d MB", path, jsonedit.MaxBytes>>20)
	}
	return os.ReadFile(path)
}

func readIfExists(path string) ([]byte, error) {
	if path == "" {
		return nil, ErrNoHome
	}
	data, err := readFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// readSettings returns a settings file's members, or none if it is unreadable.
func readSettings(path string) payload {
	data, err := readFile(path)
	if err != nil {
		return nil
	}
	d, err := jsonedit.Parse(data)
	if err != nil {
		return nil
	}
	return parseObject(d.JSON(nil))
}
