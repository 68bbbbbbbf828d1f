// Package droid holds all that is particular to Factory Droid.
package droid

import (
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes Factory Droid.
func Host() *host.Host {
	return &host.Host{
		Name: "droid", Title: "Factory Droid", Program: "droid",
		Folder:          folder,
		TranscriptGlobs: []string{"sessions/*/*.jsonl", "sessions/*.jsonl", "projects/*/*.jsonl"},
		Sent:            sent,
		ReadPayload: func(p host.Payload, m host.Machine, s *host.Stop) {
			host.DecodeStopEvent(p, m, s)
			s.Lags = true
			s.PlanMode = p.Text("permission_mode") == "spec"
			s.Dir = cmp.Or(s.Dir, m.Getenv("FACTORY_PROJECT_DIR"))
		},
		Sample:       `"hook_event_name":"Stop","permission_mode":"off"`,
		Wiring:       wiringIn,
		Advice:       "Droid reads hooks when it starts: restart it, or review the change under /hooks.",
		FindObstacle: obstacle,
		Reader:       transcript.Reader{Name: "droid", Detect: detect, Decode: decode},
	}
}

func folder(m host.Machine) string {
	return m.Join(cmp.Or(m.Getenv("FACTORY_HOME_OVERRIDE"), m.Home()), ".factory")
}

func sent(p host.Payload, m host.Machine) bool {
	modes := []string{"off", "spec", "auto-low", "auto-medium", "auto-high"}
	if p.TranscriptHas("/.factory/") || slices.Contains(modes, p.Text("permission_mode")) {
		return true
	}
	// Another host that Droid's agent has started may inherit the variable.
	return m.Getenv("FACTORY_PROJECT_DIR") != "" && p.Event() == "Stop" && !p.Has("last_assistant_message") && !p.Has("timestamp")
}
