// Package codex holds all that is particular to Codex.
package codex

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

const approve = `open "codex" and trust the hook when it asks you to review hooks`

// Host describes Codex.
func Host() *host.Host {
	return &host.Host{
		Name: "codex", Title: "Codex", Program: "codex",
		Folder:          folder,
		TranscriptGlobs: []string{"sessions/*/*/*/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"},
		Sent: func(p host.Payload, _ host.Machine) bool {
			return p.Has("turn_id") && !p.Has("prompt_id") || p.TranscriptHas("/rollout-")
		},
		ReadPayload: func(p host.Payload, m host.Machine, s *host.Stop) {
			host.DecodeStopEvent(p, m, s)
			s.GivesFinal = true
		},
		ShowsNudge: true,
		Sample:     `"hook_event_name":"Stop","turn_id":"1"`,
		Wiring: func(m host.Machine, project string) host.Wiring {
			return host.HookList{
				Path:  m.Place(project, ".codex", folder(m), "hooks.json"),
				Event: "Stop", SubagentEvent: "SubagentStop", Shell: m.Shell(host.PowerShell), TrustedByHash: true,
			}
		},
		Advice:        "Codex skips a hook until you approve it: " + approve + ".",
		ProjectAdvice: "Codex reads a project's hooks only once you trust the project.",
		FindObstacle:  obstacle,
		PluginEnabled: hasPlugin,
		Reader:        transcript.Reader{Name: "codex", Detect: detect, Decode: decode, Steers: true, Parent: findRollout},
		Dialect:       dialect(),
	}
}

func folder(m host.Machine) string { return m.Folder("CODEX_HOME", ".codex") }

type config struct {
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

func readConfig(m host.Machine) (c config, path string, err error) {
	path = m.Join(folder(m), "config.toml")
	data, err := host.ReadFile(path)
	if os.IsNotExist(err) {
		return c, path, nil
	}
	if err == nil {
		err = toml.Unmarshal(text.UTF8(data), &c)
	}
	return c, path, err
}

func isFalse(b *bool) bool { return b != nil && !*b }

func obstacle(m host.Machine, e host.Entry) *host.Problem {
	c, path, err := readConfig(m)
	if err != nil {
		return &host.Problem{What: fmt.Sprintf("cannot tell whether Codex trusts the hook: %s: %v", path, err), Fix: "mend that file"}
	}
	if isFalse(c.Features.Hooks) {
		return &host.Problem{What: "hooks are switched off in " + path, Fix: `remove "hooks = false" from its [features] table`}
	}
	if e.Project != "" && !c.trusts(e.Project) {
		return &host.Problem{What: "Codex has not been told to trust this project, and skips its hooks", Fix: `open "codex" here, and trust the folder and then the hook`}
	}
	for key, state := range c.Hooks.State {
		if !hasKey(e, key) {
			continue
		}
		switch {
		case isFalse(state.Enabled):
			return &host.Problem{What: "the hook is switched off in " + path, Fix: `switch it on under /hooks in "codex"`}
		case e.Plugin || state.TrustedHash == hash(e):
			return nil
		}
		return &host.Problem{What: "the entry has changed since Codex was told to trust it", Fix: approve}
	}
	return &host.Problem{What: "Codex has not been told to trust the hook, and skips it", Fix: approve}
}

func (c config) trusts(project string) bool {
	for dir, settings := range c.Projects {
		if host.SameFile(dir, project) && settings.TrustLevel == "trusted" {
			return true
		}
	}
	return false
}

func eventOf(e host.Entry) string {
	if e.Subagent {
		return "subagent_stop"
	}
	return "stop"
}

// hasKey reports whether Codex keeps its trust in e under key.
func hasKey(e host.Entry, key string) bool {
	source, ok := strings.CutSuffix(key, fmt.Sprintf(":%s:%d:%d", eventOf(e), e.Group, e.Index))
	if e.Plugin {
		return ok && strings.HasPrefix(source, host.PluginPrefix)
	}
	return ok && host.SameFile(source, e.Path)
}

// hash is the digest of an entry, with its defaults filled in, that Codex
// stores when the user trusts it.
func hash(e host.Entry) string {
	const defaultTimeout = 600
	seconds := int(e.Timeout.Seconds())
	if seconds == 0 {
		seconds = defaultTimeout
	}
	identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
		eventOf(e), host.Quote(e.Command), seconds)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))
}

func hasPlugin(m host.Machine) bool {
	c, _, _ := readConfig(m) // An unreadable file enables nothing.
	for name, plugin := range c.Plugins {
		if strings.HasPrefix(name, host.PluginPrefix) && !isFalse(plugin.Enabled) {
			return true
		}
	}
	return false
}
