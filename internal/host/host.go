// Package host describes a program that runs agents: what it sends when its
// agent stops, how to answer it, how to wire the hook into it, and how to read
// and resume its sessions. Each host is a package below this one, and package
// hosts lists them.
package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Timeout is how long every host is told to wait for the hook, whose own deadline
// is shorter. It does not follow the settings, because Codex withdraws its trust
// in an entry that changes.
const Timeout = 75 * time.Minute

// A Host is a program that runs an agent.
type Host struct {
	// Name is the host's name on the command line and in the log.
	Name string
	// Title is its name in prose.
	Title string

	// Program is its command, if it has one.
	Program string
	// Folder is where the host keeps the user's settings, or "" with no home.
	Folder func(Machine) string
	// TranscriptGlobs are patterns for the main sessions' files, under
	// TranscriptFolder if that is set, and else under Folder.
	TranscriptGlobs  []string
	TranscriptFolder func(Machine) string

	// Sent reports whether this host sent the payload.
	Sent func(Payload, Machine) bool
	// ReadPayload adds what is particular to the host to a Stop's common fields.
	ReadPayload func(Payload, Machine, *Stop)
	// WriteReply is nil for a host that takes EncodeDecision's form.
	WriteReply func(Reply) (stdout, stderr string)
	// ShowsNudge means that the user sees a nudge with no note to repeat it.
	ShowsNudge bool
	// Sample is the least payload that passes for the host's, as JSON members.
	Sample string

	// Wiring says where the hook goes: in the project, or with "" for the user.
	Wiring func(m Machine, project string) Wiring
	// Advice and ProjectAdvice say what is left for the user to do.
	Advice, ProjectAdvice string
	// FindObstacle says why the host would not run an entry, if it would not.
	FindObstacle func(Machine, Entry) *Problem
	// PluginEnabled reports whether the repository's plugin is enabled in the host.
	PluginEnabled func(Machine) bool

	// Reader reads its transcripts.
	Reader transcript.Reader
	// Dialect, if set, lets "doneyet run" resume its sessions.
	Dialect *Dialect
}

// Present reports whether the host has a settings folder or a program on m.
func (h *Host) Present(m Machine) bool {
	if info, err := os.Stat(h.Folder(m)); err == nil && info.IsDir() {
		return true
	}
	return m.LookPath(h.Program) != ""
}

// Transcripts returns the files of the host's sessions on m, without those of
// subagents. OpenCode keeps a database instead, and so has none.
func (h *Host) Transcripts(m Machine) []string {
	folder := h.Folder(m)
	if h.TranscriptFolder != nil {
		folder = h.TranscriptFolder(m)
	}
	if folder == "" {
		return nil
	}
	var paths []string
	for _, pattern := range h.TranscriptGlobs {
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
