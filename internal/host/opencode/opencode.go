// Package opencode holds all that is particular to OpenCode.
package opencode

import (
	_ "embed"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

//go:embed opencode.js
var plugin string

// Host describes OpenCode.
func Host() *host.Host {
	return &host.Host{
		Name: "opencode", Title: "OpenCode", Program: "opencode",
		Folder: folder,
		Sent:   func(p host.Payload, _ host.Machine) bool { return p.Event() == "session.idle" },
		ReadPayload: func(p host.Payload, _ host.Machine, s *host.Stop) {
			host.DecodeScript(p, s)
			s.Messages = p["messages"]
		},
		Sample: `"hook_event_name":"session.idle"`,
		Wiring: func(m host.Machine, project string) host.Wiring {
			return host.Script{Path: m.Place(project, ".opencode", folder(m), "plugins/doneyet.js"), Source: plugin}
		},
		Advice:  "OpenCode loads plugins when it starts: restart it if it is running.",
		Reader:  transcript.Reader{Name: "opencode", Detect: detect, Decode: decode},
		Dialect: dialect(),
	}
}

// OpenCode keeps to the XDG layout on every system.
func folder(m host.Machine) string {
	return m.Join(m.Folder("XDG_CONFIG_HOME", ".config"), "opencode")
}
