package host

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/doneyet-dev/doneyet/internal/text"
)

const approveInCodex = `open "codex" and trust the hook when it asks you to review hooks`

func codex() *Host {
	return &Host{
		Name: "codex", Title: "Codex", program: "codex",
		folder:      codexFolder,
		transcripts: []string{"sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"},
		sent: func(p payload, _ Machine) bool {
			return p.has("turn_id") && !p.has("prompt_id") || p.transcriptHas("/rollout-")
		},
		decode: func(p payload, m Machine, s *Stop) {
			decodeStopEvent(p, m, s)
			s.GivesFinal = true
		},
		sample: `"hook_event_name":"Stop","turn_id":"1"`,
		wiring: func(m Machine, project string) wiring {
			return hookList{
				path:  m.place(project, ".codex", codexFolder(m), "hooks.json"),
				event: "Stop", subagentEvent: "SubagentStop", shell: m.shell(powerShell),
			}
		},
		afterInstall:        "Codex skips a hook until you approve it: " + approveInCodex + ".",
		afterProjectInstall: "Codex reads a project's hooks only once you trust the project.",
		obstacle:            codexObstacle,
		hasPlugin:           codexHasPlugin,
	}
}

func codexFolder(m Machine) string { return m.folder("CODEX_HOME", ".codex") }

type codexConfig struct {
	Features struct{ Hooks *bool }
	Hooks    struct {
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool
		}
	}
	Plugins  map[string]struct{ Enabled *bool }
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
}

func readCodexConfig(m Machine) (c codexConfig, path string, err error) {
	path = m.join(codexFolder(m), "config.toml")
	data, err := readFile(path)
	if os.IsNotExist(err) {
		return c, path, nil
	}
	if err == nil {
		err = toml.Unmarshal(text.UTF8(data), &c)
	}
	return c, path, err
}

func isFalse(b *bool) bool { return b != nil && !*b }

func codexObstacle(m Machine, e Entry) *Problem {
	c, path, err := readCodexConfig(m)
	if err != nil {
		return &Problem{fmt.Sprintf("cannot tell whether Codex trusts the hook: %s: %v", path, err), "mend that file"}
	}
	if isFalse(c.Features.Hooks) {
		return &Problem{"hooks are switched off in " + path, `remove "hooks = false" from its [features] table`}
	}
	if e.Project != "" && !c.trusts(e.Project) {
		return &Problem{"Codex has not been told to trust this project, and skips its hooks", `open "codex" here, and trust the folder and then the hook`}
	}
	for key, state := range c.Hooks.State {
		if !e.hasCodexKey(key) {
			continue
		}
		switch {
		case isFalse(state.Enabled):
			return &Problem{"the hook is switched off in " + path, `switch it on under /hooks in "codex"`}
		case e.Plugin || state.TrustedHash == codexHash(e):
			return nil
		}
		return &Problem{"the entry has changed since Codex was told to trust it", approveInCodex}
	}
	return &Problem{"Codex has not been told to trust the hook, and skips it", approveInCodex}
}

func (c codexConfig) trusts(project string) bool {
	for dir, settings := range c.Projects {
		if SameFile(dir, project) && settings.TrustLevel == "trusted" {
			return true
		}
	}
	return false
}

func (e Entry) codexEvent() string {
	if e.Subagent {
		return "subagent_stop"
	}
	return "stop"
}

// hasCodexKey reports whether Codex keeps its trust in e under key.
func (e Entry) hasCodexKey(key string) bool {
	source, ok := strings.CutSuffix(key, fmt.Sprintf(":%s:%d:%d", e.codexEvent(), e.group, e.index))
	if e.Plugin {
		return ok && strings.HasPrefix(source, pluginPrefix)
	}
	return ok && SameFile(source, e.Path)
}

// codexHash is the digest of an entry, with its defaults filled in, that Codex
// stores when the user trusts it.
func codexHash(e Entry) string {
	const defaultTimeout = 600
	seconds := int(e.Timeout.Seconds())
	if seconds == 0 {
		seconds = defaultTimeout
	}
	identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
		e.codexEvent(), quote(e.Command), seconds)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))
}

func codexHasPlugin(m Machine) bool {
	c, _, _ := readCodexConfig(m) // An unreadable file enables nothing.
	for name, plugin := range c.Plugins {
		if strings.HasPrefix(name, pluginPrefix) && !isFalse(plugin.Enabled) {
			return true
		}
	}
	return false
}
