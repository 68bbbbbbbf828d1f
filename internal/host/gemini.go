package host

import "strings"

func gemini() *Host {
	return &Host{
		Name: "gemini", Title: "Gemini CLI", program: "gemini",
		folder:      geminiFolder,
		transcripts: []string{"tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json"},
		sent:        func(p payload, _ Machine) bool { return p.event() == "AfterAgent" },
		// The payload's prompt_response is the whole turn's text, so the last
		// message comes from the transcript, which is complete by then.
		decode: func(p payload, _ Machine, s *Stop) { s.Ignore = p.event() != "AfterAgent" && p.event() != "" },
		sample: `"hook_event_name":"AfterAgent"`,
		wiring: func(m Machine, project string) wiring {
			// Gemini CLI takes a failing command, a missing one too, for a
			// block, and puts no limit on blocks.
			return hookList{
				path:  m.place(project, ".gemini", geminiFolder(m), "settings.json"),
				event: "AfterAgent", shell: m.shell(powerShell), neverFail: true, milliseconds: true, named: true,
			}
		},
		afterProjectInstall: "Gemini CLI reads a project's hooks only in a trusted folder.",
		obstacle:            geminiObstacle,
	}
}

func geminiFolder(m Machine) string {
	if home := m.Getenv("GEMINI_CLI_HOME"); home != "" {
		return m.join(home, ".gemini")
	}
	return m.join(m.Home(), ".gemini")
}

func geminiObstacle(_ Machine, e Entry) *Problem {
	config := readSettings(e.Path).object("hooksConfig")
	if config["enabled"].Kind() == 'f' {
		return &Problem{"hooks are switched off in " + e.Path, `set "hooksConfig.enabled" to true`}
	}
	if strings.Contains(string(config["disabled"]), `"doneyet"`) {
		return &Problem{"the hook is switched off in " + e.Path, `take it out of "hooksConfig.disabled"`}
	}
	return nil
}
