package host

import _ "embed"

//go:embed pi.js
var piExtension string

func pi() *Host {
	return &Host{
		Name: "pi", Title: "pi", program: "pi",
		folder:      piFolder,
		transcripts: []string{"sessions/*/*.jsonl"},
		sent: func(p payload, _ Machine) bool {
			return p.event() == "agent_before_settle" || p.event() != "session.idle" && p.has("leaf_id")
		},
		decode: func(p payload, _ Machine, s *Stop) { decodeScript(p, s) },
		sample: `"hook_event_name":"agent_before_settle"`,
		wiring: func(m Machine, project string) wiring {
			return script{path: m.place(project, ".pi", piFolder(m), "extensions/doneyet.js"), source: piExtension}
		},
		afterInstall:        "pi loads extensions when it starts: restart it, or type /reload.",
		afterProjectInstall: "pi loads a project's extensions only once you trust the project.",
	}
}

func piFolder(m Machine) string { return m.folder("PI_CODING_AGENT_DIR", ".pi/agent") }
