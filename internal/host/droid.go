package host

import (
	"cmp"
	"os"
	"slices"
)

func droid() *Host {
	return &Host{
		Name: "droid", Title: "Factory Droid", program: "droid",
		folder:      droidFolder,
		transcripts: []string{"sessions/*/*.jsonl", "sessions/*.jsonl", "projects/*/*.jsonl"},
		sent:        sentByDroid,
		decode: func(p payload, m Machine, s *Stop) {
			decodeStopEvent(p, m, s)
			s.Lags = true
			s.planMode = p.text("permission_mode") == "spec"
			s.Dir = cmp.Or(s.Dir, m.Getenv("FACTORY_PROJECT_DIR"))
		},
		sample:       `"hook_event_name":"Stop","permission_mode":"off"`,
		wiring:       droidWiring,
		afterInstall: "Droid reads hooks when it starts: restart it, or review the change under /hooks.",
		obstacle:     switchedOff("hooksDisabled"),
	}
}

func droidFolder(m Machine) string { return m.join(m.Home(), ".factory") }

func sentByDroid(p payload, m Machine) bool {
	modes := []string{"off", "spec", "auto-low", "auto-medium", "auto-high"}
	if p.transcriptHas("/.factory/") || slices.Contains(modes, p.text("permission_mode")) {
		return true
	}
	// Another host that Droid's agent has started may inherit the variable.
	return m.Getenv("FACTORY_PROJECT_DIR") != "" && p.event() == "Stop" && !p.has("last_assistant_message") && !p.has("timestamp")
}

// droidWiring never creates hooks.json, which would switch off the hooks in
// settings.json. Where there is one, it keeps to the shape that it has.
func droidWiring(m Machine, project string) wiring {
	var files alternatives
	for _, name := range []string{"hooks.json", "hooks/hooks.json", "settings.json"} {
		l := hookList{path: m.place(project, ".factory", droidFolder(m), name), event: "Stop", shell: m.shell(cmdExe)}
		if name != "settings.json" {
			if _, err := os.Stat(l.path); err != nil {
				continue
			}
			l.topLevel = !readSettings(l.path).has("hooks")
		}
		files = append(files, l)
	}
	return files
}
