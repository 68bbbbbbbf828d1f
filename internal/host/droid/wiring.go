package droid

import (
	"os"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/jsonedit"
)

const event = "Stop"

// A wiring is the two files that Droid reads hooks from. Each event in hooks.json
// takes the place of the same event under "hooks" in settings.json.
type wiring struct{ hooks, settings host.HookList }

func wiringIn(m host.Machine, project string) host.Wiring { return files(m, project) }

func files(m host.Machine, project string) wiring {
	list := func(name string, topLevel bool) host.HookList {
		return host.HookList{Path: m.Place(project, ".factory", folder(m), name), Event: event, Shell: m.Shell(host.CmdExe), TopLevel: topLevel}
	}
	w := wiring{hooks: list("hooks.json", true), settings: list("settings.json", false)}
	if _, err := os.Stat(w.hooks.Path); err != nil {
		w.hooks = list("hooks/hooks.json", true) // its older place
	}
	return w
}

// Install uses hooks.json only if the user's own Stop hooks are there, so that
// it never hides those in settings.json.
func (w wiring) Install(o host.Options) ([]host.Change, error) {
	removal, err := w.clearHooksFile(o)
	if err != nil {
		return nil, err
	}
	if d, err := jsonedit.Parse(removal[0].New); err == nil && d.JSON(jsonedit.Path{event}) != nil {
		return w.hooks.Install(o)
	}
	changes, err := w.settings.Install(o)
	return append(changes, slices.DeleteFunc(removal, host.Change.Empty)...), err
}

func (w wiring) Uninstall(o host.Options) ([]host.Change, error) {
	removal, err := w.clearHooksFile(o)
	if err != nil {
		return nil, err
	}
	changes, err := w.settings.Uninstall(o)
	return append(removal, changes...), err
}

// clearHooksFile also finds an entry inside a "hooks" wrapper, where the first
// release could put it and Droid ignores it.
func (w wiring) clearHooksFile(o host.Options) ([]host.Change, error) {
	changes, err := w.hooks.Uninstall(o)
	if err != nil || !changes[0].Empty() {
		return changes, err
	}
	w.hooks.TopLevel = false
	return w.hooks.Uninstall(o)
}

func (w wiring) Entries(o host.Options) ([]host.Entry, error) {
	if host.ReadSettings(w.hooks.Path).Has(event) {
		return w.hooks.Entries(o)
	}
	return w.settings.Entries(o)
}

func obstacle(m host.Machine, e host.Entry) *host.Problem {
	const off = "hooksDisabled"
	w := files(m, e.Project)
	path, hooks := w.hooks.Path, host.ReadSettings(w.hooks.Path)
	if !hooks.Has(off) {
		path, hooks = w.settings.Path, host.ReadSettings(w.settings.Path).Object("hooks")
	}
	if hooks.Flag(off) {
		return &host.Problem{What: "hooks are switched off in " + path, Fix: `remove "` + off + `" from it`}
	}
	alone := e.Path == w.hooks.Path && len(host.ReadSettings(e.Path).List(event)) == 1
	if alone && len(host.ReadSettings(w.settings.Path).Object("hooks").List(event)) > 0 {
		return &host.Problem{
			What: "the entry in " + e.Path + " hides the Stop hooks in " + w.settings.Path,
			Fix:  `take "Stop" out of the first file, and run "doneyet install droid"`,
		}
	}
	return nil
}
