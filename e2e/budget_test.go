//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Gemini CLI joins all hooks' reasons into one message in the user's role, and
// puts no limit on the times that it sends the agent back.
func TestANudgeBehindAnotherHooksWords(t *testing.T) {
	each(t, []host{gemini}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		path := filepath.Join(m.home, ".gemini", "settings.json")
		var settings object
		m.check(json.Unmarshal(must(os.ReadFile(path)), &settings))
		lint := object{"type": "command", "command": `echo '{"decision":"allow","reason":"lint ok"}'`}
		settings["hooks"] = object{"AfterAgent": []object{{"hooks": []object{lint}}}}
		m.write(path, string(must(json.Marshal(settings))))
		m.model.Script = reruns.script(m)
		m.succeed("doneyet", "install", h.name)
		m.succeed(h.command(request)...)
		m.expect(reruns)
		if requests := m.model.AgentRequests(); !strings.Contains(requests[len(requests)-1].Text, "lint ok\n[doneyet]") {
			t.Error("the other hook's words did not come first")
		}
	})
}
