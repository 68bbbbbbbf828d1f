package host

import _ "embed"

//go:embed opencode.js
var opencodePlugin string

func opencode() *Host {
	return &Host{
		Name: "opencode", Title: "OpenCode", program: "opencode",
		folder: opencodeFolder,
		sent:   func(p payload, _ Machine) bool { return p.event() == "session.idle" },
		decode: func(p payload, _ Machine, s *Stop) {
			decodeScript(p, s)
			s.Messages = p["messages"]
		},
		sample: `"hook_event_name":"session.idle"`,
		wiring: func(m Machine, project string) wiring {
			return script{path: m.place(project, ".opencode", opencodeFolder(m), "plugins/doneyet.js"), source: opencodePlugin}
		},
		afterInstall: "OpenCode loads plugins when it starts: restart it if it is running.",
	}
}

// OpenCode keeps to the XDG layout on every system.
func opencodeFolder(m Machine) string {
	return m.join(m.folder("XDG_CONFIG_HOME", ".config"), "opencode")
}
