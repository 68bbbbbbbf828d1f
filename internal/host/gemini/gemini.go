// Package gemini holds all that is particular to Gemini CLI.
package gemini

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes Gemini CLI.
func Host() *host.Host {
	return &host.Host{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini",
		Folder:          folder,
		TranscriptGlobs: []string{"tmp/*/chats/session-*.jsonl", "tmp/*/chats/session-*.json"},
		Sent:            func(p host.Payload, _ host.Machine) bool { return p.Event() == "AfterAgent" },
		// The payload's prompt_response is the whole turn's text, so the last
		// message comes from the transcript, which is complete by then.
		ReadPayload: func(p host.Payload, _ host.Machine, s *host.Stop) {
			s.Ignore = p.Event() != "AfterAgent" && p.Event() != ""
		},
		Sample: `"hook_event_name":"AfterAgent"`,
		Wiring: func(m host.Machine, project string) host.Wiring {
			return host.HookList{
				Path:  m.Place(project, ".gemini", folder(m), "settings.json"),
				Event: "AfterAgent", Shell: m.Shell(host.PowerShell), Milliseconds: true, Named: true,
			}
		},
		ProjectAdvice: "Gemini CLI reads a project's hooks only in a trusted folder.",
		FindObstacle:  obstacle,
		Reader:        transcript.Reader{Name: "gemini-cli", Detect: detect, Decode: decode, Header: decodeHeader},
		Dialect:       dialect(),
	}
}

func folder(m host.Machine) string {
	if home := m.Getenv("GEMINI_CLI_HOME"); home != "" {
		return m.Join(home, ".gemini")
	}
	return m.Join(m.Home(), ".gemini")
}

func obstacle(_ host.Machine, e host.Entry) *host.Problem {
	config := host.ReadSettings(e.Path).Object("hooksConfig")
	if config["enabled"].Kind() == 'f' {
		return &host.Problem{What: "hooks are switched off in " + e.Path, Fix: `set "hooksConfig.enabled" to true`}
	}
	if strings.Contains(string(config["disabled"]), `"doneyet"`) {
		return &host.Problem{What: "the hook is switched off in " + e.Path, Fix: `take it out of "hooksConfig.disabled"`}
	}
	return nil
}
