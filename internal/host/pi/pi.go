// Package pi holds all that is particular to pi.
package pi

import (
	_ "embed"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

//go:embed pi.js
var extension string

// Host describes pi.
func Host() *host.Host {
	return &host.Host{
		Name: "pi", Title: "pi", Program: "pi",
		Folder:          folder,
		TranscriptGlobs: []string{"sessions/*/*.jsonl"},
		Sent: func(p host.Payload, _ host.Machine) bool {
			return p.Event() == "agent_before_settle" || p.Event() != "session.idle" && p.Has("leaf_id")
		},
		ReadPayload: func(p host.Payload, _ host.Machine, s *host.Stop) { host.DecodeScript(p, s) },
		Sample:      `"hook_event_name":"agent_before_settle"`,
		Wiring: func(m host.Machine, project string) host.Wiring {
			return host.Script{Path: m.Place(project, ".pi", folder(m), "extensions/doneyet.js"), Source: extension}
		},
		Advice:        "pi loads extensions when it starts: restart it, or type /reload.",
		ProjectAdvice: "pi loads a project's extensions only once you trust the project.",
		Reader:        transcript.Reader{Name: "pi", Detect: detect, Decode: decode, Steers: true},
		Dialect:       dialect(),
	}
}

func folder(m host.Machine) string { return m.Folder("PI_CODING_AGENT_DIR", ".pi/agent") }
