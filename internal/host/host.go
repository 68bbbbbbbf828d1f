// Package host knows the programs that run agents: what each sends when its
// agent stops, how to answer it, how to wire the hook into it, and where it
// keeps its transcripts. Each host is one file.
package host

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Timeout is how long every host is told to wait for the hook: more than the
// longest deadline that the settings allow. It does not follow the settings,
// because Codex withdraws its trust in an entry that changes.
const Timeout = 75 * time.Minute

// A Host is a program that runs an agent.
type Host struct {
	// Name is the host's name on the command line and in the log.
	Name string
	// Title is its name in prose.
	Title string

	program string
	// folder is where the host keeps the user's settings, or "" with no home.
	folder func(Machine) string
	// transcripts are patterns for the main sessions' files, under
	// transcriptFolder if that is set, and else under folder.
	transcripts      []string
	transcriptFolder func(Machine) string

	// sent reports whether this host sent the payload.
	sent func(payload, Machine) bool
	// decode adds what is particular to the host to a Stop's common fields.
	decode func(payload, Machine, *Stop)
	encode func(Reply) (stdout, stderr string)
	// sample is the least payload that passes for the host's, as JSON members.
	sample string

	// wiring says where the hook goes: in the project, or with "" for the user.
	wiring func(m Machine, project string) wiring
	// afterInstall and afterProjectInstall say what is left for the user to do.
	afterInstall, afterProjectInstall string
	// obstacle says why the host would not run an entry, if it would not.
	obstacle func(Machine, Entry) *Problem
	// hasPlugin reports whether the repository's plugin is enabled in the host.
	hasPlugin func(Machine) bool
}

// All returns every host.
func All() []*Host {
	return []*Host{claude(), codex(), gemini(), opencode(), copilot(), qwen(), pi(), cursor(), droid()}
}

// Names returns every host's name.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host with the given name or title, in any letter case.
func Named(name string) (*Host, error) {
	for _, h := range All() {
		if strings.EqualFold(name, h.Name) || strings.EqualFold(strings.ReplaceAll(name, "-", " "), h.Title) {
			return h, nil
		}
	}
	return nil, fmt.Errorf("unknown host %q: want one of %s", name, strings.Join(Names(), ", "))
}

// Present reports whether the host has a settings folder or a program on m.
func (h *Host) Present(m Machine) bool {
	if info, err := os.Stat(h.folder(m)); err == nil && info.IsDir() {
		return true
	}
	return m.LookPath(h.program) != ""
}

// Transcripts returns the files of the host's sessions on m, without those of
// subagents. OpenCode keeps a database instead, and so has none.
func (h *Host) Transcripts(m Machine) []string {
	folder := h.folder(m)
	if h.transcriptFolder != nil {
		folder = h.transcriptFolder(m)
	}
	if folder == "" {
		return nil
	}
	var paths []string
	for _, pattern := range h.transcripts {
		matches, _ := fs.Glob(os.DirFS(folder), pattern) // It fails only on a bad pattern.
		for _, match := range matches {
			paths = append(paths, filepath.Join(folder, match))
		}
	}
	slices.Sort(paths)
	return paths
}

// Transcript returns the file of one session on m, or "" if there is none.
func (h *Host) Transcript(m Machine, session string) string {
	if session == "" {
		return ""
	}
	// Gemini CLI names a file after the first eight characters of its session.
	short := "-" + session[:min(8, len(session))] + ".jsonl"
	for _, path := range slices.Backward(h.Transcripts(m)) {
		dir, name := filepath.Split(path)
		if strings.HasSuffix(name, session+".jsonl") || strings.HasSuffix(name, short) || filepath.Base(dir) == session {
			return path
		}
	}
	return ""
}
