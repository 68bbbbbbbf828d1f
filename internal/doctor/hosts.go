package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/hook"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
)

// A Host is the state of one host. Trusted and Answering hold for every entry.
type Host struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Present bool   `json:"present"`
	Wired   bool   `json:"wired"`
	// Trusted means that nothing in the host's settings keeps it from running the hook.
	Trusted   bool    `json:"trusted"`
	Answering bool    `json:"answering"`
	Entries   []Entry `json:"entries"`
}

// An Entry is one installed call of the hook.
type Entry struct {
	Path    string `json:"path"`
	Command string `json:"command"`
	Plugin  bool   `json:"plugin,omitzero"`
}

func (x Exam) examineHosts(ctx context.Context, r *Report, s config.Settings) {
	chosen := x.Hosts
	if len(chosen) == 0 {
		chosen = hosts.All()
	}
	for _, h := range chosen {
		state := x.examineHost(ctx, r, h, s)
		if !state.Wired && len(x.Hosts) > 0 {
			r.problem(h.Name, "the hook is not installed", fmt.Sprintf(`run "doneyet install %s"`, h.Name))
		}
		r.Hosts = append(r.Hosts, state)
	}
	if len(x.Hosts) == 0 && !slices.ContainsFunc(r.Hosts, func(h Host) bool { return h.Wired }) {
		r.problem("", "the hook is not installed in any host", `run "doneyet install"`)
	}
}

func (x Exam) examineHost(ctx context.Context, r *Report, h *host.Host, s config.Settings) Host {
	entries := x.entries(r, h)
	wired := slices.ContainsFunc(entries, func(e host.Entry) bool { return !e.Subagent && !e.Background })
	state := Host{Name: h.Name, Title: h.Title, Present: h.Present(x.Machine), Wired: wired, Trusted: wired, Answering: wired}
	stopEntries := 0
	for _, e := range entries {
		state.Entries = append(state.Entries, Entry{e.Path, e.Command, e.Plugin})
		if e.Subagent && !s.Subagents {
			continue
		}
		if p := h.Obstacle(x.Machine, e); p != nil {
			state.Trusted = false
			r.problem(h.Name, p.What, p.Fix)
		}
		if e.Unguarded() {
			r.Notes = append(r.Notes, unguardedNote(h, e))
		}
		if e.Subagent || e.Background {
			continue
		}
		stopEntries++
		if err := x.probe(ctx, h, e); err != nil {
			state.Answering = false
			// Bad settings let every stop go, and reinstalling would not mend that.
			if !r.badSettings || !errors.Is(err, errLetGo) {
				r.problem(h.Name, fmt.Sprintf("the entry in %s %v", e.Path, err), reinstall(h, e))
			}
		}
		if need := hook.Deadline(s); e.Timeout != 0 && e.Timeout <= need {
			r.problem(h.Name, fmt.Sprintf("the entry in %s allows %s, but a stop may take %s", e.Path, e.Timeout, need), reinstall(h, e))
		}
	}
	if stopEntries > 1 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s has %d entries. Each stop still gets one decision.", h.Title, stopEntries))
	}
	if wired && s.Subagents && h.ReportsSubagents(x.Machine) && !slices.ContainsFunc(entries, func(e host.Entry) bool { return e.Subagent }) {
		r.problem(h.Name, "subagents are to be judged, but there is no entry for their stops", fmt.Sprintf(`run "doneyet install %s"`, h.Name))
	}
	return state
}

// entries are the user's and the project's.
func (x Exam) entries(r *Report, h *host.Host) []host.Entry {
	var all []host.Entry
	for _, project := range []string{"", x.Project} {
		if project != "" && host.SameFile(project, x.Machine.Home()) {
			break // Its settings folders are the user's own.
		}
		entries, err := h.Entries(x.Machine, host.Options{Program: x.Program, Project: project})
		if err != nil && !errors.Is(err, host.ErrNoHome) {
			r.problem(h.Name, err.Error(), "mend that file, which the host may be unable to read too")
		}
		all = append(all, entries...)
	}
	return all
}

func reinstall(h *host.Host, e host.Entry) string {
	switch {
	case e.Plugin:
		return "put a working doneyet on the PATH, where the plugin looks for it"
	case e.Project != "":
		return fmt.Sprintf(`run "doneyet install %s --project"`, h.Name)
	}
	return fmt.Sprintf(`run "doneyet install %s"`, h.Name)
}

// unguardedNote advises on an entry of the first release, which still works.
func unguardedNote(h *host.Host, e host.Entry) string {
	where := h.Name
	if e.Project != "" {
		where += " --project"
	}
	return fmt.Sprintf(`If doneyet could not start, the entry in %s would block the stop. To renew it, run "doneyet uninstall %s" and "doneyet install %[2]s".`, e.Path, where)
}
